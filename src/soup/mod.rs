//! Random soups, and the census of what many of them leave.

mod searcher;
mod symmetry;

pub use self::symmetry::SoupSymmetry;
