//! A universe as a few lines of text.

use std::fmt;

use super::Universe;
use crate::geometry::{BigRect, Cell};
use crate::pattern::Excerpt;
use crate::platform::Budget;

/// Draws the same picture as [`Pattern`](crate::Pattern) does: the top left 80 columns and 40 rows
/// of the bounding box, or as many as `{:120.60}` asks for. Only those cells are listed, so the
/// universe may be of any size.
///
/// ```
/// let glider: lifeplane::Universe = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.to_string(), ".O.\n..O\nOOO");
/// assert_eq!(format!("{glider:2.1}"), ".O\n(cropped from 3 x 3)");
/// # Ok::<(), lifeplane::Error>(())
/// ```
impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        let excerpt = Excerpt::of(&bounds, f);
        let window =
            BigRect::new(bounds.x.clone(), bounds.y.clone(), excerpt.columns, excerpt.rows);
        // A full budget must not make `to_string` panic.
        let cells = self.board().crop(&window, Cell::default(), Budget::UNLIMITED);
        excerpt.draw(&cells.map_err(|_| fmt::Error)?, Cell::default(), f)
    }
}
