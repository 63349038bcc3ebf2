//! Long runs that outlive any interruption.
//!
//! A [`Run`] advances a universe, and on the way writes a checkpoint, a series and a plot. Make the
//! same run again after a time limit, an error or `kill -9`, and it ends with the cells, rows and
//! plot of an unbroken one. `lifeplane run` and Python's `Universe.run` are this module, so each
//! resumes the others' files.
//!
//! ```
//! use lifeplane::run::{Run, RunOptions};
//! use lifeplane::{Checkpoint, Control, Options, Stop, Universe};
//!
//! let (folder, control) = (tempfile::tempdir()?, Control::new());
//! let gun = Universe::load("gosper-gun", Options::new(), &control)?;
//! for end in [3_000_000u32, 6_000_000] {
//!     let options = RunOptions::to(end)
//!         .checkpoint(Checkpoint::new(folder.path().join("gun.mc")).resume(true))
//!         .series(folder.path().join("gun.csv"))
//!         .every(3_000_000u32);
//!     assert_eq!(Run::new(gun.clone(), options, &control)?.finish()?, Stop::Finished);
//! }
//! let rows = std::fs::read_to_string(folder.path().join("gun.csv"))?;
//! assert_eq!(rows, "generation,population\n0,36\n3000000,500036\n6000000,1000036\n");
//! # Ok::<(), lifeplane::Error>(())
//! ```

mod options;
mod plot;
mod records;
mod series;

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

pub use self::options::RunOptions;
pub use self::plot::LogAxes;
use self::records::Records;
use crate::analysis::Sample;
use crate::error::{Result, Stop};
use crate::format::Warning;
use crate::platform::{self, Brake};
use crate::universe::{Control, Universe};

/// How long a universe may take to catch up with a closed form before it is saved as it is.
const CATCH_UP: Duration = Duration::from_millis(100);

type Watcher<'a> = Box<dyn FnMut(&Sample, &Universe) + 'a>;

/// A universe on its way to a generation, with the files that it has taken.
pub struct Run<'a> {
    universe: Universe,
    records: Records<'a>,
    watcher: Option<Watcher<'a>>,
}

impl<'a> Run<'a> {
    /// Checks and locks the files, and takes `start` or the checkpoint that it resumes.
    ///
    /// The deadline and the cancel flag of `control` stop both this and [`finish`](Self::finish).
    /// Progress goes to [`watch`](Self::watch), and not to the callback of `control`.
    ///
    /// # Errors
    ///
    /// Those of [`Origin::resume`](crate::Origin::resume) and [`Universe::series`], or one that says
    /// which file is in the way. No file has lost anything then.
    pub fn new(start: Universe, options: RunOptions, control: &Control<'a>) -> Result<Self> {
        let (records, universe) = Records::open(start, options, control.brake)?;
        Ok(Self { universe, records, watcher: None })
    }

    /// Shows `watcher` how far the run has got, about ten times a second. The universe lags behind
    /// that while the samples come from a closed form.
    #[must_use]
    pub fn watch(self, watcher: impl FnMut(&Sample, &Universe) + 'a) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    /// Runs to the end, unless it is stopped. However that goes, the checkpoint is saved.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`], or [`Error::Io`](crate::Error::Io).
    pub fn finish(&mut self) -> Result<Stop> {
        self.universe.plan_to_reach(&self.records.end);
        let outcome = self.advance();
        self.universe.plan_to_reach(&self.universe.generation());
        let saving = self.records.save(&self.universe);
        // Of two errors, the one that cost the checkpoint matters more.
        let stop = if self.is_saved() {
            outcome.and_then(|it| saving.map(|()| it))
        } else {
            saving.and(outcome)
        }?;
        #[cfg(feature = "render")]
        if let Some(plot) = self.records.plot.as_ref().filter(|_| stop == Stop::Finished) {
            plot.draw(self.universe.metadata().name.as_deref(), self.records.brake)?;
        }
        Ok(stop)
    }

    fn advance(&mut self) -> Result<Stop> {
        let Self { universe, records, watcher } = self;
        let (brake, latest) = (records.brake, RefCell::new(None::<Sample>));
        let mut samples = universe.series_by(records.sampling.clone(), &records.end)?;
        if let Some(ancestor) = records.ancestor.take() {
            samples = samples.with_ancestor(ancestor);
        }
        let is_watched = watcher.is_some();
        let mut control = match watcher {
            Some(watcher) => Control::new().progress(|universe| match &*latest.borrow() {
                Some(sample) if sample.generation >= universe.generation() => {
                    watcher(sample, universe)
                }
                _ => watcher(&Sample::of(universe), universe),
            }),
            None => Control::new(),
        };
        loop {
            let due = records.checkpoint.as_ref().and_then(|checkpoint| checkpoint.due);
            control.brake = due.map_or(brake, |due| brake.until(due));
            let outcome = (|| {
                while records.is_sampled() {
                    match samples.next_with(&mut control)? {
                        ControlFlow::Continue(sample) => {
                            records.add(&sample)?;
                            if is_watched {
                                latest.replace(Some(sample));
                            }
                        }
                        ControlFlow::Break(Stop::Finished) => {
                            return samples.catch_up(&mut control);
                        }
                        ControlFlow::Break(stop) => return Ok(stop),
                    }
                }
                samples.run_unsampled(&mut control)
            })();
            let caught_up =
                samples.catch_up(&mut Brake::NONE.until(platform::now() + CATCH_UP).into());
            match (outcome?, caught_up?, brake.check()) {
                (Stop::Deadline, _, Ok(())) => records.save(samples.universe())?,
                (Stop::Deadline, _, Err(stop)) | (stop, ..) => return Ok(stop),
            }
        }
    }

    /// The universe, which at first is at the generation that the run goes on from.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Whether the checkpoint holds the universe as it now is.
    pub fn is_saved(&self) -> bool {
        let saved = self.records.checkpoint.as_ref().and_then(|it| it.saved.as_ref());
        saved == Some(&self.universe.generation())
    }

    /// What its files will lack.
    pub fn warnings(&self) -> &[Warning] {
        &self.records.warnings
    }

    /// Lets go of the files, and gives the universe as a plain pattern.
    pub fn into_universe(mut self) -> Universe {
        self.universe.forget_origin();
        self.universe
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("universe", &self.universe).finish_non_exhaustive()
    }
}
