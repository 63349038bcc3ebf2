//! Choosing how far to jump.
//!
//! Long jumps are the most efficient, but a jump shows nothing until it lands. So the stride
//! grows for as long as jumps land within the caller's patience.
//!
//! A jump that is shorter than the pattern is wide, or is no power of two, must walk the whole tree.
//! So the odd generations go first, while the tree is smallest, and leave only powers of two.

use num_bigint::BigUint;

use super::jump::Work;
use crate::quadtree::Level;

/// Shorter jumps than 2^8 cost about as much, since each walks the whole tree.
const FIRST_EXPONENT: u32 = 8;

/// Jumps are at most 2^`exponent` generations long, or less than twice that if they end a run.
pub(super) struct Stride {
    exponent: u32,
    /// By how much the exponent last grew.
    growth: u32,
    last_work: u64,
    /// The generations of the last run, and of this one so far.
    last_run: BigUint,
    run: BigUint,
}

impl Stride {
    pub(super) const FIRST: Self = Self {
        exponent: FIRST_EXPONENT,
        growth: 1,
        last_work: 0,
        last_run: BigUint::ZERO,
        run: BigUint::ZERO,
    };

    /// The length of the next jump, for cells that occupy a level.
    pub(super) fn next(&self, remaining: &BigUint, occupied: Level) -> BigUint {
        let power = |exponent: u64| BigUint::from(1u8) << exponent;
        let longest = u64::from(self.exponent);
        let odd_bits = longest.min((occupied.0 - 3).max(FIRST_EXPONENT).into());
        // Equal runs are best made in one jump each, since those share their partial results.
        let bits_of_whole = if *remaining == self.last_run { longest } else { odd_bits };
        match remaining.trailing_zeros() {
            _ if remaining.bits() <= bits_of_whole + 1 && longest > 0 => remaining.clone(),
            Some(zeros) if zeros >= odd_bits => power(zeros.min(longest)),
            _ => remaining % power(odd_bits),
        }
    }

    /// Counts the generations of a jump, and whether they were the last of a run.
    pub(super) fn count(&mut self, length: BigUint, is_last: bool) {
        self.run += length;
        if is_last {
            self.last_run = std::mem::take(&mut self.run);
        }
    }

    /// Learns from a jump that has landed.
    pub(super) fn landed(&mut self, length: &BigUint, work: Work, patience: u64) {
        if length.bits() < self.exponent.into() {
            return;
        }
        let total = work.total();
        let slack = (patience / total.max(1)).checked_ilog2().unwrap_or(0);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The jumps of a run, with a stride that is long already.
    fn jumps(stride: &mut Stride, mut remaining: u32, occupied: u32) -> Vec<u32> {
        let mut lengths = Vec::new();
        while remaining > 0 {
            let length = stride.next(&remaining.into(), Level(occupied));
            lengths.push(u32::try_from(&length).unwrap());
            remaining -= lengths[lengths.len() - 1];
            stride.count(length, remaining == 0);
        }
        lengths
    }

    #[test]
    fn odd_generations_go_first_unless_the_run_is_like_the_last() {
        let stride = &mut Stride { exponent: 20, ..Stride::FIRST };
        assert_eq!(jumps(stride, 10_001, 6), [17, 256, 512, 1024, 8192]);
        assert_eq!(jumps(stride, 10_001, 6), [10_001]);
        assert_eq!(jumps(stride, 10_003, 14), [1_811, 8192]);
        assert_eq!(jumps(stride, 3 << 20, 6), [1 << 20, 1 << 20, 1 << 20]);
    }
}
