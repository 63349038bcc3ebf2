//! The way in which an array is written down, and writing one so.

use std::io::Write;

use super::listing::{Listing, picture_size};
use super::reader::Corner;
use crate::error::Result;
use crate::quadtree::{Tree, Window};

/// All the bytes of an array's file, but for which cells are alive. A reader fills it in from
/// what it meets, so an answer can be given in kind without a list of dialects.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialect {
    /// What comes before the first cell.
    pub(super) opening: Vec<u8>,
    /// A dead cell and a live one.
    pub(super) cells: [Vec<u8>; 2],
    pub(super) between_cells: Vec<u8>,
    pub(super) between_rows: Vec<u8>,
    /// What comes after the last cell.
    pub(super) closing: Vec<u8>,
}

impl Dialect {
    /// A row to a line.
    pub(super) fn lines([dead, alive]: [u8; 2], between_cells: &str) -> Self {
        Self {
            opening: Vec::new(),
            cells: [vec![dead], vec![alive]],
            between_cells: between_cells.into(),
            between_rows: "\n".into(),
            closing: "\n".into(),
        }
    }

    /// A JSON array of so many rows. With a corner, it is on one line in an object that says so.
    pub(crate) fn json(height: i128, corner: Option<Corner>) -> Self {
        let (open, close) = if height == 0 { ("[", "]") } else { ("[[", "]]") };
        let (before, between_rows, after) = match corner {
            Some((x, y)) => (format!(r#"{{"x": {x}, "y": {y}, "board": "#), "],[", "}"),
            None => (String::new(), "],\n [", ""),
        };
        Self {
            opening: format!("{before}{open}").into(),
            between_rows: between_rows.into(),
            closing: format!("{close}{after}\n").into(),
            ..Self::lines(*b"01", ",")
        }
    }

    /// The cells of a window, which must hold them all, unless they are too many to write so.
    pub(super) fn listing<'a>(&self, tree: &'a Tree, window: Window) -> Result<Listing<'a>> {
        let cell = self.cells[0].len().max(self.cells[1].len()) + self.between_cells.len();
        Listing::of_window(tree, window, |window, _| {
            picture_size(window, cell, self.between_rows.len())
        })
    }

    /// Writes the cells of a window, which must hold them all.
    pub(crate) fn write(&self, out: &mut dyn Write, tree: &Tree, window: Window) -> Result<()> {
        self.write_listing(out, &self.listing(tree, window)?)
    }

    pub(super) fn write_listing(&self, out: &mut dyn Write, listing: &Listing<'_>) -> Result<()> {
        out.write_all(&self.opening)?;
        if listing.window.width > 0 || !self.between_rows.is_empty() {
            let later_cells =
                self.cells.each_ref().map(|cell| [&self.between_cells[..], cell].concat());
            let (mut gap, mut text) = (&[][..], Vec::new());
            listing.for_each_row(|row| {
                out.write_all(std::mem::replace(&mut gap, &self.between_rows))?;
                let Some((&first, rest)) = row.split_first() else { return Ok(()) };
                out.write_all(&self.cells[usize::from(first)])?;
                rest.chunks(256).try_for_each(|part| {
                    spell(part, &later_cells, &mut text);
                    Ok(out.write_all(&text)?)
                })
            })?;
        }
        Ok(out.write_all(&self.closing)?)
    }
}

/// Replaces `text` by the spellings of cells that are each 0 or 1.
fn spell(cells: &[u8], spellings: &[Vec<u8>; 2], text: &mut Vec<u8>) {
    text.clear();
    let cells = cells.iter().map(|&cell| usize::from(cell & 1));
    // The short spellings, which are the usual ones, are not worth a call to copy each.
    match (&spellings[0][..], &spellings[1][..]) {
        (&[dead], &[alive]) => text.extend(cells.map(|cell| [dead, alive][cell])),
        (&[a, b], &[c, d]) => text.extend(cells.flat_map(|cell| [[a, b], [c, d]][cell])),
        _ => cells.for_each(|cell| text.extend_from_slice(&spellings[cell])),
    }
}
