//! From a hint at a period to a proved answer.

use super::Search;
use crate::analysis::answers::frame::FARTHEST;
use crate::analysis::answers::identity::Identity;
use crate::analysis::proofs::cycle;
use crate::analysis::proofs::growth;
use crate::analysis::proofs::proof;
use crate::engine::growth::Reach;
use crate::engine::regularity::MOST_MULTIPLES;
use crate::error::Result;
use crate::platform::Effort;
use crate::universe::{Control, Universe};

/// A proof of growth may run the pattern this many times as far as the search has, or would have
/// with a head start. Its parts need some tens of periods to get clear of each other.
const FORESIGHT: u64 = 64;
const HEAD_START: u64 = 256;

impl Search {
    /// Seeks a proof about the pattern as it is now, with a period that is a multiple of `hint`.
    pub(super) fn prove(
        &mut self,
        hint: u64,
        control: &mut Control<'_>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Identity>> {
        let (now, time) = (&self.now, self.time);
        let hint = num_integer::lcm(hint, now.rule().beat());
        let mut later = now.clone();
        later.advance_under(hint, effort.brake)?;
        let (population, is_growing) =
            (now.small_population(), later.small_population() > now.small_population());
        drop(later);
        if is_growing && time < self.growth_from {
            return Ok(None);
        } else if is_growing {
            let generations = FORESIGHT.saturating_mul(time + HEAD_START).min(FARTHEST / 4);
            let reach =
                Reach { generations, population: 2 * FORESIGHT * population.max(HEAD_START) };
            return growth::prove(now, time, hint, reach, &mut self.growth_from, effort);
        }
        if population.saturating_mul(2 * hint) > self.allowance
            || effort.trace(population as usize).is_none()
            || !may_have_settled(now, hint, effort)?
        {
            return Ok(None);
        }
        let (cells, rule) = (now.to_pattern()?, now.present_rule());
        let Some(ash) = proof::prove(cells, rule, time, hint, &mut self.allowance, effort) else {
            return Ok(None);
        };
        let period = ash.period;
        let moves_as_one =
            ash.bodies.windows(2).all(|pair| pair[0].travel(period) == pair[1].travel(period));
        match ash.identify(&self.snapshots, effort)? {
            Some(Identity::Settles(ash)) if ash.lifespan == 0 && moves_as_one => {
                cycle::identify(&self.snapshots[0].1, period, control, effort)
            }
            identity => Ok(identity),
        }
    }
}

/// Whether the population repeats over the second of two periods, for any multiple of `hint` that a
/// proof would try. Tiles rule that out far sooner than a trace does.
fn may_have_settled(now: &Universe, hint: u64, effort: &Effort<'_>) -> Result<bool> {
    let (mut later, mut populations) = (now.clone(), vec![now.small_population()]);
    for multiple in 1..=MOST_MULTIPLES {
        for _ in 0..2 {
            later.advance_under(hint, effort.brake)?;
            populations.push(later.small_population());
        }
        if populations[multiple] == populations[2 * multiple] {
            return Ok(true);
        }
    }
    Ok(false)
}
