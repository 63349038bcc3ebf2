//! Whether a run that must make every generation would ever end.
//!
//! It is looked at each time that its length has doubled. The work of a generation and the size of
//! the record are taken to go on growing as they have since the last look.

use num_bigint::BigUint;

use crate::engine::periods::STRIDE;
use crate::engine::steering::as_f64;
use crate::error::{Error, Limit, Result};
use crate::platform::Budget;
use crate::quadtree::Canvas;

/// Every run gets so many generations, and so many visits to a tile, in which to come round.
const TRIAL_GENERATIONS: u64 = 60_000;
const TRIAL_WORK: u64 = 10_000_000;

/// The search for a cycle starts afresh at about each look. So a refusal waits until the run is
/// longer by one part in so many.
const GRACE: u64 = 8;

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
    /// Since the look before: the work of a generation, and what each added to that and to the leaves.
    pace: f64,
    more_pace: f64,
    more_leaves: f64,
}

impl Outlook {
    pub(super) fn plan(&mut self, time: u64, generations: &BigUint) {
        self.planned_end = time as f64 + as_f64(generations);
    }

    pub(super) fn check(
        &mut self,
        time: u64,
        work: u64,
        leaves: usize,
        remaining: &BigUint,
        budget: Budget,
    ) -> Result<()> {
        let (last, ahead) = (self.last, self.ahead(time, remaining));
        let is_due = last.time >= TRIAL_GENERATIONS
            && last.work >= TRIAL_WORK
            && time >= last.time + last.time / GRACE;
        let bytes = last.more_leaves * ahead * Canvas::BYTES_PER_LEAF as f64;
        if is_due && (self.takes_days(ahead) || bytes > budget.bytes() as f64) {
            return Err(Limit::HistoryLength.into());
        }
        if time >= STRIDE.max(last.time.saturating_mul(2)) {
            let span = (time - last.time) as f64;
            let pace = work.saturating_sub(last.work) as f64 / span;
            let more_pace = (pace - last.pace).max(0.0) / span;
            let more_leaves = (leaves - last.leaves) as f64 / span;
            self.last = Look { time, work, leaves, pace, more_pace, more_leaves };
        }
        Ok(())
    }

    /// The error that says most about a failure. More memory would not save a run that takes days.
    pub(super) fn explain(&self, error: Error, remaining: &BigUint) -> Error {
        let takes_days = self.takes_days(self.ahead(self.last.time, remaining));
        match error {
            Error::OutOfMemory { .. } if takes_days => Limit::HistoryLength.into(),
            _ => error,
        }
    }

    /// The generations still to come.
    fn ahead(&self, time: u64, remaining: &BigUint) -> f64 {
        as_f64(remaining).max(self.planned_end - time as f64)
    }

    fn takes_days(&self, generations: f64) -> bool {
        (self.last.pace + self.last.more_pace * generations / 2.0) * generations > MOST_WORK
    }
}
