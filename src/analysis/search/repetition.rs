//! Noticing that a whole pattern has come round again.

use super::schedule::STRIDE;
use crate::analysis::proofs::cycle::population;
use crate::analysis::proofs::effort::Effort;
use crate::analysis::proofs::likeness::{Outline, Witness};
use crate::error::Result;
use crate::universe::Universe;

/// What is kept of one of the first generations. Its cells are worked out again if need be.
struct Opening {
    population: u64,
    outline: Outline,
    witness: Witness,
}

/// A state that may come round again, in the same place.
struct Anchor {
    time: u64,
    universe: Universe,
    witness: Witness,
}

#[derive(Default)]
pub(crate) struct Repetition {
    /// The first `STRIDE` generations. A pattern that repeats from its start, moving or not, meets
    /// one of them at the end of some stride, whatever its period.
    opening: Vec<Opening>,
    /// It moves on whenever the time has doubled, as in Brent's way of finding cycles.
    anchor: Option<Anchor>,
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
        let opening = |universe: &Universe| Opening {
            population: population(universe),
            outline: Outline::of(universe),
            witness: Witness::default(),
        };
        if self.opening.is_empty() {
            self.opening.push(opening(start));
        }
        if time < STRIDE {
            self.opening.push(opening(now));
        }
        if time < self.quiet_until {
            return Ok(None);
        }
        match self.among_opening(start, now, time, effort)? {
            None if time >= STRIDE => self.at_anchor(now, time, effort),
            period => Ok(period),
        }
    }

    fn among_opening(
        &mut self,
        start: &Universe,
        now: &Universe,
        time: u64,
        effort: &Effort<'_>,
    ) -> Result<Option<u64>> {
        let (population, mut outline) = (population(now), None);
        for (earlier, opening) in (0..time).zip(&mut self.opening) {
            if opening.population != population
                || !(time - earlier).is_multiple_of(now.rule().beat())
            {
                continue;
            }
            let Outline { corner, size } = *outline.get_or_insert_with(|| Outline::of(now));
            if opening.outline.size != size || opening.witness.objects_to(now, corner) {
                continue;
            }
            let mut then = start.clone();
            effort.advance(&mut then, earlier)?;
            if opening.witness.compare((&then, opening.outline.corner), (now, corner), effort)? {
                return Ok(Some(time - earlier));
            }
        }
        Ok(None)
    }

    fn at_anchor(&mut self, now: &Universe, time: u64, effort: &Effort<'_>) -> Result<Option<u64>> {
        const IN_PLACE: (i64, i64) = (0, 0);
        if let Some(Anchor { time: since, universe, witness }) = &mut self.anchor {
            if population(universe) == population(now)
                && !witness.objects_to(now, IN_PLACE)
                && witness.compare((universe, IN_PLACE), (now, IN_PLACE), effort)?
            {
                return Ok(Some(time - *since));
            }
            if time < 2 * *since {
                return Ok(None);
            }
        }
        self.anchor = None;
        if effort.budget.check(now.memory_used()).is_ok() {
            self.anchor = Some(Anchor { time, universe: now.clone(), witness: Witness::default() });
        }
        Ok(None)
    }
}
