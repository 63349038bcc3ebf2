//! Random soups, and the census of what many of them leave.

mod culture;
mod random;
mod recipe;
mod searcher;
mod symmetry;
#[cfg(test)]
mod tests;

pub use self::recipe::Soup;
pub use self::symmetry::SoupSymmetry;
