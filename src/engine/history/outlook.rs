//! Whether a run that must make every generation would ever end.
//!
//! It is looked at each time that its length has doubled. The work of a generation and the size of
//! the record are taken to go on growing as they have since the last look.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::periods::STRIDE;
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
    /// The work of a generation, since the look before.
    pace: f64,
    would_take_days: bool,
    is_refused: bool,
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
        let remaining = remaining.to_f64().unwrap_or(f64::MAX).max(self.planned_end - time as f64);
        if last.is_refused && remaining > time as f64 && time >= last.time + last.time / GRACE {
            // A later run may be shorter, and is judged for itself.
            self.last.is_refused = false;
            return Err(Limit::HistoryLength.into());
        } else if time < STRIDE.max(last.time.saturating_mul(2)) {
            return Ok(());
        }
        let span = (time - last.time) as f64;
        let pace = work.saturating_sub(last.work) as f64 / span;
        let mean_pace = pace + (pace - last.pace).max(0.0) / span * remaining / 2.0;
        let more_leaves = (leaves - last.leaves) as f64 / span * remaining;
        let would_take_days = mean_pace * remaining > MOST_WORK;
        let would_not_fit = more_leaves * Canvas::BYTES_PER_LEAF as f64 > budget.bytes() as f64;
        let has_had_a_trial = time >= TRIAL_GENERATIONS && work >= TRIAL_WORK;
        let is_refused = has_had_a_trial && (would_take_days || would_not_fit);
        self.last = Look { time, work, leaves, pace, would_take_days, is_refused };
        Ok(())
    }

    /// The error that says most about a failure. More memory would not save a run that takes days.
    pub(super) fn explain(&self, error: Error) -> Error {
        match error {
            Error::OutOfMemory { .. } if self.last.would_take_days => Limit::HistoryLength.into(),
            _ => error,
        }
    }
}
