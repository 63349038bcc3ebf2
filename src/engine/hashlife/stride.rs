//! Choosing how far to jump.
//!
//! Long jumps are the most efficient, but a jump shows nothing until it lands. So the stride
//! grows for as long as jumps land within the caller's patience.

use std::time::Duration;

use num_bigint::BigUint;

use super::jump::Work;

/// Jumps are at most 2^`exponent` generations long.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    exponent: u32,
    /// By how much the exponent last grew.
    growth: u32,
    last_work: u64,
}

impl Stride {
    /// Shorter jumps cost about as much, since each walks the whole tree.
    pub(super) const FIRST: Self = Self { exponent: 8, growth: 1, last_work: 0 };

    /// The length of the next jump.
    pub(super) fn next(&self, remaining: &BigUint) -> BigUint {
        if remaining.bits() <= u64::from(self.exponent) + 1 && self.exponent > 0 {
            remaining.clone()
        } else {
            BigUint::from(1u8) << self.exponent
        }
    }

    /// Learns from a jump that has landed.
    pub(super) fn landed(
        &mut self,
        length: &BigUint,
        work: Work,
        took: Duration,
        patience: Duration,
    ) {
        if length.bits() <= self.exponent.into() {
            return;
        }
        let total = work.total();
        let slack = (patience.as_nanos() / took.as_nanos().max(1)).checked_ilog2().unwrap_or(0);
        self.growth = if slack > 2 && total <= 2 * self.last_work {
            // A longer jump cost hardly more, as on any pattern that has become regular.
            self.growth + self.growth.div_ceil(2).max(1)
        } else {
            slack.min(3).max(Self::is_too_short(work).into())
        };
        self.exponent += self.growth;
        self.last_work = total;
    }

    /// Whether much of the work went into walking the tree, which any jump must do.
    pub(super) fn is_too_short(work: Work) -> bool {
        work.partial * 4 > work.full
    }

    /// Makes the next jump shorter than one that was given up, if that is possible.
    pub(super) fn shorten(&mut self, abandoned: &BigUint) -> bool {
        let exponent = abandoned.bits() as u32 - 1;
        self.exponent = exponent.saturating_sub((self.growth / 2).max(2));
        self.growth /= 2;
        exponent > 0
    }
}
