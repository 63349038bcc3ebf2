//! The rectangle that the crate computes with.

use num_traits::PrimInt;

use super::Cell;

/// A place, a displacement, or a direction of travel.
pub(crate) type Vector = (i128, i128);

/// A box with its corners included. Those near some origin are quicker in `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Zone<N = i128> {
    pub(crate) min: (N, N),
    pub(crate) max: (N, N),
}

impl<N: PrimInt> Zone<N> {
    pub(crate) fn new(min: impl Into<(N, N)>, max: impl Into<(N, N)>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    pub(crate) fn at(point: impl Into<(N, N)> + Copy) -> Self {
        Self::new(point, point)
    }

    /// Its first and last column for axis 0, and otherwise row.
    pub(crate) fn along(self, axis: usize) -> (N, N) {
        if axis == 0 { (self.min.0, self.max.0) } else { (self.min.1, self.max.1) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    pub(crate) fn moved(self, by: impl Into<(N, N)>) -> Self {
        let (dx, dy) = by.into();
        Self { min: (self.min.0 + dx, self.min.1 + dy), max: (self.max.0 + dx, self.max.1 + dy) }
    }

    pub(crate) fn inflated(self, by: N) -> Self {
        Self { min: (self.min.0 - by, self.min.1 - by), max: (self.max.0 + by, self.max.1 + by) }
    }

    pub(crate) fn width(self) -> N {
        self.max.0 - self.min.0 + N::one()
    }

    pub(crate) fn height(self) -> N {
        self.max.1 - self.min.1 + N::one()
    }

    /// The cells along the longer side.
    pub(crate) fn side(self) -> N {
        self.width().max(self.height())
    }

    /// The fewest king's moves from this box to another, or at most 0 if they overlap.
    pub(crate) fn distance(self, other: Self) -> N {
        let across = (other.min.0 - self.max.0).max(self.min.0 - other.max.0);
        across.max(other.min.1 - self.max.1).max(self.min.1 - other.max.1)
    }

    pub(crate) fn map<M>(self, convert: impl Fn(N) -> M) -> Zone<M> {
        let point = |(x, y)| (convert(x), convert(y));
        Zone { min: point(self.min), max: point(self.max) }
    }
}

impl Zone<i64> {
    /// Its places, row by row.
    pub(crate) fn points(self) -> impl Iterator<Item = (i64, i64)> {
        let Self { min, max } = self;
        (min.1..max.1 + 1).flat_map(move |y| (min.0..max.0 + 1).map(move |x| (x, y)))
    }
}

impl Zone {
    pub(crate) fn of(cell: Cell) -> Self {
        Self::at((cell.x.into(), cell.y.into()))
    }

    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(Self::of).reduce(Self::union)
    }
}
