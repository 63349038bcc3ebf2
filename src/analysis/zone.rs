//! Boxes that contain objects, and whether moving boxes can ever come close.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::geometry::{Cell, Rect};

/// A displacement, or a direction of travel.
pub(super) type Vector = (i128, i128);

/// Cells further apart than this share no neighbour, and so cannot affect each other.
const REACH: i128 = 2;

/// A box with its corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Zone {
    pub(super) min: Vector,
    pub(super) max: Vector,
}

impl Zone {
    pub(super) fn of(cell: Cell) -> Self {
        let point = (cell.x.into(), cell.y.into());
        Self { min: point, max: point }
    }

    pub(super) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(Self::of).reduce(Self::union)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    pub(super) fn moved(self, (dx, dy): Vector) -> Self {
        Self { min: (self.min.0 + dx, self.min.1 + dy), max: (self.max.0 + dx, self.max.1 + dy) }
    }

    pub(super) fn inflated(self, margin: i128) -> Self {
        self.moved((-margin, -margin)).union(self.moved((margin, margin)))
    }

    pub(super) fn to_rect(self) -> Rect {
        let corner = |(x, y): Vector| Cell::new(x as i64, y as i64);
        Rect::spanning(corner(self.min), corner(self.max))
    }

    /// When, among `times`, this box is within reach of `other`, if it moves smoothly by `travel`
    /// in each `period`.
    pub(super) fn times_near(
        self,
        other: Self,
        travel: Vector,
        period: u64,
        times: RangeInclusive<i64>,
    ) -> Option<RangeInclusive<i64>> {
        let (target, period) = (other.inflated(REACH), i128::from(period));
        let (mut first, mut last) = (i128::from(*times.start()), i128::from(*times.end()));
        for (near, far, speed) in [
            (target.min.0 - self.max.0, target.max.0 - self.min.0, travel.0),
            (target.min.1 - self.max.1, target.max.1 - self.min.1, travel.1),
        ] {
            let (near, far) = if speed < 0 { (-far, -near) } else { (near, far) };
            if speed != 0 {
                first = first.max(Integer::div_ceil(&(near * period), &speed.abs()));
                last = last.min(Integer::div_floor(&(far * period), &speed.abs()));
            } else if near > 0 || far < 0 {
                return None;
            }
        }
        (first <= last).then_some(first as i64..=last as i64)
    }

    /// Whether this box can come within reach of `other` by going any distance along each of the
    /// given directions. If not, a straight line parts them for good.
    pub(super) fn may_reach(self, other: Self, directions: &[Vector]) -> bool {
        let target = other.inflated(REACH);
        // The displacements at which the boxes overlap.
        let min = (target.min.0 - self.max.0, target.min.1 - self.max.1);
        let max = (target.max.0 - self.min.0, target.max.1 - self.min.1);
        let parts = |(x, y): Vector| {
            directions.iter().all(|&(dx, dy)| x * dx + y * dy >= 0)
                && (x * min.0).max(x * max.0) + (y * min.1).max(y * max.1) < 0
        };
        let normals = directions.iter().flat_map(|&(dx, dy)| [(-dy, dx), (dy, -dx)]);
        !([(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().chain(normals)).any(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_reaches_only_what_lies_ahead() {
        let point = |x, y| Zone::of(Cell::new(x, y));
        assert!(point(0, 0).may_reach(point(5000, 5004), &[(1, 1)]));
        assert!(!point(0, 0).may_reach(point(5000, 5005), &[(1, 1)]));
        assert!(!point(0, 0).may_reach(point(-3, -3), &[(1, 1)]));
        assert!(point(0, 0).may_reach(point(100, 7), &[(1, 1), (1, -1)]));
    }
}
