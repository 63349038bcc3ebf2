//! The run itself: advancing, sampling, and saving at intervals.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use lifeplane::analysis::Series;
use lifeplane::{BigUint, Control, Stop, Universe};

use super::checkpoint::Checkpoint;
use super::plot::Graph;
use super::plot_file::PlotFile;
use super::sampling::Sampling;
use super::series::SeriesFile;
use crate::progress::Progress;
use crate::stopping;

/// How long a universe may take to catch up with a closed form before it is saved as it is.
const CATCH_UP: Duration = Duration::from_millis(100);

pub struct Job<'a> {
    pub target: BigUint,
    pub sampling: Sampling,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub series: Option<SeriesFile>,
    pub plot: Option<Graph>,
    pub plot_file: Option<PlotFile>,
    /// The pattern that the run began with, if its series may start later.
    pub ancestor: Option<Universe>,
}

impl Job<'_> {
    pub fn run(&mut self, universe: &mut Universe, progress: &Progress) -> Result<Stop> {
        let is_sampled =
            self.series.is_some() || self.plot.as_ref().is_some_and(|it| !it.is_complete());
        loop {
            let (every, change) = self.sampling.stage(&universe.generation());
            let every = if is_sampled { every } else { BigUint::ZERO };
            let until = change.filter(|change| is_sampled && *change < self.target);
            let mut samples = universe.series(&every, until.as_ref().unwrap_or(&self.target))?;
            let ancestor =
                if until.is_some() { self.ancestor.clone() } else { self.ancestor.take() };
            if let Some(ancestor) = ancestor {
                samples = samples.with_ancestor(ancestor);
            }
            let stop = self.run_stage(samples, progress)?;
            if stop != Stop::Finished || until.is_none() {
                return Ok(stop);
            }
        }
    }

    fn run_stage(&mut self, mut samples: Series<'_>, progress: &Progress) -> Result<Stop> {
        loop {
            let due = self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.due);
            let mut control = progress.watch(stopping::control_until(due));
            let outcome = self.run_until_stopped(&mut samples, &mut control, progress);
            let caught_up =
                samples.catch_up(&mut Control::new().deadline(Instant::now() + CATCH_UP));
            let stop = outcome?;
            let _as_far_as_it_gets = caught_up?;
            if stop != Stop::Deadline {
                return Ok(stop);
            }
            if let Err(stop) = stopping::control().check() {
                return Ok(stop);
            }
            progress.show(samples.universe());
            self.save(samples.universe())?;
        }
    }

    fn run_until_stopped(
        &mut self,
        samples: &mut Series<'_>,
        control: &mut Control<'_>,
        progress: &Progress,
    ) -> Result<Stop> {
        loop {
            let sample = match samples.next_with(control)? {
                ControlFlow::Continue(sample) => sample,
                ControlFlow::Break(Stop::Finished) => return Ok(samples.catch_up(control)?),
                ControlFlow::Break(stop) => return Ok(stop),
            };
            progress.show_at(&sample.generation, &sample.population, samples.universe());
            if let Some(series) = &mut self.series {
                series.write(&sample)?;
            }
            if let Some(plot) = &mut self.plot {
                plot.add(sample.generation, sample.population);
            }
        }
    }

    /// A series file goes first, since a checkpoint that is ahead of it could not be resumed. Rows
    /// that a pipe did not take are gone anyway, and are no reason to lose the cells too.
    pub fn save(&mut self, universe: &Universe) -> Result<()> {
        let is_durable = self.checkpoint.is_some();
        let flushed = self.series.iter_mut().try_for_each(|series| series.flush(is_durable));
        // Points that are ahead of the checkpoint do no harm, so they too go first.
        let mut plots = self.plot_file.iter().zip(&self.plot);
        let kept = plots.try_for_each(|(file, plot)| file.save(plot));
        if flushed.is_ok() || !self.series.as_ref().is_some_and(SeriesFile::is_file) {
            self.checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save(universe))?;
        }
        flushed.and(kept)
    }
}
