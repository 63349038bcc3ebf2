//! The three engines, and the moving of cells between them.

mod auto;
mod board;
mod conversion;
mod hashlife;
mod kernel;
mod simulation;
mod steering;
mod stepping;
#[cfg(test)]
mod tests;
mod tiles;

use std::fmt;

pub(crate) use self::board::Board;
pub(crate) use self::simulation::Simulation;

/// A way to compute generations. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Moves between tiles and HashLife as the pattern changes character.
    #[default]
    Auto,
    /// A hash set of live cells: the plain reference.
    Sparse,
    /// A hash map of small bitmaps and a vector kernel: best on chaos.
    Tiles,
    /// A memoised quadtree: best on regular patterns and long jumps.
    HashLife,
}

/// The name that the command line uses: `auto`, `sparse`, `tiles` or `hashlife`.
impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        })
    }
}
