//! The answers for patterns that grow linearly.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::census::CensusEntry;
use super::law::Law;
use super::speed::Speed;
use crate::geometry::Zone;
use crate::pattern::Pattern;
use crate::universe::Control;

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
    /// The box round its envelope, in the frame of the proof.
    pub(crate) envelope: Option<Zone>,
    pub(crate) law: Law,
}

impl Gun {
    /// How many ships have left on its streams by a generation, whatever became of them. A ship
    /// has left once it is whole and touches no other cell.
    ///
    /// The first call runs the pattern up to [`since`](Self::since). There is no answer if that
    /// fails, or if it could not be exact: a stream has a gap where no ship was seen to leave, or
    /// the generation is before `since`, and some ship left out of turn.
    pub fn ships_emitted(&self, generation: &BigUint) -> Option<BigUint> {
        self.law.ships_at(generation, &mut Control::new()).ok()?
    }
}

/// A periodic engine that moves, and what it leaves behind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puffer {
    /// The period of the engine.
    pub period: u64,
    /// How far it moves in one period, rightwards and downwards.
    pub displacement: (i64, i64),
    /// One stream for each line along which ships leave, as seen from the engine.
    pub streams: Vec<Stream>,
    /// The still lifes and oscillators that it leaves in one period, commonest first.
    pub debris: Vec<CensusEntry>,
    /// The period of the population's growth, a multiple of the engine's.
    pub population_period: u64,
    /// The cells gained in that period, which may depend on the phase.
    pub growth: RangeInclusive<u64>,
    /// The generation from which the closed forms hold.
    pub since: u64,
    pub(crate) law: Law,
}

impl Puffer {
    /// How fast it moves.
    pub fn speed(&self) -> Speed {
        Speed::new(self.displacement, self.period)
    }

    /// As [`Gun::ships_emitted`], or `None` if it has no streams.
    pub fn ships_emitted(&self, generation: &BigUint) -> Option<BigUint> {
        self.law.ships_at(generation, &mut Control::new()).ok()?
    }
}

/// Linear growth with several engines, or with a wick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The common period of the engines.
    pub period: u64,
    /// The parts that make or absorb objects, or stretch a wick.
    pub engines: Vec<Core>,
    /// The period of the population's growth, a multiple of the engines'.
    pub population_period: u64,
    /// The cells gained in that period, which may depend on the phase.
    pub growth: RangeInclusive<u64>,
    /// The generation from which the closed forms hold.
    pub since: u64,
    pub(crate) law: Law,
}

/// One engine of a growing pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Core {
    /// Its own period.
    pub period: u64,
    /// How far it moves in that period.
    pub displacement: (i64, i64),
}

impl Core {
    /// How fast it moves.
    pub fn speed(&self) -> Speed {
        Speed::new(self.displacement, self.period)
    }
}

/// The ships that leave a gun, or a moving engine, on one lane.
///
/// Far from the origin, its cells are placed as
/// [`Settled::objects`](super::identity::Settled::objects) are.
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
    /// The generations from each ship to the next, if they are evenly spaced. It is less than the
    /// period of a pseudo-period gun.
    pub spacing: Option<u64>,
    /// Once the gun is running, a ship leaves at each generation that is this many after a multiple
    /// of the gun's period.
    pub phase: u64,
    /// That ship's cells then. A moving engine adds its displacement for each of those periods.
    pub ship: Pattern,
    /// `dy·x - dx·y` for the top left corner of those cells, where `(dx, dy)` is the direction of
    /// travel in its lowest terms. It is `x - y` for a ship that heads south-east.
    pub lane: i128,
}

impl Stream {
    /// How fast the ships move.
    pub fn speed(&self) -> Speed {
        Speed::new(self.displacement, self.period)
    }
}
