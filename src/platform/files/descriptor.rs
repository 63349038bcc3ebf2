//! Descriptors that are named by a path, such as `/dev/stdout` or `/dev/fd/3`.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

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

/// A copy of a standard stream, which shares its position with whoever writes before and after.
/// Any other descriptor of this process is for the caller to open anew.
pub(super) fn copy_for_writing(entry: &Path, number: i32) -> io::Result<Option<File>> {
    // The entry's own permissions are the mode that the descriptor was opened in.
    if fs::symlink_metadata(entry)?.mode() & 0o200 == 0 {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not open for writing"));
    }
    let copy = match number {
        1 => io::stdout().as_fd().try_clone_to_owned(),
        2 => io::stderr().as_fd().try_clone_to_owned(),
        _ => return Ok(None),
    };
    copy.map(|copy| Some(copy.into()))
}
