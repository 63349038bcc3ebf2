//! Catagolue's codes for linear growth, such as `yl144_1_16_afb5f3db909e60548f086e22ee3353ac`.
//!
//! A code sums up how the population of one growing part changes. So each engine is run on its own,
//! without the ash that it came from.

use md5::{Digest, Md5};

use crate::analysis::answers::identity::Identity;
use crate::analysis::answers::law::Grower;
use crate::analysis::proofs::cycle::populations;
use crate::engine::Engine;
use crate::engine::regularity::is_regular;
use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget, Effort};
use crate::rule::Rule;
use crate::universe::{Options, Universe};

/// Engines that move abreast are tried apart if so many lanes between their trails are empty.
const EMPTY_LANES: i64 = 16;

/// The code of each growing part of a pattern. Engines that depend on each other are one part.
pub(crate) fn growth_codes(
    identity: &Identity,
    rule: Rule,
    brake: Brake<'_>,
) -> Result<Vec<String>> {
    let Some(law) = identity.law() else { return Ok(Vec::new()) };
    let (period, effort) = (law.period(), &Effort::new(brake, Budget::UNLIMITED));
    let mut parts = Vec::new();
    for grower in &law.growers {
        parts.extend(populations_of_parts(grower, rule.after(law.since()), period, effort)?);
    }
    if parts.is_empty() || !parts.iter().all(|part| is_regular(part, period as usize)) {
        let at = |time| law.population_at_small(law.since() + time).unwrap_or(0) as u64;
        parts = vec![(0..3 * period).map(at).collect()];
    }
    parts.retain(|part| part[period as usize] > part[0]);
    Ok(parts.iter().map(|part| code(part)).collect())
}

/// Three periods of populations, for each side-by-side part of a grower that is independent.
fn populations_of_parts(
    grower: &Grower,
    rule: Rule,
    period: u64,
    effort: &Effort<'_>,
) -> Result<Vec<Vec<u64>>> {
    let run = |cells: &[Cell]| {
        let options = Options::new().threads(1).engine(Engine::Tiles);
        let pattern: Pattern = cells.iter().copied().collect();
        populations(Universe::new_with(pattern, rule, options)?, 3 * period, effort)
    };
    let (whole, (dx, dy)) = (run(&grower.cells)?, grower.travel);
    let lane = |cell: &Cell| (dy * cell.x - dx * cell.y) / dx.abs().max(dy.abs()).max(1);
    let mut cells = grower.cells.clone();
    cells.sort_by_key(lane);
    let abreast: Vec<_> = cells.chunk_by(|a, b| lane(b) - lane(a) <= EMPTY_LANES).collect();
    if abreast.len() > 1 {
        let parts = abreast.into_iter().map(run).collect::<Result<Vec<_>>>()?;
        let total = |time: usize| parts.iter().map(|part| part[time]).sum::<u64>();
        if (0..whole.len()).all(|time| total(time) == whole[time]) {
            return Ok(parts);
        }
    }
    Ok(vec![whole])
}

/// The code for three periods of a population.
fn code(populations: &[u64]) -> String {
    let period = populations.len() / 3;
    let least = |whole: usize, holds: &dyn Fn(usize) -> bool| {
        (1..whole).find(|&it| whole.is_multiple_of(it) && holds(it)).unwrap_or(whole)
    };
    let gain =
        |time: usize, lag: usize| populations[time + lag].wrapping_sub(populations[time]) as i32;
    let p = least(period, &|lag| is_regular(populations, lag));
    let q = least(p, &|lag| (0..p).all(|time| gain(time, p) == gain(time + lag, p)));
    let [m0, m1, m2] = [1, 2, 3].map(|power| {
        (0..p).fold(0i32, |sum, time| sum.wrapping_add(gain(time, q).wrapping_pow(power)))
    });
    let hash = u128::from_be_bytes(Md5::digest(format!("{m1}#{m2}")).into());
    format!("yl{p}_{q}_{m0}_{hash:032x}")
}
