//! Replacing a file so that it is always whole: the old one, or the new.
//!
//! The new contents go to a *draft* beside it. Each target is an absolute path with no links.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::Result;

/// Has `fill` give the new contents, syncs them, and renames them over the target.
pub(crate) fn replace<T>(
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let mut draft = draft(target)?;
    let outcome = fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(io::Error::from)?;
    // This makes the rename durable too, on the systems that let a folder be synced.
    let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
    Ok(outcome)
}

/// Fails now if the draft could not take the target's place. Dropping it leaves no trace.
pub(super) fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let (existing, folder, prefix) = (check_existing(target)?, folder_of(target), prefix(target));
    let draft = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(".tmp")
        .make_in(folder, |name| File::create_new(name))?;
    let Some(existing) = existing else { return Ok(draft) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        const STICKY: u32 = 0o1000;
        let (folder, user) = (fs::metadata(folder)?, rustix::process::geteuid().as_raw());
        if folder.mode() & STICKY != 0 && ![0, existing.uid(), folder.uid()].contains(&user) {
            let reason = "in a sticky folder, only its owner may replace a file";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
        }
        // Only root may give a file away, but anyone may hand it to a group of their own.
        let (file, group) = (draft.as_file(), Some(existing.gid()));
        let _ = fchown(file, Some(existing.uid()), group).or_else(|_| fchown(file, None, group));
    }
    draft.as_file().set_permissions(existing.permissions()).map(|()| draft)
}

/// The file at `target`, if there is one. It is an error if that is protected against writing.
pub(super) fn check_existing(target: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(target) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
        Ok(file) if file.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(file) => File::options().write(true).open(target).map(|_| Some(file)),
    }
}

/// Removes what killed processes left beside a target, which nobody else may be writing.
pub(super) fn remove_drafts(target: &Path) {
    let (entries, prefix) = (fs::read_dir(folder_of(target)).into_iter().flatten(), prefix(target));
    let drafts =
        entries.flatten().filter(|it| it.file_name().to_string_lossy().starts_with(&prefix));
    drafts.for_each(|draft| _ = fs::remove_file(draft.path()));
}

/// A short name that stands for the target's, however long that is.
pub(super) fn short_name(target: &Path) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(target.file_name().unwrap_or_default().as_encoded_bytes());
    format!("lifeplane-{:08x}", checksum.sum())
}

fn prefix(target: &Path) -> String {
    format!(".{}-", short_name(target))
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}
