//! Skipping to any generation of cells that are proved to grow linearly.

#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Reach, Scout, Verdict, prove};
use crate::engine::Simulation;
use crate::engine::regularity::period_of;
use crate::geometry::Zone;
use crate::platform::{Brake, Effort};
use crate::quadtree::Tree;

/// The population is noted every so many generations: one step of the tiles.
const STRIDE: u64 = 4;

/// A period is first sought in so many populations, and again each time that they have grown by half.
const SHORTEST_RECORD: usize = 64;

/// A proof runs some four times as far as it takes to see its period.
const HINT_SHARE: u64 = 4;

/// One that needs more periods than this seldom succeeds.
const MOST_PERIODS: u64 = 24;

/// The credit that a live cell needs, since it is copied into each picture.
const CREDIT_PER_CELL: u64 = 32;

/// No coordinate of a proof overflows from cells that are this near the origin.
const FARTHEST: i128 = 1 << 59;

/// The cells after so many generations, if a proof is found within a credit of so many visits to a
/// tile. The rule must be uniform. The credit bounds the proof, and the brake only the building.
pub(in crate::engine) fn outcome(
    now: &Simulation,
    generations: &BigUint,
    credit: u64,
    brake: Brake<'_>,
) -> Option<Tree> {
    // Even a pattern that sleeps takes a visit for each stride.
    let reach = Reach {
        generations: generations.to_u64().unwrap_or(u64::MAX).min(STRIDE * credit),
        population: credit / CREDIT_PER_CELL,
    };
    now.board.population().to_u64().filter(|&cells| cells <= reach.population)?;
    let bounds = Zone::from(now.board.bounds()?.to_rect()?);
    (bounds.union(Zone::at((0, 0))).side() <= FARTHEST).then_some(())?;
    let budget = now.spare().divided_by(8);
    let within = |work| Effort::new(Brake { most_work: Some(work), ..Brake::NONE }, budget);
    let mut scout = Scout::new(now.copy_on_plain_tiles(budget).ok()?, reach);
    let effort = &mut within(credit);
    let mut period = hint(&mut scout, &within(credit / HINT_SHARE))?;
    loop {
        scout.reach.generations = reach.generations.min(scout.time + MOST_PERIODS * period);
        // The pictures must be in step with the end of the run.
        let wait = ((generations - scout.time) % period).to_u64()?;
        scout.run_to(scout.time + wait, effort).ok()??;
        let Ok(Verdict::Proved(formula, first)) = prove(&mut scout, period, effort) else {
            return None;
        };
        let (picture, rest) = (generations - first.time).div_rem(&formula.period.into());
        if rest.is_zero() {
            return formula.tree(&picture, now.spare().divided_by(2), brake).ok();
        }
        // The formula has a multiple of the period, and its pictures miss the end. It is proved again.
        (period, scout) = (formula.period, *first);
    }
}

/// Runs until the population is regular, and returns its period if it grows.
fn hint(scout: &mut Scout, effort: &Effort<'_>) -> Option<u64> {
    let (mut record, mut length) = (Vec::new(), SHORTEST_RECORD);
    let lag = loop {
        while record.len() < length {
            record.push(scout.run_to(scout.time + STRIDE, effort).ok()??);
        }
        match [0, length / 2].into_iter().find_map(|from| period_of(&record[from..])) {
            Some(lag) => break lag,
            None => length += length / 2,
        }
    };
    (record[length - 1] > record[length - 1 - lag as usize]).then_some(lag * STRIDE)
}
