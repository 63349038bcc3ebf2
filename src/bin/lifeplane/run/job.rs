//! The run itself: advancing, sampling, and saving at intervals.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use lifeplane::analysis::Series;
use lifeplane::{BigUint, Control, Stop, Universe};

use super::checkpoint::Checkpoint;
use super::plot::Plot;
use super::series::SeriesFile;
use crate::progress::Progress;

/// How long a universe may take to catch up with a closed form before it is saved as it is.
const CATCH_UP: Duration = Duration::from_millis(100);

pub struct Job<'a> {
    pub target: &'a BigUint,
    pub time_limit: Option<Instant>,
    pub cancel: &'a AtomicBool,
    pub checkpoint: Option<Checkpoint>,
    pub series: Option<SeriesFile>,
    pub plot: Option<Plot>,
}

impl Job<'_> {
    pub fn run(
        &mut self,
        universe: &mut Universe,
        every: &BigUint,
        progress: &Progress,
    ) -> Result<Stop> {
        let is_sampled = self.series.is_some() || self.plot.is_some();
        let mut samples =
            universe.series(if is_sampled { every } else { &BigUint::ZERO }, self.target)?;
        loop {
            let mut control = progress.control().cancel_flag(self.cancel);
            if let Some(deadline) = self
                .time_limit
                .into_iter()
                .chain(self.checkpoint.as_ref().and_then(|c| c.due))
                .min()
            {
                control = control.deadline(deadline);
            }
            let stop = self.run_until_stopped(&mut samples, &mut control, progress)?;
            let _as_far_as_it_gets =
                samples.catch_up(&mut Control::new().deadline(Instant::now() + CATCH_UP))?;
            if stop != Stop::Deadline
                || self.time_limit.is_some_and(|limit| Instant::now() >= limit)
            {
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

    /// The series goes first, so that it is never behind the checkpoint.
    pub fn save(&mut self, universe: &Universe) -> Result<()> {
        if let Some(series) = &mut self.series {
            series.flush(self.checkpoint.is_some())?;
        }
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(universe))
    }
}
