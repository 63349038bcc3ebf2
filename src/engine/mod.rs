//! The engines, and the moving of cells between them.

mod auto;
mod board;
mod conversion;
pub(crate) mod cycles;
mod frame;
pub(crate) mod growth;
mod handover;
mod hashlife;
mod history;
mod kernel;
mod parts;
mod periods;
pub(crate) mod regularity;
#[cfg(test)]
mod scenes;
mod ships;
mod signals;
mod simulation;
mod steering;
#[cfg(test)]
mod tests;
mod tiles;
mod walls;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::board::Board;
pub(crate) use self::kernel::Kernel;
pub(crate) use self::simulation::Simulation;
pub(crate) use self::tiles::Arena;
use crate::error::Error;

/// A way to compute generations. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Moves between tiles, HashLife and signals as the pattern changes character, and skips to
    /// the end of a run once all that is left is proved to be separate oscillators and ships, or to
    /// grow as guns and rakes do.
    #[default]
    Auto,
    /// A hash set of live cells: the plain reference.
    Sparse,
    /// A hash map of small bitmaps and a vector kernel: best on chaos.
    Tiles,
    /// A memoised quadtree: best on regular patterns and long jumps.
    HashLife,
    /// A still background, and reactions that are remembered: best on stable circuits and uneven
    /// streams of ships. Work that does not suit it goes to tiles.
    Signals,
}

/// The name that the command line uses: `auto`, `sparse`, `tiles`, `hashlife` or `signals`.
impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Signals => "signals",
        })
    }
}

/// Reads the name that an engine displays as, in either case.
impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Auto, Self::Sparse, Self::Tiles, Self::HashLife, Self::Signals]
            .into_iter()
            .find(|engine| engine.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::UnknownEngine(name.into()))
    }
}
