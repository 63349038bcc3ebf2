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
pub(crate) use self::document::{Cells, Document, Header};
pub(crate) use self::listing::WIDEST_ROW;
pub(crate) use self::load::{place, read, read_bordered, read_unbordered};
pub use self::metadata::Metadata;
pub(crate) use self::reader::Settings;
pub use self::warning::Warning;
use crate::error::{Error, Result};
use crate::geometry::BigRect;
use crate::layers::States;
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

    /// Whether it holds the rule and the generation, and so can hold the states of a History rule.
    pub(crate) fn has_header(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    fn is_matrix(self) -> bool {
        matches!(self, Self::Json | Self::Csv | Self::Npy)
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
/// refused before anything is written. States are only for a format that [has a header](Format::has_header).
pub(crate) fn write(
    out: &mut dyn Write,
    format: Format,
    (tree, states): (&Tree, Option<&States>),
    header: &Header,
    frame: Option<&BigRect>,
) -> Result<Vec<Warning>> {
    let frame = frame.filter(|_| format.is_matrix());
    let shown = || frame.cloned().or_else(|| tree.bounds()).unwrap_or_default();
    let mut misread = Vec::new();
    match format {
        Format::Rle => misread = rle::write(out, tree, header, states)?,
        Format::Macrocell => macrocell::write(out, tree, header, states)?,
        Format::Plaintext => misread.extend(plaintext::write(out, tree, header)?),
        Format::Life106 => misread.extend(lif::write(out, tree, header)?),
        Format::Json | Format::Npy | Format::Csv => write_matrix(out, format, tree, shown())?,
    }
    let is_displaced = |BigRect { x, y, .. }| !x.is_zero() || !y.is_zero();
    let is_moved = (format.is_matrix() || format == Format::Plaintext) && is_displaced(shown());
    Ok(losses(format, header, is_moved, &misread))
}

/// All that a save loses. Only the cells can show whether it moves them, and how they could be
/// `misread`.
pub(crate) fn losses(
    format: Format,
    header: &Header,
    is_moved: bool,
    misread: &[Warning],
) -> Vec<Warning> {
    let has_header = format.has_header();
    let losses = [
        (!has_header && header.rule != Rule::LIFE, Warning::RuleNotSaved),
        (is_moved, Warning::PositionNotSaved),
        (!has_header && !header.generation.is_zero(), Warning::GenerationNotSaved),
        (format.is_matrix() && header.metadata != Metadata::default(), Warning::MetadataNotSaved),
        (format == Format::Macrocell && header.rule.strobes(), Warning::StrobesForGolly),
    ];
    let losses = losses.into_iter().filter_map(|(lost, warning)| lost.then_some(warning));
    let states = header.is_flattened.then_some(Warning::StatesLost);
    losses.chain(misread.iter().copied()).chain(states).collect()
}

/// Writes a frame as a matrix of 0 and 1.
fn write_matrix(out: &mut dyn Write, format: Format, tree: &Tree, frame: BigRect) -> Result<()> {
    let window = listing::window_of(frame)?;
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
