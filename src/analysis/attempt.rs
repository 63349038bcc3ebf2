//! From a hint at a period to a proved answer.

use super::cycle::{self, population};
use super::effort::Effort;
use super::gun;
use super::identity::Identity;
use super::lifespan::{Ash, Snapshot};
use super::proof::{self, Proof};
use crate::error::Result;
use crate::universe::{Control, Universe};

/// Seeks a proof about the pattern that is `now` at `time`, with a period that is a multiple of
/// `hint`. The snapshots are in order, from generation 0. The cell-generations that it traces are
/// counted off `allowance`.
pub(super) fn attempt(
    now: &Universe,
    time: u64,
    hint: u64,
    snapshots: &[Snapshot],
    allowance: &mut u64,
    control: &mut Control<'_>,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let population = population(now);
    if population.saturating_mul(2 * hint) > *allowance
        || effort.trace(population as usize).is_none()
    {
        return Ok(None);
    }
    let Some(proof) = proof::prove(now.to_pattern()?, now.rule(), hint, allowance, effort) else {
        return Ok(None);
    };
    let Proof { period, mut shapes, bodies, emission } = proof;
    let since = time + period;
    if let Some(emission) = emission {
        let mut universe = now.clone();
        effort.advance(&mut universe, period)?;
        return Ok(Some(Identity::Gun(gun::describe(
            universe, since, period, &bodies, &emission, effort,
        )?)));
    }
    let moves_as_one =
        bodies.windows(2).all(|pair| pair[0].travel(period) == pair[1].travel(period));
    match (Ash { bodies, time: since, period }).identify(&mut shapes, snapshots, effort)? {
        Some(Identity::Settles(ash)) if ash.lifespan == 0 && moves_as_one => {
            cycle::identify(&snapshots[0].1, period, control, effort)
        }
        identity => Ok(identity),
    }
}
