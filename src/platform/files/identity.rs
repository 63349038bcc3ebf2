//! Telling whether two names are one file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use same_file::Handle;

use super::destination::Destination;

/// A regular file, whatever links or descriptors lead to it.
#[derive(PartialEq, Eq)]
pub(super) enum FileId {
    Open(Handle),
    /// Where it will be once it is made.
    Place(PathBuf),
}

impl FileId {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let existing =
            fs::metadata(path).is_ok_and(|it| it.is_file()).then(|| Handle::from_path(path));
        existing.and_then(Self::behind).or_else(|| match Destination::of(path).ok()? {
            Destination::File(place) => Some(Self::Place(place)),
            Destination::Outlet(_) => None,
        })
    }

    pub(super) fn behind(handle: io::Result<Handle>) -> Option<Self> {
        let is_file = |it: &Handle| it.as_file().metadata().is_ok_and(|it| it.is_file());
        handle.ok().filter(is_file).map(Self::Open)
    }
}
