//! The boxes that the summary of a run with history gives.

use anyhow::Result;
use lifeplane::analysis::Identity;
use lifeplane::{BigRect, BigUint, Layer, Universe};

use crate::stopping;

/// A gun is sought only among so many cells, and for no longer than the run or so many generations.
const MOST_CELLS: u32 = 20_000;
const LONGEST_SEARCH: u64 = 10_000;

pub struct Envelope {
    pub whole: Option<BigRect>,
    /// The part that is a gun, without its streams.
    pub gun: Option<BigRect>,
}

impl Envelope {
    /// There is none without history.
    pub fn of(result: &Universe, gun: Option<BigRect>) -> Result<Option<Self>> {
        let layer = result.has_history().then(|| result.layer(Layer::Envelope)).transpose()?;
        Ok(layer.map(|layer| Self { whole: layer.bounds(), gun }))
    }
}

/// The box of a gun that has history, if a short search proves it one.
pub fn of_gun(start: &Universe, end: &BigUint) -> Option<BigRect> {
    (start.has_history() && start.population() <= MOST_CELLS.into()).then_some(())?;
    let generations = end - end.min(&start.generation());
    let limit = generations.min(LONGEST_SEARCH.into()).try_into().ok()?;
    let identity = start.identify_with(limit, &mut stopping::control()).ok()?;
    identity.envelope().filter(|_| matches!(identity, Identity::Gun(_))).cloned()
}
