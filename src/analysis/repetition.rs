//! Noticing that a whole pattern has come round again.

use super::cycle::{self, Outline, population};
use super::lifespan::Snapshot;
use super::schedule::STRIDE;
use crate::error::Result;
use crate::flight;
use crate::rule::Extent;
use crate::universe::Universe;

/// Which earlier state has come back, and after how many generations.
pub(super) enum Repeat {
    /// One of the first generations, perhaps displaced.
    OfOpening(u64),
    /// A later one, in the same place.
    OfAnchor(u64),
}

pub(super) struct Repetition {
    /// The first `STRIDE` generations. A pattern that repeats from its start meets one of them
    /// at the end of some stride, whatever its period.
    opening: Vec<Outline>,
    /// On a finite grid, a state that may come round again.
    anchor: Option<Snapshot>,
}

impl Repetition {
    pub(super) fn new(start: &Universe) -> Self {
        Self { opening: vec![Outline::of(start)], anchor: None }
    }

    /// To be shown each generation of the first stride, and then the end of each stride.
    pub(super) fn seek(
        &mut self,
        start: &Universe,
        now: &Universe,
        time: u64,
    ) -> Result<Option<Repeat>> {
        let (rule, population) = (now.rule(), population(now));
        if time < STRIDE || self.opening.iter().any(|outline| outline.0 == population) {
            let outline = Outline::of(now);
            if time < STRIDE {
                self.opening.push(outline);
            }
            for earlier in
                (0..time.min(STRIDE)).filter(|&time| self.opening[time as usize] == outline)
            {
                let mut then = start.clone();
                then.advance(earlier)?;
                if flight::displacement(&cycle::cells(&then)?, &cycle::cells(now)?, &rule).is_some()
                {
                    return Ok(Some(Repeat::OfOpening(time - earlier)));
                }
            }
        }
        if [rule.topology().x, rule.topology().y].contains(&Extent::Infinite) {
            return Ok(None);
        }
        match &self.anchor {
            Some((since, then))
                if cycle::population(then) == population
                    && then.to_pattern()? == now.to_pattern()? =>
            {
                let period = time - since;
                self.anchor = None;
                return Ok(Some(Repeat::OfAnchor(period)));
            }
            Some((since, _)) if time < 2 * since => {}
            _ => self.anchor = Some((time, now.clone())),
        }
        Ok(None)
    }
}
