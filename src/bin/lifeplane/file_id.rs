//! Telling whether two names are one file.

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::destination::Destination;

/// A regular file, whatever links or descriptors lead to it.
#[derive(PartialEq, Eq)]
pub enum FileId {
    #[cfg(unix)]
    Inode { device: u64, number: u64 },
    /// Where it is, or will be once it is made.
    Place(PathBuf),
}

impl FileId {
    pub fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => None,
            #[cfg(unix)]
            Ok(existing) => Some(Self::inode(&existing)),
            _ => match Destination::of(path).ok()? {
                Destination::File(place) => Some(Self::Place(place)),
                Destination::Outlet(_) => None,
            },
        }
    }

    /// The file that a standard stream is redirected to.
    #[cfg(unix)]
    pub fn behind(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
        file.metadata().ok().filter(fs::Metadata::is_file).map(|file| Self::inode(&file))
    }

    #[cfg(not(unix))]
    pub fn behind<T>(_stream: T) -> Option<Self> {
        None
    }

    #[cfg(unix)]
    fn inode(file: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::Inode { device: file.dev(), number: file.ino() }
    }
}
