//! Keeping two runs off the same files. The system ends these locks with the process, however
//! that dies.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Takes an open file for this run. Where a file system has no locks, the run goes on without.
pub fn claim(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another run is using it")),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// The claim on a file that keeps being replaced, held by way of an empty one beside it.
pub struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    /// `file` must be a real path, so that all the names of a file come to the same lock.
    pub fn on(file: &Path) -> io::Result<Self> {
        let path = file.with_file_name(lock_name(file));
        loop {
            let created = File::options().append(true).create(true).open(&path);
            // One that another user's run left behind can still be locked.
            let held = created.or_else(|cause| File::open(&path).map_err(|_| cause))?;
            claim(&held)?;
            // Otherwise its last holder has just removed it, and the lock is on nothing.
            if is_at(&held, &path)? {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

fn lock_name(file: &Path) -> OsString {
    const LONGEST_KEPT: usize = 200;
    let (name, mut lock) = (file.file_name().unwrap_or_default(), OsString::from("."));
    if name.len() <= LONGEST_KEPT {
        lock.push(name);
    } else {
        let mut checksum = flate2::Crc::new();
        checksum.update(name.as_encoded_bytes());
        lock.push(format!("lifeplane-{:08x}", checksum.sum()));
    }
    lock.push(".lifeplane-lock");
    lock
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let number = file.metadata()?.ino();
    Ok(fs::metadata(path).is_ok_and(|there| there.ino() == number))
}

#[cfg(not(unix))]
fn is_at(_file: &File, path: &Path) -> io::Result<bool> {
    Ok(path.exists())
}
