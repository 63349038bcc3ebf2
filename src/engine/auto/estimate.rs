//! What the pilot believes about the pattern and the speed of each engine.

use super::report::{Character, Slice, TilesReport};

/// The work of moving a tile into a tree and back.
const WORK_PER_CONVERSION: f64 = 22.0;

/// About what a tile takes.
const BYTES_PER_TILE: f64 = 384.0;

/// Launching a ship costs about as much as moving this many tiles.
const SHIP_IN_TILES: f64 = 5.0;

/// Setting an engine up costs about as much as moving this many tiles.
const SETUP_IN_TILES: f64 = 250.0;

/// Guesses that stand until tiles have run: the work of a generation for each leaf of
/// the tree, and the tiles that a leaf makes.
const WORK_PER_LEAF: f64 = 0.08;
const TILES_PER_LEAF: f64 = 0.7;

/// On signals, a stream machine may cost as little as this share of that.
const BUSY_AMONG_STREAMS: f64 = 1e-4;

/// Larger trees count as this large, so that the ratio of two sizes is finite.
const MOST_LEAVES: f64 = 1e100;

/// The weight that HashLife's earlier slices keep when another is added.
const FADING: f64 = 0.9;

/// The population is counted each time that the run has grown longer by this factor.
const COUNT_SPACING: f64 = 1.5;

/// A population below this many tenths of its peak is dying down.
const DYING_TENTHS: u64 = 9;

/// One that has grown by this factor has erupted, as a methuselah does.
const ERUPTION: u64 = 2;

/// A soup has more than so many live cells to a tile, and at least so many tiles.
const DENSE: f64 = 70.0;
const FEWEST_DENSE_TILES: f64 = 16.0;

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

    pub(super) fn is_dense(&self, population: u64) -> bool {
        population as f64 > DENSE * self.tiles.max(FEWEST_DENSE_TILES)
    }

    pub(super) fn bytes_on_tiles(&self) -> f64 {
        self.tiles * BYTES_PER_TILE
    }

    /// The work of moving the cells to the other engine and back.
    pub(super) fn conversion(&self) -> f64 {
        (self.tiles + SETUP_IN_TILES) * WORK_PER_CONVERSION
    }
}

/// What a generation costs on tiles, as of about the latest slice's worth of work.
#[derive(Clone, Copy, Default)]
pub(super) struct TileCost {
    per_generation: f64,
    /// How many generations that is the mean of.
    weight: f64,
}

impl TileCost {
    pub(super) fn guess(size: Size, character: Character) -> Self {
        let busy = if character == Character::StreamMachine { BUSY_AMONG_STREAMS } else { 1.0 };
        Self { per_generation: busy * size.leaves * WORK_PER_LEAF, weight: 0.0 }
    }

    /// A call that ends before its slice has done `full` work replaces only that share of the mean.
    /// Otherwise small steps would leave tiles at their dearest, and HashLife would be held to that.
    pub(super) fn record(&mut self, slice: Slice, full: f64) {
        if slice.generations > 0.0 && slice.repeated_work() > 0.0 {
            let kept = self.weight * (1.0 - slice.work / full).max(0.0);
            self.weight = kept + slice.generations;
            self.per_generation =
                (kept * self.per_generation + slice.repeated_work()) / self.weight;
        }
    }

    pub(super) fn scale(&mut self, growth: f64) {
        self.per_generation *= growth;
    }

    pub(super) fn work_for(self, generations: f64) -> f64 {
        (self.per_generation * generations).min(f64::MAX)
    }
}

/// HashLife's speed in its latest slices, since it gets faster as it learns.
#[derive(Clone, Copy, Default)]
pub(super) struct Throughput {
    work: f64,
    generations: f64,
}

impl Throughput {
    pub(super) fn record(&mut self, slice: Slice) {
        self.work = self.work * FADING + slice.work;
        self.generations = self.generations * FADING + slice.generations;
    }

    /// `None` before it has run, and infinite while it has run without finishing a jump.
    pub(super) fn work_for(&self, generations: f64) -> Option<f64> {
        (self.work > 0.0 && generations > 0.0).then(|| self.work / self.generations * generations)
    }
}

/// Where the population has come from, and is heading.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    first: Option<u64>,
    peak: u64,
    latest: u64,
    /// Whether the tiles have ever been as full as a soup's.
    pub(super) is_dense: bool,
    /// The work after which another count is due.
    next_count: f64,
}

impl Trend {
    pub(super) fn starting_from(population: u64) -> Self {
        Self { first: Some(population), ..Self::default() }
    }

    pub(super) fn is_count_due(&self, work: f64) -> bool {
        work > self.next_count
    }

    pub(super) fn record(&mut self, population: u64, size: Size, work: f64) {
        self.first.get_or_insert(population);
        (self.peak, self.latest) = (self.peak.max(population), population);
        self.is_dense |= size.is_dense(population);
        self.next_count = work * COUNT_SPACING;
    }

    pub(super) fn has_erupted(&self) -> bool {
        self.first.is_some_and(|first| self.latest / ERUPTION > first)
    }

    pub(super) fn is_dying_soup(&self) -> bool {
        self.is_dense && !self.has_erupted() && self.latest < self.peak / 10 * DYING_TENTHS
    }
}
