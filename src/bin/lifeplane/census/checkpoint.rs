//! When a search saves its checkpoint, and whether it may resume from one.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use lifeplane::soup::Census;

use super::args::Args;
use crate::failure::wrong_usage;
use crate::lock::Lock;
use crate::target::{Target, is_standard_stream};

pub struct CensusCheckpoint {
    target: Target,
    _lock: Option<Lock>,
    interval: Duration,
    last_saved: Instant,
    /// A census only grows, so this tells whether the file is up to date.
    saved_soups: Option<u64>,
}

impl CensusCheckpoint {
    /// Takes the file for this search, and gives the census that it holds.
    pub fn claim(
        path: &Path,
        output: Option<&Target>,
        args: &Args,
    ) -> Result<(Self, Option<Census>)> {
        if is_standard_stream(path) {
            return Err(wrong_usage("--checkpoint needs a file"));
        }
        let (target, name) = (Target::replaced(path)?, path.display());
        if output.is_some_and(|output| output.overwrites(target.id())) {
            return Err(wrong_usage(&format!("{name} is named for two different outputs")));
        }
        let lock = target.file().map(Lock::on).transpose();
        let lock = lock.with_context(|| format!("cannot use the checkpoint {name}"))?;
        let exists = target.file().is_some_and(Path::exists);
        if exists && !args.resume {
            bail!(
                "the checkpoint {name} already exists; add --resume to go on from it, or remove it"
            );
        }
        let saved = exists.then(|| Census::open(path)).transpose().context("cannot resume")?;
        let checkpoint = Self {
            target,
            _lock: lock,
            interval: args.checkpoint_every,
            last_saved: Instant::now(),
            saved_soups: saved.as_ref().map(Census::soups),
        };
        Ok((checkpoint, saved))
    }

    pub fn path(&self) -> &Path {
        &self.target.name
    }

    /// Adds what was saved to `census`, if it is a part of the same search.
    pub fn resume(&self, census: &mut Census, saved: &Census, wanted: &Range<u64>) -> Result<()> {
        let refusal = || format!("cannot resume from {}", self.path().display());
        census.merge(saved).with_context(refusal)?;
        if let Some(range) =
            saved.ranges().find(|it| it.start < wanted.start || it.end > wanted.end)
        {
            let (first, last) = (range.start, range.end - 1);
            bail!("{}: its soups {first} to {last} go beyond --first and --soups", refusal());
        }
        Ok(())
    }

    pub fn save_if_due(&mut self, census: &Census) -> Result<()> {
        if self.last_saved.elapsed() >= self.interval { self.save(census) } else { Ok(()) }
    }

    pub fn save(&mut self, census: &Census) -> Result<()> {
        if self.saved_soups != Some(census.soups()) {
            census.save(self.path()).context("the checkpoint is not saved")?;
            self.saved_soups = Some(census.soups());
        }
        self.last_saved = Instant::now();
        Ok(())
    }
}
