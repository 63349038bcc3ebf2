//! Squares of tiles, for telling quickly that a wide space has none.

use super::layout::{MARGIN, Position, SPAN, TileId};
use crate::flight::Zone;

/// The tiles along a district's side.
pub(super) const TILES_ACROSS: usize = 4;

const CELLS_ACROSS: i128 = TILES_ACROSS as i128 * SPAN as i128;

/// The tiles of a district, row by row.
pub(super) type Residents = [[TileId; TILES_ACROSS]; TILES_ACROSS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct District(i64, i64);

impl District {
    /// The district of a tile, and the tile's column and row in it.
    pub(super) fn of(Position { x, y }: Position) -> (Self, usize, usize) {
        const SIDE: i64 = TILES_ACROSS as i64;
        let district = Self(x.0.div_euclid(SIDE), y.0.div_euclid(SIDE));
        (district, x.0.rem_euclid(SIDE) as usize, y.0.rem_euclid(SIDE) as usize)
    }

    /// The districts that hold a box of an infinite grid in the even phase.
    pub(super) fn covering(Zone { min, max }: Zone) -> impl Iterator<Item = Self> {
        // An eighth of a coordinate fits in an `i64`, where division is much cheaper.
        let index = |cell: i128| ((cell >> 3) as i64).div_euclid(CELLS_ACROSS as i64 / 8);
        let columns = index(min.0)..index(max.0) + 1;
        (index(min.1)..index(max.1) + 1).flat_map(move |y| columns.clone().map(move |x| Self(x, y)))
    }

    /// Where its first tile starts in the even phase.
    pub(super) fn corner(self) -> (i128, i128) {
        (i128::from(self.0) * CELLS_ACROSS, i128::from(self.1) * CELLS_ACROSS)
    }

    /// Everywhere that its cells can be, in either phase and in the course of a step.
    pub(super) fn sphere(self) -> Zone {
        let (min, extent) = (self.corner(), CELLS_ACROSS - 1 + i128::from(MARGIN));
        Zone { min, max: (min.0 + extent, min.1 + extent) }.inflated(MARGIN.into())
    }
}
