//! The boxes that the summary of a run with history gives.

use anyhow::Result;
use lifeplane::analysis::Identity;
use lifeplane::{BigRect, BigUint, Layer, Universe};

use crate::stopping;

/// A gun is sought for no longer than the run, than so many generations, or than so many of its cells'.
const LONGEST_SEARCH: u64 = 10_000;
const MOST_WORK: u64 = 10_000_000;

pub struct Envelope {
    pub whole: Option<BigRect>,
    /// The part that is a gun, without its streams.
    pub gun: Option<BigRect>,
}

impl Envelope {
    /// There is none without history.
    pub fn of(result: &Universe, search: Option<GunSearch>) -> Result<Option<Self>> {
        let layer = result.has_history().then(|| result.layer(Layer::Envelope)).transpose()?;
        Ok(layer.map(|layer| Self { whole: layer.bounds(), gun: search.and_then(GunSearch::run) }))
    }
}

/// A short search from the start of a run, which is made once that has ended.
pub struct GunSearch {
    start: Universe,
    limit: u64,
}

impl GunSearch {
    /// There is none without history, or if the cells are too many to be looked at for long.
    pub fn new(start: &Universe, end: &BigUint) -> Option<Self> {
        let population = start.has_history().then(|| start.population())?;
        let affordable = (MOST_WORK / (population + 1u8)).min(LONGEST_SEARCH.into());
        let affordable = Some(affordable).filter(|it| *it >= (LONGEST_SEARCH / 10).into())?;
        let limit = affordable.min(end - end.min(&start.generation())).try_into().ok()?;
        Some(Self { start: start.clone(), limit })
    }

    fn run(self) -> Option<BigRect> {
        let identity = self.start.identify_with(self.limit, &mut stopping::control()).ok()?;
        identity.envelope().filter(|_| matches!(identity, Identity::Gun(_))).cloned()
    }
}
