//! A path to write to, checked before any work is done by the steps that the write will take.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::destination::{Destination, Outlet};
use super::stream::stoppable;
use super::{atomic, lock};
use crate::error::{Error, Result};
use crate::platform::stop::{Brake, now};
use crate::platform::transfer;

/// A file, a pipe or a device, or `-` for standard output.
#[derive(Debug)]
pub struct Target {
    /// The path as it was given.
    pub name: PathBuf,
    /// `None` for `-`.
    destination: Option<Destination>,
}

impl Target {
    /// For a file that is replaced whole.
    pub fn replaced(name: &Path) -> Result<Self> {
        Self::checked(name, |file| atomic::draft(file).map(drop))
    }

    /// For a file that is written in place, which asks nothing of its folder if it exists.
    pub fn in_place(name: &Path) -> Result<Self> {
        Self::checked(name, |file| match atomic::check_existing(file)? {
            Some(_) => Ok(()),
            None => atomic::draft(file).map(drop),
        })
    }

    fn checked(name: &Path, check_file: impl Fn(&Path) -> io::Result<()>) -> Result<Self> {
        let check = |destination: Destination| match &destination {
            Destination::File(file) => check_file(file).map(|()| destination),
            Destination::Outlet(outlet) => check_outlet(outlet).map(|()| destination),
        };
        let destination =
            (!is_standard_stream(name)).then(|| Destination::of(name).and_then(check));
        let destination =
            destination.transpose().map_err(|cause| Error::from(cause).in_file(name))?;
        Ok(Self { name: name.into(), destination })
    }

    /// Fails if any would overwrite another.
    pub fn check_apart<'a>(targets: impl Iterator<Item = &'a Self> + Clone) -> Result<()> {
        let clashes = |&one: &&Self| {
            targets.clone().any(|other| !std::ptr::eq(one, other) && one.replaces(other.id()))
        };
        targets.clone().find(clashes).map_or(Ok(()), |one| Err(Error::SameFile(one.name.clone())))
    }

    /// The real path, if this is a regular file and is not written through a descriptor.
    pub fn file(&self) -> Option<&Path> {
        if let Some(Destination::File(file)) = &self.destination { Some(file) } else { None }
    }

    /// Whether it is that, by any name.
    #[cfg(feature = "cli")]
    pub fn is_standard_output(&self) -> bool {
        matches!(
            self.destination,
            None | Some(Destination::Outlet(Outlet { descriptor: Some(1), .. }))
        )
    }

    /// Whether writing this would take the place of an existing input, which may be `-`.
    #[cfg(feature = "cli")]
    pub fn overwrites(&self, input: &Path) -> bool {
        if is_standard_stream(input) {
            self.replaces(FileId::behind(Handle::stdin()))
        } else {
            input.exists() && self.replaces(FileId::of(input))
        }
    }

    /// Whether it ends in no regular file, and so may have a reader.
    pub(crate) fn is_piped(&self) -> bool {
        self.id().is_none()
    }

    fn id(&self) -> Option<FileId> {
        if self.destination.is_some() {
            FileId::of(&self.name)
        } else {
            FileId::behind(Handle::stdout())
        }
    }

    fn replaces(&self, other: Option<FileId>) -> bool {
        self.file().is_some() && other.is_some() && self.id() == other
    }

    /// Opens a [`file`](Self::file) to be read and written in place, and locks it.
    pub(crate) fn claim(&self, may_create: bool) -> Result<File> {
        let mut options = File::options();
        let file = options.read(true).write(true).create(may_create).open(&self.name)?;
        lock::claim(&file, &self.name).map(|()| file)
    }

    /// Opens a target that is no file.
    pub(crate) fn open_outlet<'a>(&self, brake: Brake<'a>) -> io::Result<Box<dyn Write + 'a>> {
        Ok(match &self.destination {
            Some(Destination::Outlet(outlet)) => Box::new(outlet.open(brake)?),
            _ => Box::new(stoppable(io::stdout(), brake)?),
        })
    }

    /// Removes what killed runs left of it. Nobody else may be writing it.
    pub(crate) fn remove_drafts(&self) {
        self.file().into_iter().for_each(atomic::remove_drafts);
    }

    /// Has `fill` give the whole contents. The brake only ends the wait for a stalled pipe.
    pub fn write<T>(
        &self,
        brake: Brake<'_>,
        fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        if self.destination.is_some() {
            // Its folder may have been moved during a long run.
            return transfer::save(&self.name, brake, fill);
        }
        fill(&mut self.open_outlet(brake)?).map_err(|error| self.blame(error))
    }

    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        let name = self.destination.as_ref().map_or("standard output".as_ref(), |_| &*self.name);
        error.into().in_file(name)
    }
}

/// A regular file, whatever links or descriptors lead to it. It tells whether two names are one
/// file.
#[derive(PartialEq, Eq)]
enum FileId {
    Open(Handle),
    /// Where it will be once it is made.
    Place(PathBuf),
}

impl FileId {
    fn of(path: &Path) -> Option<Self> {
        let existing =
            fs::metadata(path).is_ok_and(|it| it.is_file()).then(|| Handle::from_path(path));
        existing.and_then(Self::behind).or_else(|| match Destination::of(path).ok()? {
            Destination::File(place) => Some(Self::Place(place)),
            Destination::Outlet(_) => None,
        })
    }

    fn behind(handle: io::Result<Handle>) -> Option<Self> {
        let is_file = |it: &Handle| it.as_file().metadata().is_ok_and(|it| it.is_file());
        handle.ok().filter(is_file).map(Self::Open)
    }
}

/// Whether a path is `-`.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn check_outlet(outlet: &Outlet) -> io::Result<()> {
    // To open a named pipe and close it would tell its reader that the data has ended.
    #[cfg(unix)]
    if outlet.descriptor.is_none()
        && std::os::unix::fs::FileTypeExt::is_fifo(&outlet.path.metadata()?.file_type())
    {
        return Ok(rustix::fs::access(&outlet.path, rustix::fs::Access::WRITE_OK)?);
    }
    outlet.open(Brake::NONE.until(now())).map(drop)
}
