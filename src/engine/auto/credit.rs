//! The accounts: how much time HashLife may lose, and how much it has lost. All are in seconds.

use super::estimate::{Throughput, Trend};
use super::report::{Character, Slice};

/// HashLife may lose this share of the time that tiles would still need.
const SHARE_OF_FUTURE: f64 = 0.05;

/// The share in a stream machine. It is not 0, so that a long enough run still tries HashLife.
const STREAM_MACHINE_SHARE_OF_FUTURE: f64 = 0.01;

/// It earns credit slowly, since its first generations can cost far more than later ones do,
/// and HashLife would seem to win against those.
const STREAM_MACHINE_EARNING_RATE: f64 = 1.0;

/// No one turn may lose more than this share: near the end of a run there is little left to win.
const MOST_OF_FUTURE: f64 = 0.25;

/// Ash makes up to this share of a soup's tiles familiar. HashLife may also lose whatever
/// share is familiar beyond it, since that is work which it need not do.
const FAMILIAR_IN_CHAOS: f64 = 0.5;

/// On what terms HashLife gets credit.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// The credit that a second well spent earns.
    earning_rate: f64,
    /// The shares that may be lost of the time so far, and of what tiles would still need.
    share_of_past: f64,
    share_of_future: f64,
    /// The further share of the future that familiar tiles promise to save.
    promise: f64,
}

impl Terms {
    const USUAL: Self = Self {
        earning_rate: 12.0,
        share_of_past: 0.0,
        share_of_future: SHARE_OF_FUTURE,
        promise: 0.0,
    };

    /// While a population is dying down, tiles are clearing the way for HashLife. Its turns then
    /// come later, but go on coming.
    const DYING_DOWN: Self = Self { earning_rate: 0.4, share_of_past: 0.2, ..Self::USUAL };

    pub(super) fn new(character: Character, trend: Trend, familiar_share: f64) -> Self {
        let terms = if trend.is_dying_down() { Self::DYING_DOWN } else { Self::USUAL };
        match character {
            Character::Ordinary => {
                Self { promise: (familiar_share - FAMILIAR_IN_CHAOS).max(0.0), ..terms }
            }
            // Its few busy tiles look familiar, but say nothing of the streams between them.
            Character::StreamMachine => Self {
                earning_rate: terms.earning_rate.min(STREAM_MACHINE_EARNING_RATE),
                share_of_future: STREAM_MACHINE_SHARE_OF_FUTURE,
                ..terms
            },
        }
    }
}

/// The whole run so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Ledger {
    /// The work on both engines.
    pub(super) spent: Slice,
    /// What HashLife's finished turns have lost, with the conversions that they needed.
    pub(super) lost: f64,
}

impl Ledger {
    pub(super) fn record(&mut self, slice: Slice) {
        self.spent.seconds += slice.seconds;
        self.spent.generations += slice.generations;
    }

    /// The generations to plan for. A caller who advances in small steps will probably go on for
    /// as long again.
    pub(super) fn horizon(&self, remaining: f64) -> f64 {
        remaining.max(self.spent.generations)
    }

    /// The credit for a new turn, if tiles would need `future` more seconds. It may be negative.
    pub(super) fn offer(&self, terms: Terms, future: f64) -> f64 {
        let Terms { earning_rate, share_of_past, share_of_future, promise } = terms;
        let past = self.spent.seconds;
        let earned = earning_rate * (past - self.lost);
        let affordable = (share_of_future + promise) * future + share_of_past * past - self.lost;
        let worth_risking = (MOST_OF_FUTURE + promise) * future;
        earned.min(affordable).min(worth_risking)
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

    pub(super) fn record(&mut self, slice: Slice, seconds_on_tiles: f64) {
        self.loss = (self.loss + slice.seconds - seconds_on_tiles).max(0.0);
        self.pace.record(slice);
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.loss > self.credit
    }
}
