//! Filling a plot with a logarithmic axis of generations from a closed form.
//!
//! A series has one interval, so such a plot needs a new one for each doubling, and each would
//! seek its own proof.

use std::time::{Duration, Instant};

use lifeplane::analysis::DEFAULT_LIMIT;
use lifeplane::{Engine, Stop, Universe};

use super::plot::Graph;
use super::sampling::Sampling;
use crate::stopping;

const PATIENCE: Duration = Duration::from_secs(2);

/// Adds all the samples that a plot lacks, or as many as it can, if `start` is soon identified, and
/// seen to become `now`.
pub fn foresee(plot: &mut Graph, start: &Universe, now: &Universe) -> Option<()> {
    if !matches!(plot.sampling, Sampling::Bits(_)) || start.engine() == Engine::Sparse {
        return None;
    }
    let control = &mut stopping::control_until(Some(Instant::now() + PATIENCE));
    let identity = start.identify_with(DEFAULT_LIMIT, control).ok()?;
    let mut descendant = start.clone();
    if descendant.run_to(&now.generation(), control).ok()? != Stop::Finished || descendant != *now {
        return None;
    }
    let first = start.generation();
    let mut generation = plot.thinned.last_generation().unwrap_or(&first).max(&first).clone();
    while !plot.is_complete() {
        stopping::control().check().ok()?;
        plot.add(generation.clone(), identity.population_at(&(&generation - &first))?);
        if generation >= plot.end {
            break;
        }
        generation = plot.sampling.after(&generation).min(plot.end.clone());
    }
    Some(())
}
