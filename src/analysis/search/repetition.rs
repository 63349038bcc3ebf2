//! Noticing that a whole pattern has come round again.

use super::schedule::STRIDE;
use crate::analysis::proofs::likeness::{Earlier, outline};
use crate::engine::cycles::CycleDetector;
use crate::error::Result;
use crate::platform::Effort;
use crate::universe::Universe;

#[derive(Default)]
pub(crate) struct Repetition {
    /// The first `STRIDE` generations with their populations. A pattern that repeats from its start,
    /// moving or not, meets one of them at the end of some stride, whatever its period. Their cells
    /// are worked out again if need be.
    opening: Vec<(u64, Earlier)>,
    detector: CycleDetector,
    /// No repeat is reported before this time.
    quiet_until: u64,
}

impl Repetition {
    /// Nothing came of a repeat at this time, so the next ones can wait.
    pub(crate) fn rest(&mut self, time: u64) {
        self.quiet_until = time + time / 2;
    }

    /// A multiple of the period, if the pattern has been as it is now. It must be shown each
    /// generation of the first stride after the start, and then the end of each stride.
    pub(crate) fn seek(
        &mut self,
        start: &Universe,
        now: &Universe,
        time: u64,
        effort: &Effort<'_>,
    ) -> Result<Option<u64>> {
        let opening = |universe: &Universe| (universe.small_population(), Earlier::of(universe));
        if self.opening.is_empty() {
            self.opening.push(opening(start));
        }
        if time < STRIDE {
            self.opening.push(opening(now));
        }
        if time < self.quiet_until {
            return Ok(None);
        }
        let (population, mut bounds) = (now.small_population(), None);
        for (then, (count, earlier)) in (0..time).zip(&mut self.opening) {
            if *count == population && (time - then).is_multiple_of(now.rule().beat()) {
                let own = || {
                    let mut own = start.clone();
                    own.advance_under(then, effort.brake).map(|()| own)
                };
                let now = (now, *bounds.get_or_insert_with(|| outline(now)));
                if earlier.shift_to(own, now, effort)?.is_some() {
                    return Ok(Some(time - then));
                }
            }
        }
        if time < STRIDE {
            return Ok(None);
        }
        Ok(self.detector.observe(time, now.board(), None, effort)?.map(|(period, _)| period))
    }
}
