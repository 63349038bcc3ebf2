//! The way in which an array is written down, and writing one so.

use std::io::Write;

use super::listing::{Listing, WIDEST_ROW};
use super::reader::Corner;
use crate::error::{Limit, Result};
use crate::geometry::BigRect;
use crate::quadtree::Tree;

/// All the bytes of an array's file, but for which cells are alive. A reader fills it in from
/// what it meets, so an answer can be given in kind without a list of dialects.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialect {
    /// The line above a table, or the comments above a picture.
    pub(super) heading: Vec<u8>,
    /// If a table has an index, all that comes between the last cell of a row and the first of the
    /// next, for each row.
    pub(super) labels: Vec<Vec<u8>>,
    /// What comes before the first cell.
    pub(super) opening: Vec<u8>,
    /// A dead cell and a live one.
    pub(super) cells: [Vec<u8>; 2],
    pub(super) between_cells: Vec<u8>,
    pub(super) between_rows: Vec<u8>,
    /// What comes after the last cell.
    pub(crate) closing: Vec<u8>,
}

impl Dialect {
    /// A row to a line.
    pub(super) fn lines([dead, alive]: [u8; 2], between_cells: &str) -> Self {
        Self {
            cells: [vec![dead], vec![alive]],
            between_cells: between_cells.into(),
            between_rows: "\n".into(),
            closing: "\n".into(),
            ..Self::default()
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

    /// Writes the cells of a window, which must hold them all, unless they are too many.
    pub(crate) fn write(&self, out: &mut dyn Write, tree: &Tree, window: BigRect) -> Result<()> {
        // A row must fit in memory with ease.
        if window.columns() > WIDEST_ROW.into() {
            return Err(Limit::OutputSize.into());
        }
        let size = self.row_bytes(window.columns() as usize) as f64 * window.rows() as f64;
        let listing = Listing::new(tree, window, size)?;
        let mut writer = self.open(out)?;
        if listing.window.columns() > 0 || !self.between_rows.is_empty() {
            listing.for_each_row(|row| writer.write(out, self, row))?;
        }
        Ok(out.write_all(&self.closing)?)
    }

    /// Writes what comes before the rows, and returns a writer for them.
    pub(crate) fn open(&self, out: &mut dyn Write) -> Result<RowWriter> {
        out.write_all(&self.heading)?;
        out.write_all(&self.opening)?;
        Ok(RowWriter {
            later_cells: self.cells.each_ref().map(|cell| [&self.between_cells[..], cell].concat()),
            between_rows: self.between_rows.clone(),
            rows_written: 0,
            text: Vec::new(),
        })
    }

    /// About the most that a row of so many cells takes.
    pub(crate) fn row_bytes(&self, width: usize) -> usize {
        let cell_bytes = self.cells[0].len().max(self.cells[1].len()) + self.between_cells.len();
        width.saturating_mul(cell_bytes).saturating_add(self.between_rows.len())
    }
}

/// Writes one row after another in a dialect.
pub(crate) struct RowWriter {
    /// A dead cell and a live one, each after its separator.
    later_cells: [Vec<u8>; 2],
    between_rows: Vec<u8>,
    rows_written: usize,
    text: Vec<u8>,
}

impl RowWriter {
    /// Writes cells that are each 0 or 1. The `dialect` may have gained labels since it was opened.
    pub(crate) fn write(
        &mut self,
        out: &mut dyn Write,
        dialect: &Dialect,
        row: &[u8],
    ) -> Result<()> {
        let between_rows = Some(&self.between_rows).filter(|_| self.rows_written > 0);
        if let Some(start) = dialect.labels.get(self.rows_written).or(between_rows) {
            out.write_all(start)?;
        }
        self.rows_written += 1;
        let Some((&first, rest)) = row.split_first() else { return Ok(()) };
        out.write_all(&dialect.cells[usize::from(first)])?;
        rest.chunks(256).try_for_each(|part| {
            spell(part, &self.later_cells, &mut self.text);
            Ok(out.write_all(&self.text)?)
        })
    }
}

/// Replaces `text` by the spellings of cells that are each 0 or 1.
fn spell(cells: &[u8], spellings: &[Vec<u8>; 2], text: &mut Vec<u8>) {
    // The short spellings, which are the usual ones, are not worth a call to copy each.
    match (&spellings[0][..], &spellings[1][..]) {
        (&[dead], &[alive]) => spell_short(cells, [dead], [alive], text),
        (&[a, b], &[c, d]) => spell_short(cells, [a, b], [c, d], text),
        (&[a, b, c], &[d, e, f]) => spell_short(cells, [a, b, c], [d, e, f], text),
        _ => {
            text.clear();
            for &cell in cells {
                text.extend_from_slice(&spellings[usize::from(cell & 1)]);
            }
        }
    }
}

/// With masks in place of a table, this vectorises.
fn spell_short<const N: usize>(cells: &[u8], dead: [u8; N], alive: [u8; N], text: &mut Vec<u8>) {
    text.resize(N * cells.len(), 0);
    for (bytes, cell) in text.as_chunks_mut::<N>().0.iter_mut().zip(cells) {
        for at in 0..N {
            bytes[at] = dead[at] ^ ((dead[at] ^ alive[at]) & cell.wrapping_neg());
        }
    }
}
