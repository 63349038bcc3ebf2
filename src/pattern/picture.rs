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
        Excerpt::of(&bounds.into(), f).draw(self, bounds.top_left(), f)
    }
}

/// The top left part of a bounding box, as much of it as a formatter asks for.
pub(crate) struct Excerpt<'a> {
    bounds: &'a BigRect,
    pub(crate) columns: u32,
    pub(crate) rows: u32,
}

impl<'a> Excerpt<'a> {
    pub(crate) fn of(bounds: &'a BigRect, f: &fmt::Formatter<'_>) -> Self {
        let shown =
            |side: &BigUint, most: usize| side.to_u32().unwrap_or(u32::MAX).min(most as u32);
        Self {
            bounds,
            columns: shown(&bounds.width, f.width().unwrap_or(MAX_COLUMNS)),
            rows: shown(&bounds.height, f.precision().unwrap_or(MAX_ROWS)),
        }
    }

    /// Draws `cells`, among which the box starts at `corner`.
    pub(crate) fn draw(
        &self,
        cells: &Pattern,
        corner: Cell,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        for row in 0..i64::from(self.rows) {
            if row > 0 {
                f.write_char('\n')?;
            }
            for column in 0..i64::from(self.columns) {
                let alive = cells.contains((corner.x + column, corner.y + row));
                f.write_char(if alive { 'O' } else { '.' })?;
            }
        }
        let BigRect { width, height, .. } = self.bounds;
        if *width != self.columns.into() || *height != self.rows.into() {
            write!(f, "\n(cropped from {width} x {height})")?;
        }
        Ok(())
    }
}
