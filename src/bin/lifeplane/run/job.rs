//! The run itself: advancing, sampling, and saving at intervals.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use lifeplane::analysis::Series;
use lifeplane::{BigUint, Control, Stop, Universe};

use super::checkpoint::Checkpoint;
use super::plot::Plot;
use super::series::SeriesFile;
use crate::progress::Progress;
use crate::stopping;

/// How long a universe may take to catch up with a closed form before it is saved as it is.
const CATCH_UP: Duration = Duration::from_millis(100);

pub struct Job<'a> {
    pub target: BigUint,
    pub every: BigUint,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub series: Option<SeriesFile>,
    pub plot: Option<Plot>,
    /// The pattern that a resumed run began with.
    pub ancestor: Option<Universe>,
}

impl Job<'_> {
    pub fn run(&mut self, universe: &mut Universe, progress: &Progress) -> Result<Stop> {
        let is_sampled = self.series.is_some() || self.plot.is_some();
        let every = if is_sampled { &self.every } else { &BigUint::ZERO };
        let mut samples = universe.series(every, &self.target)?;
        if let Some(ancestor) = self.ancestor.take() {
            samples = samples.with_ancestor(ancestor);
        }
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
        if flushed.is_ok() || !self.series.as_ref().is_some_and(SeriesFile::is_file) {
            self.checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save(universe))?;
        }
        flushed
    }
}
