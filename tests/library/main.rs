//! The library, through its public API.

mod algebra;
mod boards;
mod catalog;
mod census;
#[path = "../../examples/collisions.rs"]
mod collisions;
mod control;
mod engines;
mod formats;
mod grid;
mod grids;
mod growth;
mod history;
mod identify;
#[cfg(feature = "render")]
mod images;
mod limits;
mod long_runs;
mod lookup;
mod matrix;
mod near_misses;
mod objects;
mod pattern;
#[cfg(feature = "render")]
mod render;
mod rows;
mod rules;
mod saved_files;
mod search;
mod series;
mod small;
mod soups;
mod support;
#[path = "../../examples/tour.rs"]
mod tour;
mod values;
