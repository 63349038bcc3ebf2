//! When long work is saved, and whether it may go on from what was saved before.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::lock::Lock;
use super::target::Target;
use crate::error::{Error, Result};
use crate::platform::stop::{Brake, now};

/// The file in which a [run](crate::run) or a [search](crate::soup::CensusSearch) is saved: now and
/// then, and however it ends.
///
/// The file is replaced whole, so a kill or a full disk leaves the last good one. It is locked
/// against a second run for as long as the first lives.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
    resumes: bool,
}

impl Checkpoint {
    /// Saves to this file once a minute. If it exists already, that is an error.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: Duration::from_secs(60), resumes: false }
    }

    /// Sets the time between saves.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval: interval.max(Duration::from_millis(1)), ..self }
    }

    /// Goes on from the file if it exists, and otherwise starts afresh.
    pub fn resume(self, resumes: bool) -> Self {
        Self { resumes, ..self }
    }
}

/// A checkpoint that has been taken for some work.
#[derive(Debug)]
pub(crate) struct CheckpointFile {
    pub(crate) target: Target,
    _lock: Option<Lock>,
    interval: Duration,
    pub(crate) due: Option<Instant>,
    pub(crate) is_resumed: bool,
    /// How far the work in the file has got, in generations or soups.
    pub(crate) saved: Option<BigUint>,
}

impl CheckpointFile {
    pub(crate) fn claim(Checkpoint { path, interval, resumes }: Checkpoint) -> Result<Self> {
        let target = Target::replaced(&path)?;
        let lock = target.file().map(|file| Lock::on(file, &path).map_err(|it| it.in_file(&path)));
        let (_lock, is_resumed) = (lock.transpose()?, target.file().is_some_and(Path::exists));
        if is_resumed && !resumes {
            return Err(Error::CheckpointExists(path));
        }
        target.remove_drafts();
        let due = now().checked_add(interval);
        Ok(Self { target, _lock, interval, due, is_resumed, saved: None })
    }

    /// Has `fill` write work that has got so far, unless the file has it already.
    pub(crate) fn save(
        &mut self,
        progress: BigUint,
        brake: Brake<'_>,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if self.saved.as_ref() != Some(&progress) {
            self.target.write(brake, fill)?;
            self.saved = Some(progress);
        }
        self.due = now().checked_add(self.interval);
        Ok(())
    }
}
