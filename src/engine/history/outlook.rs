//! Whether a run that must make every generation would ever end.
//!
//! It is looked at each time that its length has doubled. The work of a generation and the size of
//! the record are taken to go on growing as they have since the last look.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::periods::STRIDE;
use crate::error::{Limit, Result};
use crate::platform::Budget;
use crate::quadtree::Canvas;

/// Every run gets so many generations, and so many visits to a tile, in which to come round.
const TRIAL_GENERATIONS: u64 = 60_000;
const TRIAL_WORK: u64 = 10_000_000;

/// The visits of about a week.
const MOST_WORK: f64 = 1e13;

/// The last look.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    time: u64,
    work: u64,
    leaves: usize,
    /// The work of a generation, since the look before.
    pace: f64,
}

impl Outlook {
    pub(super) fn check(
        &mut self,
        time: u64,
        work: u64,
        leaves: usize,
        remaining: &BigUint,
        budget: Budget,
    ) -> Result<()> {
        if time <= self.time || !time.is_multiple_of(STRIDE) || !(time / STRIDE).is_power_of_two() {
            return Ok(());
        }
        let (span, remaining) = ((time - self.time) as f64, remaining.to_f64().unwrap_or(f64::MAX));
        let pace = work.saturating_sub(self.work) as f64 / span;
        let last = std::mem::replace(self, Self { time, work, leaves, pace });
        let mean_pace = pace + (pace - last.pace).max(0.0) / span * remaining / 2.0;
        let more_leaves = (leaves - last.leaves) as f64 / span * remaining;
        let is_endless = mean_pace * remaining > MOST_WORK
            || more_leaves * Canvas::BYTES_PER_LEAF as f64 > budget.bytes() as f64;
        let has_had_a_trial = time >= TRIAL_GENERATIONS && work >= TRIAL_WORK;
        if is_endless && has_had_a_trial { Err(Limit::HistoryLength.into()) } else { Ok(()) }
    }
}
