//! Cells, rectangles and the symmetries of the square grid.

mod rect;
mod zone;

use std::fmt;

pub use self::rect::{BigRect, Rect};
pub(crate) use self::zone::{Vector, Zone};

/// The position of a cell: `x` grows rightwards and `y` downwards.
///
/// Every method that takes a cell also takes a plain `(x, y)` pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The cell at a position worked out in wider arithmetic, if it is within `i64`.
    pub(crate) fn narrowed(x: i128, y: i128) -> Option<Self> {
        Some(Self::new(x.try_into().ok()?, y.try_into().ok()?))
    }

    pub(crate) fn offset(self, dx: i64, dy: i64) -> Option<Self> {
        Some(Self::new(self.x.checked_add(dx)?, self.y.checked_add(dy)?))
    }
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i64, i64) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// One of the eight ways to rotate or reflect the grid about the cell `(0, 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Symmetry {
    /// Leaves every cell where it is.
    Identity,
    /// A quarter turn clockwise.
    Rotate90,
    /// A half turn.
    Rotate180,
    /// A quarter turn anticlockwise.
    Rotate270,
    /// Swaps left and right.
    FlipHorizontal,
    /// Swaps top and bottom.
    FlipVertical,
    /// Swaps `x` and `y`.
    Transpose,
    /// Reflects in the diagonal that runs from bottom left to top right.
    AntiTranspose,
}

impl Symmetry {
    /// All eight.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// Where the cell goes, or `None` if that takes negating `i64::MIN`.
    pub fn apply(self, cell: impl Into<Cell>) -> Option<Cell> {
        let Cell { x, y } = cell.into();
        let (x, y) = self.map(x.into(), y.into());
        Cell::narrowed(x, y)
    }

    /// The symmetry that does this one first and `next` after it.
    ///
    /// ```
    /// use lifeplane::Symmetry;
    ///
    /// assert_eq!(Symmetry::Rotate90.then(Symmetry::FlipHorizontal), Symmetry::Transpose);
    /// ```
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        // The cell (1, 2) lies on no mirror, so each symmetry takes it somewhere else.
        let (x, y) = self.map(1, 2);
        let product = Self::ALL.into_iter().find(|both| both.map(1, 2) == next.map(x, y));
        product.expect("the symmetries form a group")
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            _ => self,
        }
    }

    pub(crate) const fn map(self, x: i128, y: i128) -> (i128, i128) {
        match self {
            Self::Identity => (x, y),
            Self::Rotate90 => (-y, x),
            Self::Rotate180 => (-x, -y),
            Self::Rotate270 => (y, -x),
            Self::FlipHorizontal => (-x, y),
            Self::FlipVertical => (x, -y),
            Self::Transpose => (y, x),
            Self::AntiTranspose => (-y, -x),
        }
    }

    pub(crate) const fn swaps_axes(self) -> bool {
        self.map(1, 0).0 == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetries_form_a_group_of_eight() {
        let image = |symmetry: Symmetry| symmetry.apply((1, 2)).unwrap();
        let images = Symmetry::ALL.map(image);
        for first in Symmetry::ALL {
            let mut products = Symmetry::ALL.map(|second| second.apply(image(first)).unwrap());
            products.sort();
            assert!(products.windows(2).all(|pair| pair[0] != pair[1]));
            assert!(products.iter().all(|product| images.contains(product)));
        }
        assert_eq!(Symmetry::Rotate90.apply((1, 0)), Some(Cell::new(0, 1)));
        assert_eq!(Symmetry::Rotate180.apply((i64::MIN, 0)), None);
    }

    #[test]
    fn a_rect_can_span_the_whole_plane() {
        let all = Rect::spanning((i64::MAX, i64::MIN), (i64::MIN, i64::MAX));
        assert_eq!((all.width(), all.height()), (1 << 64, 1 << 64));
        assert!(all.contains((i64::MAX, i64::MAX)));
        assert_eq!(BigRect::from(all).to_rect(), Some(all));
        assert_eq!(BigRect::new(i64::MAX, 0, 2u8, 1u8).to_rect(), None);
    }
}
