//! Pattern files: bytes to cells and back. Nothing here knows of engines.
//!
//! Input is a stream. It passes through `decode` (gzip and UTF-16) and `clean` (line ends and
//! pasted-in clutter), `detect` tells its format, and that format's reader draws it into a tree.

pub(crate) mod apgcode;
mod clean;
mod decode;
mod detect;
mod document;
mod json;
mod lif;
mod listing;
mod macrocell;
mod mcell;
mod metadata;
mod plaintext;
mod reader;
mod rle;
mod source;
mod warning;

use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::str::FromStr;

use num_traits::Zero;

use self::detect::Kind;
pub(crate) use self::document::{Document, Header};
pub use self::metadata::Metadata;
use self::reader::Reader;
pub use self::warning::Warning;
use crate::atomic::replace_file;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::quadtree::Tree;
use crate::rule::Rule;

/// A file format that can be written. More can be read, and those are told apart by content.
///
/// It parses from a name or an extension, such as `"macrocell"` or `"mc"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), with rule, position and generation.
    Rle,
    /// A picture of `.` and `O` (`.cells`).
    Plaintext,
    /// Life 1.06 (`.lif`): the coordinates of each cell.
    Life106,
    /// Golly's quadtree format (`.mc`), which holds any universe whole.
    Macrocell,
    /// A matrix of 0 and 1 (`.json`).
    Json,
}

impl Format {
    /// The format that a file's extension names, looking past a final `.gz`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownFormat`].
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let plain = if is_gzip_name(path) { path.with_extension("") } else { path.into() };
        let format = plain.extension().and_then(|extension| extension.to_str()?.parse().ok());
        format.ok_or_else(|| Error::UnknownFormat(path.display().to_string()))
    }
}

pub(crate) fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "rle" => Ok(Self::Rle),
            "cells" | "plaintext" => Ok(Self::Plaintext),
            "lif" | "life" | "life106" | "life 1.06" => Ok(Self::Life106),
            "mc" | "macrocell" => Ok(Self::Macrocell),
            "json" => Ok(Self::Json),
            _ => Err(Error::UnknownFormat(name.into())),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::Json => "JSON",
        })
    }
}

/// Reads a pattern in any format. `rule`, if given, replaces the file's own.
pub(crate) fn read(input: &mut dyn Read, rule: Option<Rule>, budget: Budget) -> Result<Document> {
    let mut reader = Reader::new(decode::decode(input)?, rule, budget);
    let (kind, preamble) = detect::detect(&mut reader)?;
    let tree = match kind {
        Kind::Rle => rle::read(&mut reader, &preamble),
        Kind::Plaintext => plaintext::read(&mut reader, &preamble),
        Kind::Lif => lif::read(&mut reader, &preamble),
        Kind::Macrocell => macrocell::read(&mut reader, &preamble),
        Kind::MCell => mcell::read(&mut reader, &preamble),
        Kind::Apgcode => apgcode::read(&mut reader, &preamble),
        Kind::Json => json::read(&mut reader, &preamble),
    }?;
    Ok(reader.finish(tree))
}

/// Writes a pattern, and returns what the format could not hold. A pattern that is too large is
/// refused before anything is written.
pub(crate) fn write(
    out: &mut dyn Write,
    format: Format,
    tree: &Tree,
    header: &Header,
) -> Result<Vec<Warning>> {
    match format {
        Format::Rle => return rle::write(out, tree, header),
        Format::Macrocell => return macrocell::write(out, tree, header).map(|()| Vec::new()),
        Format::Plaintext => plaintext::write(out, tree, header)?,
        Format::Life106 => lif::write(out, tree, header)?,
        Format::Json => json::write(out, tree)?,
    }
    let displaced =
        || tree.bounds().is_some_and(|bounds| !bounds.x.is_zero() || !bounds.y.is_zero());
    let losses = [
        (header.rule != Rule::LIFE, Warning::RuleNotSaved),
        (format != Format::Life106 && displaced(), Warning::PositionNotSaved),
        (!header.generation.is_zero(), Warning::GenerationNotSaved),
        (
            format == Format::Json && header.metadata != Metadata::default(),
            Warning::MetadataNotSaved,
        ),
    ];
    Ok(losses.into_iter().filter_map(|(lost, warning)| lost.then_some(warning)).collect())
}

/// Replaces a file atomically, and names it in any error.
pub(crate) fn save<T>(path: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    replace_file(path, write).map_err(|error| error.in_file(path))
}
