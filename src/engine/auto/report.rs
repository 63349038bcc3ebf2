//! What the pilot is told. Counts are `f64`, since those of a tree can be astronomical.
//!
//! The unit of work is a visit to a tile under Life, which takes some 25 ns.

use std::ops::AddAssign;

use crate::geometry::Zone;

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

/// It is taken for a circuit if this share is still or in flight.
const CIRCUIT: f64 = 0.55;

/// A stretch of work on one engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slice {
    pub(crate) generations: f64,
    pub(crate) work: f64,
    /// The part of the work that went on ships or new tracks, and need not be repeated.
    pub(crate) investment: f64,
    /// The visits that tiles made or would have, unless it was on HashLife.
    pub(crate) visits_on_tiles: u64,
}

impl Slice {
    pub(crate) fn is_blank(self) -> bool {
        self == Self::default()
    }

    /// The work that more generations would repeat.
    pub(super) fn repeated_work(self) -> f64 {
        self.work - self.investment
    }
}

impl AddAssign for Slice {
    fn add_assign(&mut self, more: Self) {
        self.generations += more.generations;
        self.work += more.work;
        self.investment += more.investment;
        self.visits_on_tiles += more.visits_on_tiles;
    }
}

/// A slice on tiles or signals, and the pattern at the end of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TilesReport {
    pub(crate) slice: Slice,
    /// Tiles and ships together.
    pub(crate) tiles: usize,
    /// Ships in flight.
    pub(crate) ships: usize,
    pub(crate) is_on_signals: bool,
}

impl TilesReport {
    pub(super) fn character(&self) -> Character {
        let is_mostly_ships = self.ships as f64 > STREAM_MACHINE_SHIP_SHARE * self.tiles as f64;
        if self.ships >= STREAM_MACHINE_LEAST_SHIPS && is_mostly_ships {
            Character::StreamMachine
        } else if self.is_on_signals {
            Character::Circuit
        } else if is_mostly_ships {
            Character::Gun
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
    /// Mostly ships in flight, but fewer than a stream machine has.
    Gun,
    /// Anything else that suits signals.
    Circuit,
    /// Mostly ships in flight, which suit signals and, unless evenly spaced, not HashLife.
    StreamMachine,
}

impl Character {
    pub(super) fn of_tree(leaves: f64, cells: &impl Gauges) -> Self {
        match (leaves >= STREAMS_LEAST_LEAVES).then(|| cells.sample()) {
            Some(sample) if sample.is_streams() => Self::StreamMachine,
            Some(sample) if sample.is_circuit() => Self::Circuit,
            _ => Self::Ordinary,
        }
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

    /// Where the live cells lie, if there are any.
    fn spread(&self, home: Option<Zone>) -> Option<Spread>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// A box round the live cells.
    pub(crate) zone: Zone,
    /// About how many are well outside their home.
    pub(crate) leavers: u64,
}

/// About how much of a tree's population is in small ships, and how much is far from any change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub(crate) ships: f64,
    pub(crate) still: f64,
}

impl Sample {
    fn is_streams(self) -> bool {
        self.ships >= STREAMS_LEAST_SAMPLED_SHIPS
    }

    pub(super) fn is_circuit(self) -> bool {
        self.is_streams() || self.ships + self.still >= CIRCUIT
    }
}
