//! Where the bytes that are written to a path end up.

use std::path::{Path, PathBuf};
use std::{fs, io};

#[cfg(unix)]
use super::descriptor;
use super::stream::Conduit;
use crate::platform::stop::Brake;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub(crate) enum Destination {
    /// A regular file, which need not exist yet, by an absolute path with no links in it.
    File(PathBuf),
    Outlet(Outlet),
}

/// A pipe, a device or an open descriptor. It is written through: never truncated or renamed over.
#[derive(Debug)]
pub(crate) struct Outlet {
    pub(crate) path: PathBuf,
    /// Its number, if it is a descriptor of this process.
    pub(crate) descriptor: Option<i32>,
}

impl Destination {
    /// Follows links one at a time, since the last may dangle and any may be a descriptor.
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            found => found.ok(),
        };
        let mut path = Path::new(".").join(path);
        for _ in 0..=MOST_LINKS {
            let (folder, name) = split(&path).ok_or(io::ErrorKind::IsADirectory)?;
            let folder = fs::canonicalize(folder)?;
            path = folder.join(name);
            #[cfg(unix)]
            if descriptor::are_listed_in(&folder) {
                existing.ok_or_else(|| io::Error::other("no such descriptor is open"))?;
                let descriptor = descriptor::own_number(&path);
                return Ok(Self::Outlet(Outlet { path, descriptor }));
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) if existing.as_ref().is_none_or(fs::Metadata::is_file) => {
                    return Ok(Self::File(path));
                }
                Err(_) => return Ok(Self::Outlet(Outlet { path, descriptor: None })),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

impl Outlet {
    pub(crate) fn open<'a>(&self, brake: Brake<'a>) -> io::Result<Conduit<'a>> {
        #[cfg(unix)]
        if let Some(number) = self.descriptor
            && let Some(copy) = descriptor::copy_for_writing(&self.path, number)?
        {
            return Ok(Conduit::new(copy, brake));
        }
        Conduit::open_for_writing(&self.path, brake)
    }
}

/// A path's folder and its last name, unless it is spelt as only a folder can be: `a/` or `a/.`.
fn split(path: &Path) -> Option<(&Path, &std::ffi::OsStr)> {
    let (folder, name) = path.parent().zip(path.file_name())?;
    path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()).then_some((folder, name))
}
