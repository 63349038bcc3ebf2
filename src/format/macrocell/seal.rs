//! How a file that lifeplane wrote shows that it is whole.
//!
//! Its first line promises a last one, so a cut anywhere after that breaks the promise, and a cut
//! before it leaves part of a line that we know. Golly ignores both lines, and carries neither
//! into a file that it saves.

pub(super) const FIRST_LINE: &str = "[M2] (lifeplane; ends with #END)";
pub(super) const LAST_LINE: &str = "#END";

/// The first line of files from before there was a last one. Their root is above a leaf.
pub(super) const UNSEALED_FIRST_LINE: &str = "[M2] (lifeplane)";
