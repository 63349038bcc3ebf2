//! The closed form of a population: periodic, plus a gain in each period.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::departures::Departures;
use super::start::Start;
use crate::error::Result;
use crate::geometry::{Cell, Zone};
use crate::universe::Control;

/// Where the outermost cells of a growing pattern are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extremes {
    /// Boxes that hold them throughout the law's first period, and how far the cells in each move
    /// in a period.
    pub(crate) cores: Vec<(Zone, (i64, i64))>,
    /// All other cells lie between these pairs of cores.
    pub(crate) strands: Vec<[usize; 2]>,
}

/// An engine that needs no other, with the nearer half of its trail, when a law begins to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grower {
    pub(crate) cells: Vec<Cell>,
    /// How far it moves in the law's period.
    pub(crate) travel: (i64, i64),
}

/// All that it takes to predict a proved pattern.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Law {
    pub(crate) start: Start,
    /// There are none unless all the growth is theirs.
    pub(crate) growers: Vec<Grower>,
    pub(crate) extremes: Extremes,
    pub(crate) departures: Departures,
    since: u64,
    /// For each generation of the first period, its population and the gain a period later.
    phases: Vec<(u64, u64)>,
}

impl Law {
    /// The law of a population that repeats, from one period of it.
    pub(crate) fn periodic(since: u64, populations: &[u64]) -> Self {
        Self { since, phases: populations.iter().map(|&it| (it, 0)).collect(), ..Self::default() }
    }

    /// The law of a population that grows, from two periods of it.
    pub(crate) fn growing(since: u64, populations: &[u64], growers: Vec<Grower>) -> Self {
        let (first, second) = populations.split_at(populations.len() / 2);
        let phases = first.iter().zip(second).map(|(&now, &later)| (now, later - now)).collect();
        Self { since, phases, growers, ..Self::default() }
    }

    /// A copy that gives the same populations, and nothing else.
    pub(crate) fn of_population(&self) -> Self {
        Self { since: self.since, phases: self.phases.clone(), ..Self::default() }
    }

    /// How many ships have left by a generation, if there are streams and the count is exact.
    pub(crate) fn ships_at(
        &self,
        generation: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<Option<BigUint>> {
        self.departures.count((&self.start, self.since, self.period()), generation, control)
    }

    pub(crate) fn since(&self) -> u64 {
        self.since
    }

    pub(crate) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The least multiple of `period` at which the population is regular, and what it gains then.
    pub(crate) fn rate(&self, period: u64) -> (u64, RangeInclusive<u64>) {
        let whole = self.period();
        let at = |time: u64| self.population_at_small(self.since + time).unwrap_or(0) as u64;
        let gain = |time: u64, lag: u64| at(time + lag).wrapping_sub(at(time));
        let is_steady = |&lag: &u64| {
            whole.is_multiple_of(lag)
                && (0..2 * whole).all(|time| gain(time, lag) == gain(time + lag, lag))
        };
        let lag = (period..whole).step_by(period as usize).find(is_steady).unwrap_or(whole);
        let gains = || (0..lag).map(|time| gain(time, lag));
        (lag, gains().min().unwrap_or(0)..=gains().max().unwrap_or(0))
    }

    /// The whole periods since the law began to hold, and the generations after those.
    pub(crate) fn locate(&self, generation: &BigUint) -> Option<(BigUint, usize)> {
        let (periods, phase) =
            generation.checked_sub(&self.since.into())?.div_rem(&self.phases.len().into());
        Some((periods, phase.to_usize()?))
    }

    pub(crate) fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        if let Some(generation) = generation.to_u64() {
            return self.population_at_small(generation).map(BigUint::from);
        }
        let (periods, phase) = self.locate(generation)?;
        let (population, gain) = self.phases[phase];
        Some(periods * gain + population)
    }

    pub(crate) fn population_at_small(&self, generation: u64) -> Option<u128> {
        let (periods, phase) = generation.checked_sub(self.since)?.div_rem(&self.period());
        let (population, gain) = self.phases[phase as usize];
        Some(u128::from(periods) * u128::from(gain) + u128::from(population))
    }
}
