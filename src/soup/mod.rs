//! Random soups, and the census of what many of them leave.

mod census;
mod checkpointed;
mod random;
mod recipe;
mod saved;
mod search;
mod searcher;
mod settling;
mod symmetry;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod workers;

pub use self::census::{Census, CensusRow};
pub use self::checkpointed::CensusSearch;
pub use self::recipe::Soup;
pub use self::search::SearchOptions;
pub use self::symmetry::SoupSymmetry;
