//! The public rectangles: a corner and a size.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Cell, Zone};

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
    pub(crate) corner: Cell,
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
        let zone = cells.into_iter().map(Zone::<i64>::at).reduce(Zone::union)?;
        Some(Self::spanning(zone.min, zone.max))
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

    /// The width, of a rectangle that is no more than 2^100 or so on a side.
    pub(crate) fn columns(&self) -> i128 {
        self.width.to_i128().unwrap_or(i128::MAX)
    }

    /// The height, likewise.
    pub(crate) fn rows(&self) -> i128 {
        self.height.to_i128().unwrap_or(i128::MAX)
    }

    /// Its part that is within `i64`, and its own corner.
    pub(crate) fn part_within_i64(&self) -> Option<(Rect, i128, i128)> {
        let (x, y) = self.x.to_i128().zip(self.y.to_i128())?;
        let clip = |start: i128, length: i128| {
            let (first, last) =
                (start.max(i64::MIN.into()), start.saturating_add(length - 1).min(i64::MAX.into()));
            (first <= last).then_some((first as i64, last as i64))
        };
        let ((left, right), (top, bottom)) = clip(x, self.columns()).zip(clip(y, self.rows()))?;
        Some((Rect::spanning((left, top), (right, bottom)), x, y))
    }

    pub(crate) fn moved(self, (dx, dy): (BigInt, BigInt)) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let span = |a: BigInt, a_length: BigUint, b: BigInt, b_length: BigUint| {
            let end = (&a + BigInt::from(a_length)).max(&b + BigInt::from(b_length));
            let start = a.min(b);
            ((end - &start).into_parts().1, start)
        };
        let (width, x) = span(self.x, self.width, other.x, other.width);
        let (height, y) = span(self.y, self.height, other.y, other.height);
        Self { x, y, width, height }
    }
}

impl From<Rect> for BigRect {
    fn from(rect: Rect) -> Self {
        Self::new(rect.x(), rect.y(), rect.width, rect.height)
    }
}

impl From<Zone> for Rect {
    /// The box must lie within `i64`.
    fn from(Zone { min, max }: Zone) -> Self {
        Self::spanning((min.0 as i64, min.1 as i64), (max.0 as i64, max.1 as i64))
    }
}

impl From<Rect> for Zone {
    /// An empty rectangle gives a box that ends before it starts.
    fn from(rect: Rect) -> Self {
        let min = (rect.x().into(), rect.y().into());
        Self { min, max: (min.0 + rect.width() as i128 - 1, min.1 + rect.height() as i128 - 1) }
    }
}
