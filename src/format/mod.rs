//! Pattern files: bytes to cells and back. Nothing here knows of engines.
//!
//! Input is a stream. It passes through `decode` (gzip and UTF-16) and `clean` (line ends and
//! pasted-in clutter), `detect` tells its format, and that format's reader draws it into a tree.
//! `load` joins those steps.

pub(crate) mod apgcode;
mod array;
mod clean;
mod clue;
mod decode;
mod detect;
mod dialect;
mod document;
mod image;
mod lif;
mod listing;
mod load;
mod macrocell;
mod matrix;
mod mcell;
mod metadata;
mod npy;
mod picture;
mod plaintext;
mod reader;
mod rle;
mod source;
mod warning;

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use num_traits::Zero;

pub(crate) use self::array::{NoSink, RowSink};
pub(crate) use self::dialect::{Dialect, RowWriter};
pub(crate) use self::document::{Document, Header};
pub(crate) use self::listing::WIDEST_ROW;
pub(crate) use self::load::{place, read, read_bordered, read_unbordered};
pub use self::metadata::Metadata;
pub(crate) use self::reader::Settings;
pub use self::warning::Warning;
use crate::error::{Error, Result};
use crate::geometry::BigRect;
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
    /// Rows of 0 and 1, parted by commas (`.csv`).
    Csv,
    /// A numpy array of `uint8` (`.npy`).
    Npy,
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
            "csv" => Ok(Self::Csv),
            "npy" => Ok(Self::Npy),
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
            Self::Csv => "CSV",
            Self::Npy => "npy",
        })
    }
}

/// Writes a pattern, and returns what the format could not hold. A pattern that is too large is
/// refused before anything is written.
pub(crate) fn write(
    out: &mut dyn Write,
    format: Format,
    tree: &Tree,
    header: &Header,
    frame: Option<&BigRect>,
) -> Result<Vec<Warning>> {
    let mut misread = None;
    match format {
        Format::Rle => return rle::write(out, tree, header),
        Format::Macrocell => {
            macrocell::write(out, tree, header)?;
            return Ok(Vec::from_iter(header.rule.strobes().then_some(Warning::StrobesForGolly)));
        }
        Format::Plaintext => misread = plaintext::write(out, tree, header)?,
        Format::Life106 => misread = lif::write(out, tree, header)?,
        Format::Json | Format::Npy | Format::Csv => write_matrix(out, format, tree, frame)?,
    }
    let is_matrix = matches!(format, Format::Json | Format::Csv | Format::Npy);
    let shown = || frame.filter(|_| is_matrix).cloned().or_else(|| tree.bounds());
    let displaced = || shown().is_some_and(|bounds| !bounds.x.is_zero() || !bounds.y.is_zero());
    let losses = [
        (header.rule != Rule::LIFE, Warning::RuleNotSaved),
        (format != Format::Life106 && displaced(), Warning::PositionNotSaved),
        (!header.generation.is_zero(), Warning::GenerationNotSaved),
        (is_matrix && header.metadata != Metadata::default(), Warning::MetadataNotSaved),
    ];
    let losses = losses.into_iter().filter_map(|(lost, warning)| lost.then_some(warning));
    Ok(losses.chain(misread).collect())
}

/// Writes a frame, or else the bounds, as a matrix of 0 and 1.
fn write_matrix(
    out: &mut dyn Write,
    format: Format,
    tree: &Tree,
    frame: Option<&BigRect>,
) -> Result<()> {
    let window = frame
        .map_or_else(|| listing::bounds_of(tree), |frame| listing::window_of(frame.clone()))?;
    match format {
        // An empty file would be no board.
        Format::Csv if window.columns() == 0 => Ok(writeln!(out, "0")?),
        Format::Csv => Dialect::lines(*b"01", ",").write(out, tree, window),
        Format::Npy => {
            npy::dialect(window.columns() as u64, window.rows() as u64).write(out, tree, window)
        }
        _ => Dialect::json(window.rows(), None).write(out, tree, window),
    }
}
