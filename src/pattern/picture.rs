//! A pattern as a few lines of text.

use std::fmt::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Pattern;
use crate::geometry::{BigRect, Cell};

const MAX_COLUMNS: usize = 80;
const MAX_ROWS: usize = 40;

/// Draws the bounding box, with `O` for a live cell and `.` for a dead one.
///
/// The picture is cropped to its top left 80 columns and 40 rows, and then ends with a line that
/// gives the full size. `{:120.60}` asks for 120 columns and 60 rows instead.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        draw(self, bounds.corner, &bounds.into(), f)
    }
}

/// The columns and rows of the top left part of a bounding box, as many as a formatter asks for.
pub(crate) fn size_shown(bounds: &BigRect, f: &fmt::Formatter<'_>) -> (u32, u32) {
    let shown = |side: &BigUint, most: usize| side.to_u32().unwrap_or(u32::MAX).min(most as u32);
    let columns = shown(&bounds.width, f.width().unwrap_or(MAX_COLUMNS));
    (columns, shown(&bounds.height, f.precision().unwrap_or(MAX_ROWS)))
}

/// Draws `cells`, among which the box starts at `corner`.
pub(crate) fn draw(
    cells: &Pattern,
    corner: Cell,
    bounds: &BigRect,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let (columns, rows) = size_shown(bounds, f);
    for row in 0..i64::from(rows) {
        if row > 0 {
            f.write_char('\n')?;
        }
        for column in 0..i64::from(columns) {
            let alive = cells.contains((corner.x + column, corner.y + row));
            f.write_char(if alive { 'O' } else { '.' })?;
        }
    }
    let BigRect { width, height, .. } = bounds;
    if *width != columns.into() || *height != rows.into() {
        write!(f, "\n(cropped from {width} x {height})")?;
    }
    Ok(())
}
