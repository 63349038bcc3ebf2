//! Whether a run that must make every generation would ever end.
//!
//! It is looked at each time that its length has doubled. The work of a generation and the size of
//! the record are taken to go on growing as they have since the last look.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::SHARES;
use crate::engine::periods::STRIDE;
use crate::error::{Limit, Result};
use crate::platform::Budget;
use crate::quadtree::Canvas;

/// Every run gets so many generations in which to come round. It gets so many visits to a tile too,
/// unless its record would be full by the next look.
const TRIAL_GENERATIONS: u64 = 60_000;
const TRIAL_WORK: u64 = 10_000_000;

/// The visits of about a week.
const MOST_WORK: f64 = 1e13;

#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    last: Look,
    /// The time to which the caller means to go on, in further calls.
    planned_end: f64,
}

#[derive(Clone, Copy, Default)]
struct Look {
    time: u64,
    work: u64,
    leaves: usize,
    /// The work of a generation, since the look before.
    pace: f64,
}

impl Outlook {
    pub(super) fn plan(&mut self, time: u64, generations: &BigUint) {
        self.planned_end = time as f64 + generations.to_f64().unwrap_or(f64::MAX);
    }

    pub(super) fn check(
        &mut self,
        time: u64,
        work: u64,
        leaves: usize,
        remaining: &BigUint,
        budget: Budget,
    ) -> Result<()> {
        let last = self.last;
        if time < STRIDE.max(last.time.saturating_mul(2)) {
            return Ok(());
        }
        let remaining = remaining.to_f64().unwrap_or(f64::MAX).max(self.planned_end - time as f64);
        let span = (time - last.time) as f64;
        let pace = work.saturating_sub(last.work) as f64 / span;
        self.last = Look { time, work, leaves, pace };
        let mean_pace = pace + (pace - last.pace).max(0.0) / span * remaining / 2.0;
        let more_leaves = (leaves - last.leaves) as f64 / span * remaining;
        let is_endless = mean_pace * remaining > MOST_WORK
            || more_leaves * Canvas::BYTES_PER_LEAF as f64 > budget.bytes() as f64;
        let is_filling = 2 * leaves as u64 * Canvas::BYTES_PER_LEAF > budget.bytes() / SHARES;
        let has_had_a_trial = time >= TRIAL_GENERATIONS && (work >= TRIAL_WORK || is_filling);
        if is_endless && has_had_a_trial { Err(Limit::HistoryLength.into()) } else { Ok(()) }
    }
}
