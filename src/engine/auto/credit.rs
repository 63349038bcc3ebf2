//! The accounts: how much work HashLife may lose, and how much it has lost.

use super::estimate::Throughput;
use super::report::Slice;

/// On what terms HashLife gets credit.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// The credit that each unit of work earns, if it is well spent.
    earning_rate: f64,
    /// The share that may be lost of what tiles would still need.
    pub(super) share: f64,
    /// A turn is not begun on less credit than so many conversions cost, or it could learn nothing.
    pub(super) least: f64,
}

impl Terms {
    /// What has been built usually suits HashLife, once it has seen all of it.
    pub(super) const USUAL: Self = Self { earning_rate: 20.0, share: 1.0 / 3.0, least: 8.0 };

    /// Where the busy tiles keep meeting the same cells, it has little to learn.
    pub(super) const FAMILIAR: Self = Self { least: 1.0, ..Self::USUAL };

    /// Soups and methuselahs seldom suit it.
    pub(super) const CHAOS: Self = Self { share: 0.05, ..Self::USUAL };

    /// While a soup dies down, tiles are clearing the way for HashLife, and its turns come later.
    pub(super) const DYING_SOUP: Self = Self { earning_rate: 0.4, ..Self::CHAOS };

    /// Tiles may soon finish a methuselah, however long the run.
    pub(super) const METHUSELAH: Self = Self { earning_rate: 0.0, ..Self::CHAOS };

    /// The first generations on signals cost far more than later ones, and HashLife would seem to
    /// win against those.
    pub(super) const CIRCUIT: Self = Self { earning_rate: 1.0, ..Self::CHAOS };

    /// Its share is not 0, so that a long enough run still tries HashLife.
    pub(super) const STREAM_MACHINE: Self = Self { share: 0.01, ..Self::CIRCUIT };
}

/// The whole run so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Ledger {
    /// What all the engines have done.
    pub(super) spent: Slice,
    /// What HashLife's finished turns have lost, with the conversions that they needed.
    pub(super) lost: f64,
    /// The generations that the caller has said it will probably ask for.
    pub(super) expected: f64,
}

impl Ledger {
    /// The generations to plan for. A caller who advances in small steps will probably go on for
    /// as long again.
    pub(super) fn horizon(&self, remaining: f64) -> f64 {
        remaining.max(self.spent.generations).max(self.expected)
    }

    /// The credit for a new turn, if tiles would need `future` more work. It may be negative.
    pub(super) fn offer(&self, terms: Terms, future: f64) -> f64 {
        let earned = terms.earning_rate * (self.spent.work - self.lost);
        earned.min(terms.share * future) - self.lost
    }
}

/// One turn of HashLife.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    pub(super) credit: f64,
    /// How far it is behind tiles. A lead is not saved up, since the pattern may change.
    pub(super) loss: f64,
    pub(super) pace: Throughput,
    /// Whether it ended with more memory than its allowance.
    pub(super) is_outgrown: bool,
}

impl Turn {
    pub(super) fn with_credit(credit: f64) -> Self {
        Self { credit, ..Self::default() }
    }

    pub(super) fn record(&mut self, slice: Slice, work_on_tiles: f64) {
        self.loss = (self.loss + slice.work - work_on_tiles).max(0.0);
        self.pace.record(slice);
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.loss > self.credit
    }
}
