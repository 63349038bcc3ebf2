//! Boxes that contain objects, and whether moving boxes can ever come close.

use std::ops::RangeInclusive;

use crate::geometry::{Cell, Rect};

/// A displacement, or a direction of travel.
pub(crate) type Vector = (i128, i128);

/// Generations after some agreed moment or, if negative, before it.
pub(crate) type Time = i128;

/// Later than any ship can fly within the range of `i64`.
pub(crate) const FOREVER: Time = 1 << 100;

/// Cells further apart than this share no neighbour, and so cannot affect each other.
pub(crate) const REACH: i128 = 2;

/// Divides by a positive number and rounds down, in a machine word where that is wide enough.
#[inline]
pub(crate) fn floor_div(dividend: i128, divisor: i128) -> i128 {
    match (i64::try_from(dividend), i64::try_from(divisor)) {
        (_, Ok(1)) => dividend,
        (Ok(dividend), Ok(divisor)) => dividend.div_euclid(divisor).into(),
        _ => dividend.div_euclid(divisor),
    }
}

/// A box with its corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Zone {
    pub(crate) min: Vector,
    pub(crate) max: Vector,
}

impl Zone {
    pub(crate) fn of(cell: Cell) -> Self {
        let point = (cell.x.into(), cell.y.into());
        Self { min: point, max: point }
    }

    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(Self::of).reduce(Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    pub(crate) fn moved(self, (dx, dy): Vector) -> Self {
        Self { min: (self.min.0 + dx, self.min.1 + dy), max: (self.max.0 + dx, self.max.1 + dy) }
    }

    pub(crate) fn inflated(self, margin: i128) -> Self {
        Self {
            min: (self.min.0 - margin, self.min.1 - margin),
            max: (self.max.0 + margin, self.max.1 + margin),
        }
    }

    /// The cells along the longer side.
    pub(crate) fn side(self) -> i128 {
        (self.max.0 - self.min.0).max(self.max.1 - self.min.1) + 1
    }

    /// The fewest king's moves from this box to another, or at most 0 if they overlap.
    pub(crate) fn distance(self, other: Self) -> i128 {
        let across = (other.min.0 - self.max.0).max(self.min.0 - other.max.0);
        across.max(other.min.1 - self.max.1).max(self.min.1 - other.max.1)
    }

    pub(crate) fn to_rect(self) -> Rect {
        let corner = |(x, y): Vector| Cell::new(x as i64, y as i64);
        Rect::spanning(corner(self.min), corner(self.max))
    }

    /// When, among `times`, this box is within reach of `other`, if it moves smoothly by `travel`
    /// in each `period`.
    #[inline(always)]
    pub(crate) fn times_near(
        self,
        other: Self,
        travel: Vector,
        period: Time,
        times: RangeInclusive<Time>,
    ) -> Option<RangeInclusive<Time>> {
        let target = other.inflated(REACH);
        let (mut first, mut last) = times.into_inner();
        for (near, far, speed) in [
            (target.min.0 - self.max.0, target.max.0 - self.min.0, travel.0),
            (target.min.1 - self.max.1, target.max.1 - self.min.1, travel.1),
        ] {
            let (near, far) = if speed < 0 { (-far, -near) } else { (near, far) };
            if speed != 0 {
                first = first.max(-floor_div(-near * period, speed.abs()));
                last = last.min(floor_div(far * period, speed.abs()));
            } else if near > 0 || far < 0 {
                return None;
            }
        }
        (first <= last).then_some(first..=last)
    }
}

impl From<Rect> for Zone {
    /// An empty rectangle gives a box that ends before it starts.
    fn from(rect: Rect) -> Self {
        let min = (rect.x().into(), rect.y().into());
        Self { min, max: (min.0 + rect.width() as i128 - 1, min.1 + rect.height() as i128 - 1) }
    }
}
