//! The closed form of a population: periodic, plus a gain in each period.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Law {
    since: u64,
    /// For each generation of the first period, its population and the gain a period later.
    phases: Vec<(u64, u64)>,
}

impl Law {
    /// The law of a population that repeats, from one period of it.
    pub(super) fn periodic(since: u64, populations: &[u64]) -> Self {
        Self { since, phases: populations.iter().map(|&population| (population, 0)).collect() }
    }

    /// The law of a population that grows, from two periods of it.
    pub(super) fn growing(since: u64, populations: &[u64]) -> Self {
        let (first, second) = populations.split_at(populations.len() / 2);
        Self {
            since,
            phases: first.iter().zip(second).map(|(&now, &later)| (now, later - now)).collect(),
        }
    }

    /// The whole periods since the law began to hold, and the generations after those.
    pub(super) fn locate(&self, generation: &BigUint) -> Option<(BigUint, usize)> {
        let (periods, phase) =
            generation.checked_sub(&self.since.into())?.div_rem(&self.phases.len().into());
        Some((periods, phase.to_usize()?))
    }

    pub(super) fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        if let Some(generation) = generation.to_u64() {
            return self.population_at_small(generation).map(BigUint::from);
        }
        let (periods, phase) = self.locate(generation)?;
        let (population, gain) = self.phases[phase];
        Some(periods * gain + population)
    }

    pub(super) fn population_at_small(&self, generation: u64) -> Option<u128> {
        let (periods, phase) =
            generation.checked_sub(self.since)?.div_rem(&(self.phases.len() as u64));
        let (population, gain) = self.phases[phase as usize];
        Some(u128::from(periods) * u128::from(gain) + u128::from(population))
    }
}

/// Whether each population differs from the one `lag` before as that does from the one before it.
/// Periodic patterns and guns both behave so.
pub(super) fn is_regular(populations: &[u64], lag: usize) -> bool {
    (2 * lag..populations.len())
        .rev()
        .all(|at| populations[at] + populations[at - 2 * lag] == 2 * populations[at - lag])
}
