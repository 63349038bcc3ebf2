//! What the pilot is told. Counts are `f64`, since those of a tree can be astronomical.

/// A tree whose leaves each occur this often is regular enough for HashLife to go first.
const REPETITIVE: f64 = 4.0;

/// A stream machine has at least so many ships in flight, and they are more than this share of
/// its tiles and ships together.
const STREAM_MACHINE_LEAST_SHIPS: usize = 1000;
const STREAM_MACHINE_SHIP_SHARE: f64 = 0.5;

/// A tree may be a stream machine if it has at least so many occupied leaves.
const STREAMS_LEAST_LEAVES: f64 = 1000.0;

/// It is taken for one if this share of a sample is ships. The edges of the samples cut some.
const STREAMS_LEAST_SAMPLED_SHIPS: f64 = 0.4;

/// A stretch of work on one engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slice {
    pub(crate) seconds: f64,
    pub(crate) generations: f64,
}

/// A slice on tiles or signals, and the pattern at the end of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TilesReport {
    pub(crate) slice: Slice,
    /// The work of the slice, in visits to a tile.
    pub(crate) visits: f64,
    /// Further work, which went on ships or new tracks, and need not be repeated.
    pub(crate) investment: f64,
    /// Tiles and ships together.
    pub(crate) tiles: usize,
    /// Ships in flight.
    pub(crate) ships: usize,
}

impl TilesReport {
    pub(super) fn character(&self) -> Character {
        let is_mostly_ships = self.ships as f64 > STREAM_MACHINE_SHIP_SHARE * self.tiles as f64;
        if self.ships >= STREAM_MACHINE_LEAST_SHIPS && is_mostly_ships {
            Character::StreamMachine
        } else {
            Character::Ordinary
        }
    }
}

/// What kind of pattern it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Character {
    #[default]
    Ordinary,
    /// Mostly ships in flight, which suit signals and, unless evenly spaced, not HashLife.
    StreamMachine,
}

impl Character {
    pub(super) fn of_tree(leaves: f64, cells: &impl Gauges) -> Self {
        let is_streams = leaves >= STREAMS_LEAST_LEAVES && cells.sample().is_streams();
        if is_streams { Self::StreamMachine } else { Self::Ordinary }
    }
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

    fn live_cells(&self) -> u64;

    /// The bytes that the engine with the cells takes. Unlike the others, it is free to ask.
    fn memory_used(&self) -> u64;

    fn sample(&self) -> Sample;
}

/// About how much of a tree's population is in small ships, and how much is far from any change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub(crate) ships: f64,
    pub(crate) still: f64,
}

impl Sample {
    pub(super) fn is_streams(self) -> bool {
        self.ships >= STREAMS_LEAST_SAMPLED_SHIPS
    }
}
