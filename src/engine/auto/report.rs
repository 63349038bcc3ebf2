//! What the pilot is told. Counts are `f64`, since those of a tree can be astronomical.

/// A tree whose leaves each occur this often is regular enough for HashLife to go first.
const REPETITIVE: f64 = 4.0;

/// A stream machine has at least so many ships in flight, and they are more than this share of
/// its tiles and ships together.
const STREAM_MACHINE_LEAST_SHIPS: usize = 1000;
const STREAM_MACHINE_SHIP_SHARE: f64 = 0.5;

/// A tree of irregular streams is large, has about one glider in an occupied leaf, and shares few
/// of its nodes. The last two are averages over the occupied leaves.
const STREAMS_LEAST_LEAVES: f64 = 1000.0;
const STREAMS_MOST_CELLS_PER_LEAF: f64 = 6.0;
const STREAMS_LEAST_NODES_PER_LEAF: f64 = 0.25;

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
    /// Further work, which went on launching ships and need not be repeated.
    pub(crate) investment: f64,
    /// Tiles and ships together: what a conversion has to move.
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

/// What kind of pattern tiles have found.
#[derive(Clone, Copy, Default)]
pub(super) enum Character {
    #[default]
    Ordinary,
    /// Mostly ships in flight, which suit tiles and, unless evenly spaced, not HashLife.
    StreamMachine,
}

/// What is known of a tree before anything has run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeSurvey {
    /// Leaves with live cells, counting repeats.
    pub(crate) occupied_leaves: f64,
    pub(crate) distinct_leaves: f64,
    /// Leaves and branches.
    pub(crate) distinct_nodes: f64,
    pub(crate) population: f64,
}

impl TreeSurvey {
    pub(super) fn is_regular(&self) -> bool {
        self.occupied_leaves >= REPETITIVE * self.distinct_leaves && !self.is_irregular_streams()
    }

    /// A glider makes few distinct leaves, so uneven spacing shows only in the nodes above them.
    fn is_irregular_streams(&self) -> bool {
        let leaves = self.occupied_leaves;
        leaves >= STREAMS_LEAST_LEAVES
            && self.population <= STREAMS_MOST_CELLS_PER_LEAF * leaves
            && self.distinct_nodes >= STREAMS_LEAST_NODES_PER_LEAF * leaves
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
