//! Where a pattern is to be written, checked before any work is done.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lifeplane::{Format, Universe};

use crate::text;

/// The value of `--format`.
#[derive(Clone, Copy)]
pub struct Encoding {
    format: Format,
    gzip: bool,
}

pub fn encoding(name: &str) -> Result<Encoding, lifeplane::Error> {
    let plain = name.strip_suffix(".gz");
    Ok(Encoding {
        format: plain.unwrap_or(name).trim_start_matches('.').parse()?,
        gzip: plain.is_some(),
    })
}

pub struct Output {
    /// `None` for standard output.
    pub path: Option<PathBuf>,
    encoding: Encoding,
}

impl Output {
    pub fn new(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self {
                path: None,
                encoding: encoding.unwrap_or(Encoding { format: Format::Rle, gzip: false }),
            });
        }
        check_writable(path)?;
        let named = || Format::from_path(path).map(|format| Encoding { format, gzip: false });
        let encoding = encoding.map_or_else(named, Ok)?;
        if encoding.gzip && !has_extension(path, "gz") {
            bail!("{}: the name of a gzipped file must end in .gz", path.display());
        }
        Ok(Self { path: Some(path.into()), encoding })
    }

    /// Writes the pattern, and prints any warnings.
    pub fn write(&self, universe: &Universe) -> Result<(), lifeplane::Error> {
        let Encoding { format, gzip } = self.encoding;
        text::warn(&match &self.path {
            Some(path) => universe.save_as(path, format)?,
            None if gzip => universe.write_gzip(io::stdout().lock(), format)?,
            None => universe.write(io::stdout().lock(), format)?,
        });
        Ok(())
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// One spelling for a file, whether or not it exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder =
        || Some(fs::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or(absolute)
}

/// Finds out whether a file could be replaced, without touching it.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || -> io::Result<()> {
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() => return Ok(()),
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            Ok(_) => drop(File::options().append(true).open(path)?),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(_) => {}
        }
        let target = resolved(path);
        tempfile::tempfile_in(target.parent().unwrap_or(&target))
            .map(drop)
            .map_err(|cause| cause.kind().into())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}
