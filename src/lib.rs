//! Conway's Game of Life on an infinite board.
//!
//! # Store only what is alive
//!
//! A [`Pattern`] is a hash set of live coordinates. Each generation builds a map of neighbour
//! counts from it, so time and memory follow the live cells, however far apart they lie. An
//! adapter converts to and from the fixed array of the classic exercise, which [`game_of_life`]
//! steps in place.
//!
//! ```
//! use lifeplane::{Pattern, Rect, game_of_life};
//!
//! let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
//! let mut glider = Pattern::from_grid(&board)?;
//!
//! game_of_life(&mut board)?;
//! glider.step()?;
//! assert_eq!(glider.to_grid::<i32>(Rect::new(0, 0, 3, 4))?, board);
//! # Ok::<(), lifeplane::Error>(())
//! ```
//!
//! # Any size, any distance in time
//!
//! A [`Universe`] gives the same cells from three faster [engines](Engine), and chooses between
//! them by itself. It also reads and writes pattern files.
//!
//! ```
//! use lifeplane::{BigUint, Universe};
//!
//! let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
//! acorn.advance(1_000_000_000_000)?;
//! assert_eq!(acorn.population(), BigUint::from(633u32));
//! # Ok::<(), lifeplane::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | step a fixed array, or many | [`grid`], or [`Matrix`] for one in a file |
//! | run another rule, or on a torus | [`Rule`] |
//! | limit memory or threads | [`Options`] |
//! | watch or stop long work | [`Control`] |
//! | load and save | [`Universe::open`], [`Universe::save`], [`Format`] |
//! | make a long run that outlives any interruption | [`run`] |
//! | learn what a pattern is, or its population over time | [`analysis`] |
//! | list its objects, or run them backwards | [`Universe::objects`], [`Universe::rewound`] |
//! | make random soups, or count what they leave | [`soup`] |
//! | start from a classic | [`catalog`] |
//! | take whatever a user names: a file, an object or a soup | [`Universe::load`] |
//!
//! `x` grows rightwards and `y` downwards. Nothing wraps round and no input causes a panic: a call
//! that fails returns an [`Error`] and leaves its value valid.
//!
//! # Features
//!
//! `cli`, which is on by default, builds the `lifeplane` command. It turns on `render`, the module
//! for pictures, plots, and reading boards from images, and `viewer`, which shows a universe in the
//! browser. With `default-features = false` the library has none of them.
//!
//! `serde`, which is off by default, serializes [`Cell`], [`Rect`], [`BigRect`], [`Pattern`],
//! [`Rule`], [`Symmetry`], [`Engine`] and [`Universe`], and validates them on the way in.

pub mod analysis;
pub mod catalog;
mod engine;
mod error;
mod flight;
mod format;
mod geometry;
pub mod grid;
mod hash;
mod layers;
mod lookup;
pub mod pattern;
mod platform;
mod quadtree;
#[cfg(feature = "render")]
pub mod render;
mod rule;
pub mod run;
#[cfg(feature = "serde")]
mod serialization;
pub mod soup;
mod text;
mod universe;
#[cfg(feature = "viewer")]
pub mod viewer;

pub use num_bigint::{BigInt, BigUint};

pub use self::engine::Engine;
pub use self::error::{Error, Limit, ParseError, Stop};
pub use self::format::{Format, Metadata, Warning};
pub use self::geometry::{BigRect, Cell, Rect, Symmetry};
#[doc(inline)]
pub use self::grid::game_of_life;
pub use self::layers::Layer;
#[doc(inline)]
pub use self::pattern::Pattern;
pub use self::platform::files::Checkpoint;
pub use self::rule::Rule;
pub use self::universe::{
    Control, Edit, Match, Matches, Matrix, Options, Origin, Universe, save_file,
};

/// What the command shares with the library. It is no part of the API, and may change at any time.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::words::describe;
    pub use crate::platform::files::{Target, is_standard_stream, stoppable};
    pub use crate::platform::transfer::gzipped;
    pub use crate::platform::{AddressSpace, hardware};
    pub use crate::text::{
        approximate, bounds, bounds_as_json, brief, count, counted, grouped, printable,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
