//! Giving a resumed run's plot the samples from before its checkpoint.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeplane::{BigUint, Stop, Universe};

use super::foresight::foresee;
use super::plot::Graph;
use super::plot_file::SavedPlot;
use crate::stopping;
use crate::text::{self, brief};

/// How long samples that were not saved are worked out again. A checkpoint is there to spare more.
const REPLAY: Duration = Duration::from_secs(5);

/// Fills the plot of a run that began at `first` up to where `universe` is, or warns of what it lacks.
pub fn recall(
    plot: &mut Graph,
    saved: Option<SavedPlot>,
    ancestor: Option<&Universe>,
    first: &BigUint,
    universe: &Universe,
) {
    let now = &universe.generation();
    let reaches = |saved: &SavedPlot| {
        saved.thinned.last_generation().is_some_and(|last| saved.sampling.after(last) >= *now)
    };
    let saved = saved.filter(reaches);
    if let Some(SavedPlot { sampling, thinned, .. }) = &saved
        && *sampling == plot.sampling
        && thinned.is_logarithmic == plot.thinned.is_logarithmic
        && thinned.last_generation() <= Some(&plot.end)
    {
        plot.thinned = thinned.clone();
        return;
    }
    if first == now && saved.is_none() {
        return;
    }
    let ancestor = ancestor.filter(|_| first < now);
    if let Some(whole) = ancestor.and_then(|start| replayed(plot.clone(), start, universe)) {
        *plot = whole;
        return;
    }
    let lack = match saved {
        Some(saved) => {
            plot.adopt(&saved.thinned);
            "keeps the spacing of an earlier run's samples up to"
        }
        None => "has no earlier samples, and so starts at",
    };
    text::tell(format_args!("warning: the plot {lack} generation {}", brief(now)));
}

fn replayed(mut plot: Graph, start: &Universe, now: &Universe) -> Option<Graph> {
    if foresee(&mut plot, start, now).is_some() {
        return Some(plot);
    }
    let end = &now.generation();
    let control = &mut stopping::control_until(Some(Instant::now() + REPLAY));
    let mut universe = start.clone();
    loop {
        let (every, change) = plot.sampling.stage(&universe.generation());
        let until = change.filter(|change| change < end);
        let samples = universe.series(&every, until.as_ref().unwrap_or(end)).ok()?;
        let mut samples = samples.with_ancestor(start.clone());
        let stop = loop {
            match samples.next_with(control).ok()? {
                ControlFlow::Continue(sample) => plot.add(sample.generation, sample.population),
                ControlFlow::Break(stop) => break stop,
            }
        };
        let is_finished = |stop| stop == Stop::Finished;
        if !is_finished(stop) || (until.is_some() && !is_finished(samples.catch_up(control).ok()?))
        {
            return None;
        }
        if until.is_none() {
            return Some(plot);
        }
    }
}
