//! Squares of tiles, for telling quickly that a wide space has none.

use super::layout::{MARGIN, Position, SPAN, SPREAD, TileId};
use crate::geometry::{Vector, Zone};

/// The tiles along a district's side.
pub(super) const TILES_ACROSS: usize = 4;

const CELLS_ACROSS: i32 = TILES_ACROSS as i32 * SPAN as i32;

/// The tiles of a district, row by row.
pub(super) type Residents = [[TileId; TILES_ACROSS]; TILES_ACROSS];

/// A tile's column and row in its district.
pub(super) type Address = [usize; 2];

/// Everywhere that the cells of the first so many tiles can be along an axis, in either phase and
/// in the course of a step. It counts from where they start in the even phase.
const fn sphere(tiles: i32) -> Zone<i32> {
    let last = tiles * SPAN as i32 - 1 + MARGIN as i32 + SPREAD;
    Zone { min: (-SPREAD, -SPREAD), max: (last, last) }
}

/// Everywhere that a tile's cells can be, from its district's corner.
pub(super) fn sphere_of(address: Address) -> Zone<i32> {
    sphere(1).moved(corner_of(address))
}

/// Where a tile starts in the even phase, from its district's corner.
pub(super) fn corner_of(address: Address) -> [i32; 2] {
    address.map(|index| index as i32 * SPAN as i32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct District(i64, i64);

impl District {
    /// Everywhere that its cells can be, from its corner.
    pub(super) const SPHERE: Zone<i32> = sphere(TILES_ACROSS as i32);

    pub(super) fn of(Position { x, y }: Position) -> (Self, Address) {
        const SIDE: i64 = TILES_ACROSS as i64;
        let district = Self(x.0.div_euclid(SIDE), y.0.div_euclid(SIDE));
        (district, [x.0.rem_euclid(SIDE) as usize, y.0.rem_euclid(SIDE) as usize])
    }

    /// The district that holds a cell of an infinite grid in the even phase, and where it is there.
    pub(super) fn at((x, y): Vector) -> (Self, [i32; 2]) {
        // An eighth of a coordinate fits in an `i64`, where division is much cheaper.
        let index = |cell: i128| ((cell >> 3) as i64).div_euclid(i64::from(CELLS_ACROSS / 8));
        let district = Self(index(x), index(y));
        let (left, top) = district.corner();
        (district, [(x - left) as i32, (y - top) as i32])
    }

    /// The districts whose cells can be in a box that is placed from this one's corner. Each comes
    /// with what to add to such a place for it to count from its own corner.
    #[inline]
    pub(super) fn around(self, zone: Zone<i32>) -> impl Iterator<Item = (Self, [i32; 2])> {
        let own = Self::SPHERE;
        let first =
            [0, 1].map(|axis| -(own.along(axis).1 - zone.along(axis).0).div_euclid(CELLS_ACROSS));
        let last =
            [0, 1].map(|axis| (zone.along(axis).1 - own.along(axis).0).div_euclid(CELLS_ACROSS));
        let next = move |&[x, y]: &[i32; 2]| {
            if x < last[0] { Some([x + 1, y]) } else { (y < last[1]).then_some([first[0], y + 1]) }
        };
        std::iter::successors(Some(first), next).map(move |[x, y]| {
            let district = Self(self.0 + i64::from(x), self.1 + i64::from(y));
            (district, [-x * CELLS_ACROSS, -y * CELLS_ACROSS])
        })
    }

    /// Where its first tile starts in the even phase.
    fn corner(self) -> Vector {
        let side = i128::from(CELLS_ACROSS);
        (i128::from(self.0) * side, i128::from(self.1) * side)
    }

    /// Everywhere that its cells can be.
    pub(super) fn sphere(self) -> Zone {
        Self::SPHERE.map(i128::from).moved(self.corner())
    }
}
