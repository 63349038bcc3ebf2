//! Keeping two runs off the same files. The system ends these locks with the process, however
//! that dies.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process;

use same_file::Handle;

use super::atomic::short_name;
use crate::error::{Error, Result};

/// Takes an open file for this run. Where a file system has no locks, the run goes on without.
pub(super) fn claim(file: &File, name: &Path) -> Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::InUse(name.into())),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// The claim on a file that keeps being replaced, held by way of an empty one beside it.
#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    _held: Handle,
    /// The child of a `fork` only closes its copy.
    owner: u32,
}

impl Lock {
    /// `file` must be the real path of `name`, so that all its names come to the same lock.
    pub(super) fn on(file: &Path, name: &Path) -> Result<Self> {
        const LONGEST_KEPT: usize = 200;
        let own = file.file_name().filter(|own| own.len() <= LONGEST_KEPT);
        let own = own.map_or_else(|| short_name(file).into(), OsString::from);
        let path =
            file.with_file_name(OsString::from_iter([".".into(), own, ".lifeplane-lock".into()]));
        loop {
            // Windows cannot lock a file that is open only for appending.
            let created = File::options().write(true).create(true).truncate(false).open(&path);
            // One that another user's run left behind can still be locked.
            let held = created.or_else(|cause| File::open(&path).map_err(|_| cause))?;
            claim(&held, name)?;
            // Otherwise its last holder has just removed it, and the lock is on nothing.
            let held = Handle::from_file(held)?;
            if Handle::from_path(&path).is_ok_and(|there| there == held) {
                return Ok(Self { path, _held: held, owner: process::id() });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays does no harm.
        let _ = (self.owner == process::id()).then(|| fs::remove_file(&self.path));
    }
}
