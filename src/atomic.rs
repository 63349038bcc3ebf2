//! Replacing a file so that it is always whole: the old one, or the new.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Has `write` fill a file beside `path`, which is then synced and renamed over it.
pub(crate) fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe has no contents to protect, and must not be renamed over.
        return write(&mut File::options().write(true).open(path)?);
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
    }
    // Through a link, it is the file linked to that is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let create = |path: &Path| File::create_new(path);
    let mut draft =
        tempfile::Builder::new().prefix(".lifeplane-").suffix(".tmp").make_in(folder, create)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    let written = write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map_err(io::Error::from)?;
    // This makes the rename durable too, on the systems that let a folder be synced.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(written)
}
