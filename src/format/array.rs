//! What the matrices, pictures and `.npy` have in common: cells in a frame of known size.

use super::dialect::Dialect;
use super::reader::Corner;
use crate::error::Result;
use crate::quadtree::Canvas;

/// A two-dimensional array that has been read.
pub(super) struct Array {
    /// The live cells, with column 0 of row 0 at the origin.
    pub(super) canvas: Canvas,
    pub(super) width: u64,
    pub(super) height: u64,
    /// Where the array lies, if the file says.
    pub(super) corner: Option<Corner>,
    pub(super) dialect: Dialect,
}

/// Draws cells that are each 0 or 1, rightwards from `x`.
pub(super) fn draw_cells(canvas: &mut Canvas, x: u64, y: u64, cells: &[u8]) -> Result<()> {
    for (x, part) in (x..).step_by(64).zip(cells.chunks(64)) {
        let bits = part.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell));
        canvas.draw_bits(x.into(), y.into(), bits)?;
    }
    Ok(())
}
