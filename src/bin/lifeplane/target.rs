//! A path to write to, checked before any work is done by the steps that the write will take.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::disk::atomic::{Draft, check_existing};
use crate::disk::destination::{Destination, Outlet};
use crate::file_id::FileId;
use crate::{standard, stopping};

pub struct Target {
    /// The path as it was given.
    pub name: PathBuf,
    /// `None` for `-`.
    destination: Option<Destination>,
}

impl Target {
    /// For a file that is replaced whole.
    pub fn replaced(name: &Path) -> Result<Self> {
        Self::checked(name, |file| Draft::begin(file).map(drop))
    }

    /// For a file that is written in place, which asks nothing of its folder if it exists.
    pub fn in_place(name: &Path) -> Result<Self> {
        Self::checked(name, |file| match check_existing(file)? {
            Some(_) => Ok(()),
            None => Draft::begin(file).map(drop),
        })
    }

    fn checked(name: &Path, check_file: impl Fn(&Path) -> io::Result<()>) -> Result<Self> {
        let check = |destination: Destination| {
            match &destination {
                Destination::File(file) => check_file(file)?,
                Destination::Outlet(outlet) => check_outlet(outlet)?,
            }
            Ok(destination)
        };
        let destination =
            (!is_standard_stream(name)).then(|| Destination::of(name).and_then(check));
        let destination = destination.transpose().with_context(|| cannot_write(name))?;
        Ok(Self { name: name.into(), destination })
    }

    /// The real path, if this is a regular file and is not written through a descriptor.
    pub fn file(&self) -> Option<&Path> {
        match &self.destination {
            Some(Destination::File(file)) => Some(file),
            _ => None,
        }
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(
            self.destination,
            None | Some(Destination::Outlet(Outlet { descriptor: Some(1), .. }))
        )
    }

    pub fn id(&self) -> Option<FileId> {
        if self.destination.is_some() {
            FileId::of(&self.name)
        } else {
            FileId::behind(io::stdout())
        }
    }

    /// Whether writing this would take the place of what another file holds.
    pub fn overwrites(&self, other: Option<FileId>) -> bool {
        self.file().is_some() && other.is_some() && self.id() == other
    }

    /// Opens a target that is not a [`file`](Self::file).
    pub fn open_outlet(&self) -> io::Result<Box<dyn Write>> {
        Ok(match &self.destination {
            Some(Destination::Outlet(outlet)) => Box::new(outlet.open(&stopping::is_requested)?),
            _ => Box::new(standard::output()?),
        })
    }

    /// Has `fill` give the whole contents.
    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let write = || match self.destination {
            None => fill(&mut standard::output()?),
            // Its folder may have been moved during a long run.
            Some(_) => Destination::of(&self.name)?.write(&stopping::is_requested, fill),
        };
        write().with_context(|| cannot_write(&self.name))
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn cannot_write(name: &Path) -> String {
    let name = if is_standard_stream(name) { Path::new("to standard output") } else { name };
    format!("cannot write {}", name.display())
}

fn check_outlet(outlet: &Outlet) -> io::Result<()> {
    // To open a named pipe and close it would tell its reader that the data has ended.
    #[cfg(unix)]
    if outlet.descriptor.is_none()
        && std::os::unix::fs::FileTypeExt::is_fifo(&outlet.path.metadata()?.file_type())
    {
        return Ok(rustix::fs::access(&outlet.path, rustix::fs::Access::WRITE_OK)?);
    }
    outlet.open(&|| true).map(drop)
}
