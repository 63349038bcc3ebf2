//! A pattern as a few lines of text.

use std::fmt::{self, Write};

use super::Pattern;

const MAX_COLUMNS: u128 = 80;
const MAX_ROWS: u128 = 40;

/// Draws the bounding box, with `O` for a live cell and `.` for a dead one.
///
/// The picture is cropped to its top left 80 columns and 40 rows, and then ends with a line that
/// gives the full size. `{:120.60}` asks for 120 columns and 60 rows instead.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        let columns = bounds.width().min(f.width().map_or(MAX_COLUMNS, |n| n as u128));
        let rows = bounds.height().min(f.precision().map_or(MAX_ROWS, |n| n as u128));
        for row in 0..rows as i64 {
            if row > 0 {
                f.write_char('\n')?;
            }
            for column in 0..columns as i64 {
                let alive = self.contains((bounds.x() + column, bounds.y() + row));
                f.write_char(if alive { 'O' } else { '.' })?;
            }
        }
        if (columns, rows) != (bounds.width(), bounds.height()) {
            write!(f, "\n(cropped from {} x {})", bounds.width(), bounds.height())?;
        }
        Ok(())
    }
}
