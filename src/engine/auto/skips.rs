//! When to try skipping to the end of a run, and at what cost.
//!
//! Only a try tells whether all the parts of a pattern come round, but most that do not are seen
//! to grow. A gun's own population swings by more than it gains, so only *leavers* are counted: the
//! cells outside the box that held them all at the first look. If those are steady while the
//! generation doubles, a try gets a share of the work so far. Each needs a multiple of the last
//! one's credit, so all that fail cost a small part of a long run.
//!
//! A proof of growth costs about what HashLife spends on learning the same pattern. What it saves is
//! HashLife's work on each later doubling of the time. So it is tried at the start of a very long
//! run, with a credit for each such doubling, and again only for a run that has several times as many.

use super::report::{Gauges, Slice};
use crate::geometry::Zone;

/// Nothing is looked at before so much work, nor again until that has grown by this factor.
const FIRST_LOOK: f64 = 60_000.0;
const LOOK_SPACING: f64 = 1.2;

/// Cells that were too many for a try are counted again only after far more work.
const RECOUNT_SPACING: f64 = 8.0;

/// The ships of most guns have left the box after so many generations.
const FIRST_TRY: f64 = 1_000.0;

/// Leavers are steady unless they have changed by this factor.
const CHANGE: f64 = 1.15;

/// A try gets this share of the work so far, and so much besides.
const SHARE: f64 = 1.0 / 16.0;
const LEAST_CREDIT: f64 = 40_000.0;

/// It cannot be stopped, so it gets no more than some 50 ms, which it may overdraw fourfold.
const MOST_CREDIT: f64 = 2e6;

/// It needs so many times the last one's credit, so much for each live cell, and a run that would
/// take tiles so many times as long.
const BACKOFF: f64 = 3.0;
const CREDIT_PER_CELL: f64 = 4.0;
const LEAST_GAIN: f64 = 16.0;

/// Growth is tried in a run of more than so many doublings, and each earns so much credit. That is
/// about what HashLife spends on one of a small gun, so a try that fails about doubles the time.
const FEWEST_DOUBLINGS: f64 = 50.0;
const CREDIT_PER_DOUBLING: f64 = 500.0;

/// What a skip rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    /// The cells are separate parts that each come round.
    Parts,
    /// They grow by a formula.
    Growth,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Skips {
    /// The doublings that paid for the last try at growth.
    doublings: f64,
    home: Option<Zone>,
    /// The run up to the last look, and what that saw.
    looked: Slice,
    population: f64,
    leavers: f64,
    is_steady: bool,
    /// The credit of the last try, had there been no limit to it.
    last_earned: f64,
}

impl Skips {
    /// The credit for a try at growth, if one is due.
    pub(super) fn credit_for_growth(&mut self, remaining: f64) -> Option<u64> {
        let doublings = remaining.log2();
        (doublings > FEWEST_DOUBLINGS.max(BACKOFF * self.doublings)).then(|| {
            self.doublings = doublings;
            (doublings * CREDIT_PER_DOUBLING) as u64
        })
    }

    /// The credit for a try at parts, if one is due. Tiles would take `future` more work.
    pub(super) fn credit_for_parts(
        &mut self,
        spent: Slice,
        future: f64,
        cells: &impl Gauges,
    ) -> Option<u64> {
        let earned = LEAST_CREDIT + SHARE * spent.work;
        let credit = earned.min(MOST_CREDIT);
        let most_cells = credit / CREDIT_PER_CELL;
        if future < LEAST_GAIN * credit {
            return None;
        }
        let spacing = if self.population > most_cells { RECOUNT_SPACING } else { LOOK_SPACING };
        if spent.work >= FIRST_LOOK.max(spacing * self.looked.work)
            && spent.generations >= 2.0 * self.looked.generations
        {
            (self.looked, self.population) = (spent, cells.live_cells() as f64);
            self.is_steady = self.population <= most_cells && self.look(cells);
        }
        let is_due = spent.generations >= FIRST_TRY && earned >= BACKOFF * self.last_earned;
        (self.is_steady && is_due).then(|| {
            self.last_earned = earned;
            credit as u64
        })
    }

    /// Counts the leavers, and says whether they are steady.
    fn look(&mut self, cells: &impl Gauges) -> bool {
        let Some(spread) = cells.spread(self.home) else { return false };
        let earlier = std::mem::replace(&mut self.leavers, spread.leavers as f64);
        let is_steady =
            self.home.is_some() && (earlier / CHANGE..=earlier * CHANGE).contains(&self.leavers);
        self.home.get_or_insert(spread.zone);
        is_steady
    }
}
