//! The cells under the pointer, and those that it passes over.

use crate::geometry::Cell;

/// The cells under the pointer. A terminal reports that only by character, which may hold several,
/// so a brush draws only its corner but erases them all: otherwise some could never be erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// The top left cell.
    pub corner: Cell,
    /// The columns and rows.
    pub size: (i64, i64),
}

impl Brush {
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { corner, size: (width, height) } = self;
        let offsets = (0..height).flat_map(move |dy| (0..width).map(move |dx| (dx, dy)));
        offsets.filter_map(move |(dx, dy)| {
            Some(Cell::new(corner.x.checked_add(dx)?, corner.y.checked_add(dy)?))
        })
    }

    /// The brush at every cell of the straight line to `end`, which is on the same screen. A fast
    /// drag is reported only now and then, and this fills the gaps.
    pub(super) fn sweep(self, end: Cell) -> impl Iterator<Item = Self> {
        let Cell { x, y } = self.corner;
        let (dx, dy) = (end.x - x, end.y - y);
        let steps = dx.abs().max(dy.abs()).max(1);
        (0..=steps).map(move |step| {
            let rounded = |distance: i64| (2 * distance * step + steps).div_euclid(2 * steps);
            Self { corner: Cell::new(x + rounded(dx), y + rounded(dy)), ..self }
        })
    }
}
