//! The answers that identifying a pattern can give.

use std::fmt;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;

use super::law::Law;
use crate::pattern::Pattern;

/// What a pattern has been proved to be. Generations count from the state that was identified.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Identity {
    /// It never changes.
    StillLife(Cycle),
    /// It repeats from its first generation.
    Oscillator(Cycle),
    /// It repeats from its first generation, displaced.
    Spaceship(Cycle),
    /// It becomes empty, or starts so.
    #[non_exhaustive]
    Dies {
        /// The first generation with no live cells.
        lifespan: u64,
    },
    /// It becomes still lifes, oscillators and ships that never meet again.
    Settles(Settled),
    /// It becomes a periodic core that sends out ships for ever.
    Gun(Gun),
    /// Nothing was proved.
    #[non_exhaustive]
    Undecided {
        /// How many generations were looked at.
        searched: u64,
    },
}

impl Identity {
    /// The population at a generation, by arithmetic alone.
    ///
    /// It is `None` if the pattern is undecided, or before the closed form holds: that is from
    /// the lifespan on, or for a gun from [`Gun::since`].
    ///
    /// ```
    /// use lifeplane::{BigUint, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let population = gun.identify()?.population_at(&BigUint::from(10u64.pow(18)));
    /// assert_eq!(population, Some(166_666_666_666_666_713u64.into()));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        match self {
            Self::StillLife(cycle) | Self::Oscillator(cycle) | Self::Spaceship(cycle) => {
                cycle.law.population_at(generation)
            }
            Self::Dies { lifespan } => (*generation >= (*lifespan).into()).then_some(BigUint::ZERO),
            Self::Settles(settled) => settled.law.population_at(generation),
            Self::Gun(gun) => gun.law.population_at(generation),
            Self::Undecided { .. } => None,
        }
    }

    /// The closed form of the population, if one was proved.
    pub(super) fn law(&self) -> Option<Law> {
        match self {
            Self::StillLife(cycle) | Self::Oscillator(cycle) | Self::Spaceship(cycle) => {
                Some(cycle.law.clone())
            }
            Self::Dies { lifespan } => Some(Law::periodic(*lifespan, &[0])),
            Self::Settles(settled) => Some(settled.law.clone()),
            Self::Gun(gun) => Some(gun.law.clone()),
            Self::Undecided { .. } => None,
        }
    }
}

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cycle {
    /// The least number of generations after which it repeats.
    pub period: u64,
    /// How far it moves in one period, rightwards and downwards.
    pub displacement: (i64, i64),
    /// Its canonical apgcode, unless it is very large.
    pub apgcode: Option<String>,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// Its least and greatest population.
    pub population: RangeInclusive<u64>,
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    pub(super) law: Law,
}

impl Cycle {
    /// How fast it moves.
    pub fn speed(&self) -> Speed {
        Speed { displacement: self.displacement, period: self.period }
    }
}

/// What a pattern has settled into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settled {
    /// The first generation from which every later one equals the final objects, each run
    /// backwards on its own.
    pub lifespan: u64,
    /// The population at that generation.
    pub population: u64,
    /// The objects, as they are at that generation.
    ///
    /// If the pattern began more than 2^59 cells from the origin, they are placed from the top
    /// left corner of its bounds.
    pub objects: Vec<Object>,
    /// How many there are of each, commonest first.
    pub census: Vec<CensusEntry>,
    pub(super) law: Law,
}

/// One still life, oscillator or spaceship among others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its cells, where they lie.
    pub cells: Pattern,
    /// Its own period.
    pub period: u64,
    /// How far it moves in that period.
    pub displacement: (i64, i64),
    /// Its canonical apgcode. A very large object has one without cells, such as `ov_p46`.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
}

/// One line of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// The object's apgcode.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

/// A periodic core and the ships that it sends out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gun {
    /// The period of the core.
    pub period: u64,
    /// One stream for each lane on which ships leave.
    pub streams: Vec<Stream>,
    /// The period of the population's growth, a multiple of the core's.
    pub population_period: u64,
    /// The cells gained in that period. It is a single number unless it depends on the phase in
    /// which the ships are counted.
    pub growth: RangeInclusive<u64>,
    /// The generation from which the closed forms hold.
    pub since: u64,
    pub(super) law: Law,
    /// For each ship of one period of the law, how many like it had left by `since`, and how much
    /// later the next one does.
    pub(super) departures: Vec<(u64, u64)>,
}

impl Gun {
    /// How many ships have left by a generation, from [`since`](Self::since) on. A ship has left
    /// once it is whole and touches no other cell.
    pub fn ships_emitted(&self, generation: &BigUint) -> Option<BigUint> {
        let (periods, phase) = self.law.locate(generation)?;
        let rest: u64 = self
            .departures
            .iter()
            .map(|&(before, next)| before + u64::from(phase as u64 >= next))
            .sum();
        Some(periods * self.departures.len() + rest)
    }
}

/// The ships that leave a gun on one lane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    /// The ship's apgcode.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// The ship's own period.
    pub period: u64,
    /// How far it moves in that period.
    pub displacement: (i64, i64),
    /// How many leave in each period of the gun.
    pub count: u64,
}

impl Stream {
    /// How fast the ships move.
    pub fn speed(&self) -> Speed {
        Speed { displacement: self.displacement, period: self.period }
    }
}

/// A velocity. It displays as Life users write it: `c/4 diagonal`, `2c/5 orthogonal`, `(23,5)c/79`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed {
    displacement: (i64, i64),
    period: u64,
}

impl Speed {
    /// The nearest point of the compass, with north at the top, or `None` if it does not move.
    /// Any motion along both axes counts as diagonal.
    pub fn direction(&self) -> Option<&'static str> {
        const COMPASS: [[&str; 3]; 3] = [
            ["north-west", "north", "north-east"],
            ["west", "", "east"],
            ["south-west", "south", "south-east"],
        ];
        let (dx, dy) = self.displacement;
        Some(COMPASS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize])
            .filter(|name| !name.is_empty())
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dx, dy) = (self.displacement.0.unsigned_abs(), self.displacement.1.unsigned_abs());
        let common = dx.gcd(&dy).gcd(&self.period);
        let (major, minor, period) =
            (dx.max(dy) / common, dx.min(dy) / common, self.period / common);
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        let cells = if major == 1 { String::new() } else { major.to_string() };
        f.pad(&match minor {
            _ if major == 0 => "0".into(),
            0 => format!("{cells}c{per} orthogonal"),
            _ if minor == major => format!("{cells}c{per} diagonal"),
            _ => format!("({major},{minor})c{per}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_read_as_life_users_write_them() {
        let written = |displacement, period| Speed { displacement, period }.to_string();
        assert_eq!(written((-1, 1), 4), "c/4 diagonal");
        assert_eq!(written((0, -2), 4), "c/2 orthogonal");
        assert_eq!(written((2, 0), 5), "2c/5 orthogonal");
        assert_eq!(written((1, 0), 1), "c orthogonal");
        assert_eq!(written((10, -46), 158), "(23,5)c/79");
    }
}
