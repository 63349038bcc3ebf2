//! Golly's macrocell format: a quadtree, one node to a line, children before parents.

mod read;
mod seal;
mod small;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
