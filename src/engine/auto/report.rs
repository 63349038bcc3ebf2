//! What the pilot is told. Counts are `f64`, since those of a tree can be astronomical.

/// A tree whose leaves each occur this often is regular enough for HashLife to go first.
const REPETITIVE: f64 = 4.0;

/// A stretch of work on one engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slice {
    pub(crate) seconds: f64,
    pub(crate) generations: f64,
}

/// A slice on tiles, and the pattern at the end of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TilesReport {
    pub(crate) slice: Slice,
    /// The work of the slice, in visits to a tile.
    pub(crate) visits: f64,
    /// Tiles and ships together: what a conversion has to move.
    pub(crate) tiles: usize,
}

/// What is known of a tree before anything has run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeSurvey {
    /// Leaves with live cells, counting repeats.
    pub(crate) occupied_leaves: f64,
    pub(crate) distinct_leaves: f64,
}

impl TreeSurvey {
    pub(super) fn is_regular(&self) -> bool {
        self.occupied_leaves >= REPETITIVE * self.distinct_leaves
    }
}

/// Measurements that take a pass over the cells, so the pilot asks only when it needs one.
pub(crate) trait Gauges {
    /// `None` unless the cells are in a tree.
    fn survey(&self) -> Option<TreeSurvey>;

    /// Counting repeats. `None` unless the cells are in a tree.
    fn occupied_leaves(&self) -> Option<f64>;

    fn live_cells(&self) -> u64;
}
