//! When a run saves its checkpoint, and whether it may resume from one.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use lifeplane::{BigUint, Control, Origin, Universe};

use super::args::Args;
use crate::failure::wrong_usage;
use crate::lock::Lock;
use crate::output::PatternOutput;
use crate::stopping;

pub struct Checkpoint<'a> {
    output: &'a PatternOutput,
    _lock: Option<Lock>,
    interval: Duration,
    pub due: Option<Instant>,
    pub is_resumed: bool,
    saved_generation: Option<BigUint>,
}

impl<'a> Checkpoint<'a> {
    /// The checkpoint, and the universe to run: `start`, or the one that was saved.
    pub fn prepare(
        output: &'a PatternOutput,
        mut start: Universe,
        args: &Args,
    ) -> Result<(Self, Universe)> {
        let (path, file) = (&output.target.name, output.target.file());
        let lock = file.map(Lock::on).transpose();
        let lock = lock.with_context(|| format!("cannot use the checkpoint {}", path.display()))?;
        let is_resumed = file.is_some_and(Path::exists);
        let universe = if is_resumed && output.target.overwrites(args.input.file()) {
            if !start.has_origin() {
                bail!(
                    "{} is the pattern and not a checkpoint, so it will not be overwritten",
                    path.display()
                );
            }
            if args.to.is_none() {
                return Err(wrong_usage(
                    "the pattern is its own checkpoint, so give the last generation with --to",
                ));
            }
            start
        } else {
            let origin = start.mark_origin()?;
            if is_resumed {
                // The two need not fit in memory together.
                drop(start);
                resume(path, &origin, args)?
            } else {
                start
            }
        };
        let interval = args.checkpoint_every.max(Duration::from_millis(1));
        let saved_generation = is_resumed.then(|| universe.generation());
        Ok((
            Self {
                output,
                _lock: lock,
                interval,
                due: Instant::now().checked_add(interval),
                is_resumed,
                saved_generation,
            },
            universe,
        ))
    }

    pub fn save(&mut self, universe: &Universe) -> Result<()> {
        if self.saved_generation != Some(universe.generation()) {
            // This is the one write that a stop must not cut short.
            self.output.write(universe, &Control::new()).context("the checkpoint is not saved")?;
            self.saved_generation = Some(universe.generation());
        }
        self.due = Instant::now().checked_add(self.interval);
        Ok(())
    }

    /// Its path, if it holds the universe as that now is.
    pub fn holding(&self, universe: &Universe) -> Option<&'a Path> {
        (self.saved_generation == Some(universe.generation())).then_some(&self.output.target.name)
    }
}

fn resume(path: &Path, origin: &Origin, args: &Args) -> Result<Universe> {
    if !args.resume {
        let name = path.display();
        bail!("the checkpoint {name} already exists; add --resume to go on from it, or remove it");
    }
    origin
        .resume_controlled(path, args.input.resources(args.engine), &stopping::control())
        .context("cannot resume")
}
