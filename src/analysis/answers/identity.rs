//! The answers that identifying a pattern can give.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::census::{CensusEntry, Object, census};
use super::law::Law;
use super::linear::{Growth, Gun, Puffer};
use super::speed::Speed;
use super::undecided::{Observed, Reason};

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
        #[doc(hidden)]
        law: Law,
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
        /// What ended the search.
        reason: Reason,
        /// What the population seemed to do, which is not proved.
        observed: Observed,
    },
    /// It becomes one periodic engine that moves, and leaves debris and perhaps ships.
    Puffer(Puffer),
    /// It becomes one periodic engine that moves, and leaves only ships.
    Rake(Puffer),
    /// It grows linearly in some other way.
    Grows(Growth),
}

impl Identity {
    /// The closed form of the population, if one was proved.
    pub(crate) fn law(&self) -> Option<&Law> {
        match self {
            Self::StillLife(it) | Self::Oscillator(it) | Self::Spaceship(it) => Some(&it.law),
            Self::Dies { law, .. } | Self::Settles(Settled { law, .. }) => Some(law),
            Self::Gun(Gun { law, .. }) | Self::Grows(Growth { law, .. }) => Some(law),
            Self::Puffer(it) | Self::Rake(it) => Some(&it.law),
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
    pub(crate) law: Law,
}

impl Cycle {
    /// How fast it moves.
    pub fn speed(&self) -> Speed {
        Speed::new(self.displacement, self.period)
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
    /// If the pattern began more than 2^59 cells from the origin, and is no wider or higher than
    /// that, they are placed from the top left corner of its bounds. An object that reaches beyond
    /// `i64` is given without its cells.
    pub objects: Vec<Object>,
    /// Where their cell `(0, 0)` truly is: that corner, or else the origin.
    pub corner: (BigInt, BigInt),
    /// The same as they lay for the proof, if that differs.
    pub(crate) framed_objects: Option<Vec<Object>>,
    /// How many there are of each, commonest first.
    pub census: Vec<CensusEntry>,
    pub(crate) law: Law,
}

impl Settled {
    /// The populations are those of one period, from the lifespan on.
    pub(crate) fn new(lifespan: u64, objects: Vec<Object>, populations: &[u64]) -> Self {
        let (census, law) = (census(&objects), Law::periodic(lifespan, populations));
        let (population, corner) = (populations[0], Default::default());
        Self { lifespan, population, objects, corner, framed_objects: None, census, law }
    }
}
