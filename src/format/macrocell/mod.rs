//! Golly's macrocell format: a quadtree, one node to a line, children before parents.
//!
//! A file that lifeplane wrote shows that it is whole. Its first line promises a last one, so a cut
//! anywhere after that breaks the promise, and a cut before it leaves part of a line that we know.
//! Golly ignores both lines, and carries neither into a file that it saves.

mod read;
mod small;
mod states;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;

const FIRST_LINE: &str = "[M2] (lifeplane; ends with #END)";
const LAST_LINE: &str = "#END";

/// The first line of files from before there was a last one. Their root is above a leaf.
const UNSEALED_FIRST_LINE: &str = "[M2] (lifeplane)";
