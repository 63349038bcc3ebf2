//! Squares of tiles: the entries of their hash map, and the places that ships keep away from.

use super::layout::{MARGIN, Position, SPAN, SPREAD, TileId};
use crate::flight::{Course, floor_div};
use crate::geometry::Zone;

/// The tiles along a district's side.
const TILES_ACROSS: usize = 4;

const CELLS_ACROSS: i128 = TILES_ACROSS as i128 * SPAN as i128;

/// The tiles of a district, row by row.
pub(super) type Residents = [[TileId; TILES_ACROSS]; TILES_ACROSS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct District(i64, i64);

/// The least, as a label in [`Traffic`](crate::flight::Traffic) needs.
impl Default for District {
    fn default() -> Self {
        Self(i64::MIN, i64::MIN)
    }
}

impl District {
    /// The district of a tile, and its column and row there.
    pub(super) fn of(Position { x, y }: Position) -> (Self, [usize; 2]) {
        const SIDE: i64 = TILES_ACROSS as i64;
        let district = Self(x.0.div_euclid(SIDE), y.0.div_euclid(SIDE));
        (district, [x.0.rem_euclid(SIDE) as usize, y.0.rem_euclid(SIDE) as usize])
    }

    /// The districts that hold a box of an infinite grid, in the even phase.
    pub(super) fn under(zone: Zone) -> impl Iterator<Item = Self> {
        zone.map(|at| floor_div(at, CELLS_ACROSS) as i64).points().map(|(x, y)| Self(x, y))
    }

    /// Everywhere that its cells can be, in either phase and in the course of a step.
    pub(super) fn course(self) -> Course {
        let last = CELLS_ACROSS - 1 + i128::from(MARGIN);
        let corner = (i128::from(self.0) * CELLS_ACROSS, i128::from(self.1) * CELLS_ACROSS);
        Course::still(Zone::new((0, 0), (last, last)).inflated(SPREAD.into()).moved(corner))
    }
}
