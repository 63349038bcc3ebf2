//! What the matrices, pictures and `.npy` have in common: cells in a frame of known size.

use super::dialect::Dialect;
use super::reader::Corner;
use crate::error::Result;
use crate::platform::{Budget, gathered};
use crate::quadtree::{Canvas, Tree};
use crate::rule::Rule;

/// Somewhere for the rows of an array to go as they are read, in place of its canvas.
pub(crate) trait RowSink {
    /// Whether it will take rows so wide. It is asked once, if the format comes row by row.
    fn accepts(&mut self, width: u64, rule: &Rule, budget: Budget) -> bool;

    /// Takes cells that are each 0 or 1. `dialect` is as much as the file has shown so far.
    fn take(&mut self, row: &[u8], dialect: &Dialect) -> Result<()>;
}

/// Leaves every row to the canvas.
pub(crate) struct NoSink;

impl RowSink for NoSink {
    fn accepts(&mut self, _: u64, _: &Rule, _: Budget) -> bool {
        false
    }

    fn take(&mut self, _: &[u8], _: &Dialect) -> Result<()> {
        Ok(())
    }
}

/// A two-dimensional array that has been read.
pub(super) struct Array {
    /// The live cells, with column 0 of row 0 at the origin, unless a [`RowSink`] took them.
    pub(super) canvas: Canvas,
    /// Whether the sink took the rows of a text, and whether any of their cells was alive.
    pub(super) is_diverted: bool,
    pub(super) gave_live_cells: bool,
    pub(super) width: u64,
    pub(super) height: u64,
    /// Where the array lies, if the file says.
    pub(super) corner: Option<Corner>,
    pub(super) dialect: Dialect,
}

impl Array {
    pub(super) fn new(canvas: Canvas, width: u64, height: u64, dialect: Dialect) -> Self {
        let (is_diverted, gave_live_cells) = (false, false);
        Self { canvas, is_diverted, gave_live_cells, width, height, corner: None, dialect }
    }
}

/// Draws cells that are each 0 or 1, rightwards from `x`.
pub(super) fn draw_cells(canvas: &mut Canvas, x: u64, y: u64, cells: &[u8]) -> Result<()> {
    for (x, part) in (x..).step_by(64).zip(cells.chunks(64)) {
        let (eights, rest) = part.as_chunks();
        let bits = rest.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell));
        let bits = eights.iter().rfold(bits, |bits, &eight| bits << 8 | u64::from(gathered(eight)));
        canvas.draw_bits(x.into(), y.into(), bits)?;
    }
    Ok(())
}

/// The cells of a file, as its format gives them.
pub(super) enum Contents {
    Placed(Tree),
    /// They are on the infinite grid, and drawn where they lie.
    Drawn(Canvas),
    Framed(Array),
}
