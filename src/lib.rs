//! Conway's Game of Life on an infinite board.

pub mod analysis;
mod atomic;
pub mod catalog;
mod engine;
mod error;
mod format;
mod geometry;
pub mod grid;
mod limits;
mod memory;
pub mod pattern;
mod quadtree;
#[cfg(feature = "render")]
pub mod render;
mod rule;
mod simd;
mod universe;

pub use num_bigint::{BigInt, BigUint};

pub use self::engine::Engine;
pub use self::error::{Error, Limit, ParseError};
pub use self::format::{Format, Metadata, Warning};
pub use self::geometry::{BigRect, Cell, Rect, Symmetry};
#[doc(inline)]
pub use self::grid::game_of_life;
#[doc(inline)]
pub use self::pattern::Pattern;
pub use self::rule::Rule;
pub use self::universe::{Control, Options, Stop, Universe};
