//! Random soups, and the census of what many of them leave.

mod culture;
mod searcher;
mod symmetry;
#[cfg(test)]
mod tests;

pub use self::symmetry::SoupSymmetry;
