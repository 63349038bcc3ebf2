//! Replacing a file so that it is always whole: the old one, or the new.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

/// The next contents of a file, written beside it. Dropping a draft leaves no trace.
pub(crate) struct Draft<'a> {
    pub(crate) file: File,
    /// Where the system allows, a draft has no name until it is whole, so that not even `kill -9`
    /// leaves it behind.
    name: Option<TempPath>,
    target: &'a Path,
}

impl<'a> Draft<'a> {
    /// Fails now if the draft could not take the place of `target`, an absolute path with no links.
    pub(crate) fn begin(target: &'a Path) -> io::Result<Self> {
        let existing = check_existing(target)?;
        let (file, name) = match nameless::create(folder_of(target)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = beside(target, |name| File::create_new(name))?.into_parts();
                (file, Some(name))
            }
        };
        if let Some(existing) = existing {
            #[cfg(unix)]
            {
                unix::check_renaming_over(target, &existing)?;
                unix::keep_owner(&file, &existing);
            }
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, name, target })
    }

    /// Syncs the draft, and renames it over the target.
    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => beside(self.target, |name| nameless::link(&self.file, name))?.into_temp_path(),
        };
        name.persist(self.target)?;
        // This makes the rename durable too, on the systems that let a folder be synced.
        let _ = File::open(folder_of(self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// The file at `target`, if there is one. It is an error if that is protected against writing.
pub(crate) fn check_existing(target: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(target) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
        Ok(file) if file.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(file) => File::options().write(true).open(target).map(|_| Some(file)),
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Has `create` make a file with an unused name.
fn beside<T>(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".lifeplane-").suffix(".tmp").make_in(folder_of(target), create)
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, fchown};

    use super::*;

    /// Some files can be written to, and yet not be replaced.
    pub(super) fn check_renaming_over(target: &Path, existing: &Metadata) -> io::Result<()> {
        const STICKY: u32 = 0o1000;
        let (folder, user) = (fs::metadata(folder_of(target))?, rustix::process::geteuid());
        if folder.mode() & STICKY != 0
            && ![0, existing.uid(), folder.uid()].contains(&user.as_raw())
        {
            let reason = "in a sticky folder, only its owner may replace a file";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
        }
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
            let status = statx(CWD, target, AtFlags::empty(), StatxFlags::empty());
            if status.is_ok_and(|file| file.stx_attributes.contains(StatxAttributes::MOUNT_ROOT)) {
                let reason = "a file that is mounted on its own cannot be replaced";
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, reason));
            }
        }
        Ok(())
    }

    /// Only root may give a file away, but anyone may hand it to a group of their own.
    pub(super) fn keep_owner(draft: &File, existing: &Metadata) {
        let group = Some(existing.gid());
        let _ = fchown(draft, Some(existing.uid()), group).or_else(|_| fchown(draft, None, group));
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::*;

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        fs::metadata(alias(&file)).is_ok().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, alias(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn alias(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub(super) fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
