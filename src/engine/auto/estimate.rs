//! What the pilot believes about the pattern and the speed of each engine.

use super::report::{Character, Slice, TilesReport};

/// The seconds that it takes to move a tile into a tree and back.
const SECONDS_PER_CONVERSION: f64 = 600e-9;

/// About what a tile takes.
const BYTES_PER_TILE: f64 = 384.0;

/// Launching a ship costs about as much as moving this many tiles.
const SHIP_IN_TILES: f64 = 5.0;

/// Setting an engine up costs about as much as moving this many tiles.
const SETUP_IN_TILES: f64 = 250.0;

/// Guesses that stand until tiles have run: the seconds that a generation takes for each leaf of
/// the tree, and the tiles that a leaf makes.
const SECONDS_PER_LEAF: f64 = 2e-9;
const TILES_PER_LEAF: f64 = 0.7;

/// In a stream machine, about this share of the leaves is not in flight.
const BUSY_AMONG_STREAMS: f64 = 0.01;

/// Larger trees count as this large, so that the ratio of two sizes is finite.
const MOST_LEAVES: f64 = 1e100;

/// The weight that HashLife's earlier slices keep when another is added.
const FADING: f64 = 0.9;

/// The population is counted each time that the run has grown longer by this factor.
const COUNT_SPACING: f64 = 1.5;

/// A population below this many tenths of its peak is dying down.
const DYING_TENTHS: u64 = 9;

/// The size of the pattern when it was last looked at.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    tiles: f64,
    pub(super) leaves: f64,
}

impl Size {
    pub(super) fn of_tree(leaves: f64) -> Self {
        let leaves = leaves.clamp(1.0, MOST_LEAVES);
        Self { tiles: leaves * TILES_PER_LEAF, leaves }
    }

    pub(super) fn set_tiles(&mut self, &TilesReport { tiles, ships, .. }: &TilesReport) {
        self.tiles = tiles as f64 + (SHIP_IN_TILES - 1.0) * ships as f64;
    }

    /// Follows a tree that now has so many leaves, and returns the factor by which it has grown.
    pub(super) fn grow_to(&mut self, leaves: f64) -> f64 {
        let leaves = leaves.clamp(1.0, MOST_LEAVES);
        let growth = leaves / self.leaves.max(1.0);
        *self = Self { tiles: self.tiles * growth, leaves };
        growth
    }

    pub(super) fn bytes_on_tiles(&self) -> f64 {
        self.tiles * BYTES_PER_TILE
    }

    /// The seconds that it takes to move the cells to the other engine and back.
    pub(super) fn conversion(&self) -> f64 {
        (self.tiles + SETUP_IN_TILES) * SECONDS_PER_CONVERSION
    }
}

/// What a generation costs on tiles.
///
/// One slice is too short to time well. So the price of a visit comes from all of them, and only
/// the visits in a generation from the latest.
#[derive(Clone, Copy, Default)]
pub(super) struct TileCost {
    total_seconds: f64,
    total_visits: f64,
    seconds_per_generation: f64,
}

impl TileCost {
    pub(super) fn guess(size: Size, character: Character) -> Self {
        let busy = if character == Character::StreamMachine { BUSY_AMONG_STREAMS } else { 1.0 };
        Self { seconds_per_generation: busy * size.leaves * SECONDS_PER_LEAF, ..Self::default() }
    }

    pub(super) fn record(&mut self, &TilesReport { slice, visits, investment, .. }: &TilesReport) {
        self.total_seconds += slice.seconds;
        self.total_visits += visits + investment;
        if slice.generations > 0.0 && visits > 0.0 {
            let seconds_per_visit = self.total_seconds / self.total_visits;
            self.seconds_per_generation = seconds_per_visit * visits / slice.generations;
        }
    }

    pub(super) fn scale(&mut self, growth: f64) {
        self.seconds_per_generation *= growth;
    }

    pub(super) fn seconds_for(&self, generations: f64) -> f64 {
        (self.seconds_per_generation * generations).min(f64::MAX)
    }
}

/// HashLife's speed in its latest slices, since it gets faster as it learns.
#[derive(Clone, Copy, Default)]
pub(super) struct Throughput {
    recent: Slice,
}

impl Throughput {
    pub(super) fn record(&mut self, slice: Slice) {
        self.recent.seconds = self.recent.seconds * FADING + slice.seconds;
        self.recent.generations = self.recent.generations * FADING + slice.generations;
    }

    /// `None` before it has run, and infinite while it has run without finishing a jump.
    pub(super) fn seconds_for(&self, generations: f64) -> Option<f64> {
        let is_known = self.recent != Slice::default() && generations > 0.0;
        is_known.then(|| self.recent.seconds / self.recent.generations * generations)
    }
}

/// Where the population is heading.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    peak: u64,
    latest: u64,
    /// The seconds into the run after which another count is due.
    next_count: f64,
}

impl Trend {
    pub(super) fn is_count_due(&self, elapsed: f64) -> bool {
        elapsed > self.next_count
    }

    pub(super) fn record(&mut self, population: u64, elapsed: f64) {
        let peak = self.peak.max(population);
        *self = Self { peak, latest: population, next_count: elapsed * COUNT_SPACING };
    }

    pub(super) fn is_dying_down(&self) -> bool {
        self.latest < self.peak / 10 * DYING_TENTHS
    }
}
