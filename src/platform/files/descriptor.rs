//! Descriptors that are named by a path, such as `/dev/stdout` or `/dev/fd/3`.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{OFlags, fcntl_getfl};

/// Whether a real folder lists the descriptors of some process.
pub(super) fn are_listed_in(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// The number of an entry in such a folder, if the process is this one.
pub(super) fn own_number(entry: &Path) -> Option<i32> {
    let is_own = entry.starts_with("/dev/fd")
        || fs::canonicalize("/proc/self").is_ok_and(|own| entry.starts_with(own));
    entry.file_name()?.to_str()?.parse().ok().filter(|_| is_own)
}

/// A copy of one of this process's descriptors, if the system gives one. Unlike a file that is
/// opened anew, a copy shares its position with whoever writes before and after.
pub(super) fn copy_for_writing(entry: &Path, number: i32) -> io::Result<Option<File>> {
    let copy = match number {
        0 => Some(io::stdin().as_fd().try_clone_to_owned()?),
        1 => Some(io::stdout().as_fd().try_clone_to_owned()?),
        2 => Some(io::stderr().as_fd().try_clone_to_owned()?),
        _ => copy_by_number(number),
    };
    let is_writable = match &copy {
        Some(copy) => fcntl_getfl(copy)?.intersects(OFlags::WRONLY | OFlags::RDWR),
        // The entry's own permissions are the mode that the descriptor was opened in.
        None => fs::symlink_metadata(entry)?.mode() & 0o200 != 0,
    };
    if !is_writable {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not open for writing"));
    }
    Ok(copy.map(File::from))
}

#[cfg(target_os = "linux")]
fn copy_by_number(number: i32) -> Option<OwnedFd> {
    use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};

    let process = pidfd_open(getpid(), PidfdFlags::empty()).ok()?;
    pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok()
}

/// On these systems, opening the entry makes the copy.
#[cfg(not(target_os = "linux"))]
fn copy_by_number(_number: i32) -> Option<OwnedFd> {
    None
}
