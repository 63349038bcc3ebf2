//! `--until-settled`: finding the generation to stop at, before the run starts.

use std::ops::ControlFlow;

use anyhow::{Result, bail};
use lifeplane::analysis::{DEFAULT_LIMIT, Identity};
use lifeplane::{BigUint, Stop, Universe};

use crate::progress::Progress;
use crate::stopping;
use crate::text::{counted, grouped};

/// What was proved of the pattern's future.
pub enum Fate {
    /// At this generation it has died, settled or begun to repeat.
    Settles(BigUint),
    Grows,
    /// Nothing, in so many generations.
    Undecided(u64),
}

impl Fate {
    /// Looks as far as the generation `end`. Without one, a pattern has to settle.
    pub fn of(start: &Universe, end: Option<&BigUint>) -> Result<ControlFlow<Stop, Self>> {
        let first = start.generation();
        let limit =
            end.map_or(DEFAULT_LIMIT, |end| (end - end.min(&first)).try_into().unwrap_or(u64::MAX));
        let progress = Progress::new(BigUint::ZERO, limit.into());
        let fate = match start.identify_with(limit, &mut progress.control())? {
            Identity::StillLife(_) | Identity::Oscillator(_) | Identity::Spaceship(_) => {
                Self::Settles(first)
            }
            Identity::Dies { lifespan, .. } => Self::Settles(first + lifespan),
            Identity::Settles(ash) => Self::Settles(first + ash.lifespan),
            Identity::Undecided { searched, .. } => match stopping::control().check() {
                Ok(()) => Self::Undecided(searched),
                Err(stop) => return Ok(ControlFlow::Break(stop)),
            },
            // Every other kind is a proof of growth.
            _ => Self::Grows,
        };
        match (&fate, end) {
            (Self::Grows, None) => bail!("{}; give -g N to run it anyway", fate.describe()),
            (Self::Undecided(_), None) => {
                bail!("{}; give -g N to look, and run, that far", fate.describe())
            }
            _ => Ok(ControlFlow::Continue(fate)),
        }
    }

    pub fn settles_at(&self) -> Option<&BigUint> {
        if let Self::Settles(generation) = self { Some(generation) } else { None }
    }

    pub fn is_settled(&self, universe: &Universe) -> bool {
        self.settles_at().is_some_and(|generation| *generation <= universe.generation())
    }

    pub fn key(&self) -> &'static str {
        match self {
            Self::Settles(_) => "settles",
            Self::Grows => "grows",
            Self::Undecided(_) => "undecided",
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Settles(at) => format!("the pattern settles at generation {}", grouped(at)),
            Self::Grows => "the pattern is proved to grow for ever, so it never settles".into(),
            Self::Undecided(0) => "the pattern was not proved to have settled".into(),
            Self::Undecided(searched) => format!(
                "the pattern was not proved to settle in {}",
                counted(*searched, "generation")
            ),
        }
    }
}
