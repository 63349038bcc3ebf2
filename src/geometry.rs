//! Cells, rectangles and the symmetries of the square grid.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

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

/// A rectangle of cells within the range of `i64`.
///
/// Its sides are measured in `u128`, since a pattern can be 2^64 cells wide.
///
/// ```
/// use lifeplane::Rect;
///
/// let rect = Rect::new(-1, -1, 3, 2);
/// assert!(rect.contains((1, 0)) && !rect.contains((2, 0)));
/// assert_eq!(Rect::new(i64::MAX, 0, 10, 1).width(), 1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    corner: Cell,
    width: u128,
    height: u128,
}

impl Rect {
    pub(crate) const EVERYTHING: Self =
        Self { corner: Cell::new(i64::MIN, i64::MIN), width: 1 << 64, height: 1 << 64 };

    /// The rectangle whose top left cell is `(x, y)`. What would lie past `i64::MAX` is cut off.
    pub fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        let clip = |start: i64, length: u64| {
            u128::from(length).min(u128::from(i64::MAX.abs_diff(start)) + 1)
        };
        Self { corner: Cell::new(x, y), width: clip(x, width), height: clip(y, height) }
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: impl Into<Cell>, b: impl Into<Cell>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self {
            corner: Cell::new(a.x.min(b.x), a.y.min(b.y)),
            width: u128::from(a.x.abs_diff(b.x)) + 1,
            height: u128::from(a.y.abs_diff(b.y)) + 1,
        }
    }

    /// The smallest rectangle that holds all the cells, if there are any.
    pub(crate) fn enclosing(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let corners = cells.into_iter().map(|cell| (cell, cell)).reduce(|(min, max), (cell, _)| {
            let min = Cell::new(min.x.min(cell.x), min.y.min(cell.y));
            (min, Cell::new(max.x.max(cell.x), max.y.max(cell.y)))
        });
        corners.map(|(min, max)| Self::spanning(min, max))
    }

    /// The leftmost column.
    pub const fn x(&self) -> i64 {
        self.corner.x
    }

    /// The top row.
    pub const fn y(&self) -> i64 {
        self.corner.y
    }

    /// The number of columns.
    pub const fn width(&self) -> u128 {
        self.width
    }

    /// The number of rows.
    pub const fn height(&self) -> u128 {
        self.height
    }

    /// Whether the cell lies inside.
    pub fn contains(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        let within = |at: i64, start: i64, length: u128| {
            at >= start && u128::from(at.abs_diff(start)) < length
        };
        within(cell.x, self.x(), self.width) && within(cell.y, self.y(), self.height)
    }

    /// Every cell of a rectangle that is small enough to list.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let row =
            move |y| (0..self.width as i64).map(move |x| Cell::new(self.x() + x, self.y() + y));
        (0..self.height as i64).flat_map(row)
    }

    pub(crate) const fn top_left(&self) -> Cell {
        self.corner
    }

    /// The last cell inside, unless the rectangle is empty.
    pub(crate) fn bottom_right(&self) -> Option<Cell> {
        let last = |start: i64, length: u128| Some(start as i128 + length.checked_sub(1)? as i128);
        Cell::narrowed(last(self.x(), self.width)?, last(self.y(), self.height)?)
    }
}

/// A rectangle of any size, anywhere: the bounds of a [`Universe`](crate::Universe).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BigRect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl BigRect {
    /// The rectangle whose top left cell is `(x, y)`.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The same rectangle, if all of it is within the range of `i64`.
    pub fn to_rect(&self) -> Option<Rect> {
        let corner = Cell::new(self.x.to_i64()?, self.y.to_i64()?);
        let (width, height) = (self.width.to_u128()?, self.height.to_u128()?);
        let fits = |start: i64, length: u128| length <= u128::from(i64::MAX.abs_diff(start)) + 1;
        (fits(corner.x, width) && fits(corner.y, height)).then_some(Rect { corner, width, height })
    }
}

impl From<Rect> for BigRect {
    fn from(rect: Rect) -> Self {
        Self::new(rect.x(), rect.y(), rect.width, rect.height)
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
