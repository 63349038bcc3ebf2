//! The measures of a tile, and the names by which tiles go.

use crate::geometry::Vector;

/// The cells round a tile that a step reads and spoils, and so the most generations in a step.
pub(super) const MARGIN: u32 = 4;

/// How far live cells can spread before the last generation of a step is made from them.
pub(super) const SPREAD: i32 = MARGIN as i32 - 1;

/// The side of a tile.
pub(super) const SPAN: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Even,
    Odd,
}

impl Phase {
    pub(super) fn other(self) -> Self {
        if self == Self::Even { Self::Odd } else { Self::Even }
    }

    pub(super) fn shift(self) -> u32 {
        self as u32 * MARGIN
    }
}

/// The place of a tile along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TileIndex(pub(super) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) x: TileIndex,
    pub(super) y: TileIndex,
}

impl Position {
    /// Where the tile starts on an infinite grid.
    pub(super) fn corner(self, phase: Phase) -> Vector {
        let start =
            |tile: TileIndex| i128::from(tile.0) * i128::from(SPAN) + i128::from(phase.shift());
        (start(self.x), start(self.y))
    }
}

/// The slot that a tile occupies in the arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TileId(pub(super) u32);

impl TileId {
    /// A slot that is always empty, and stands in for every missing tile.
    pub(super) const ABSENT: Self = Self(0);

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        self.0 as usize
    }
}

/// A set of a tile's three neighbours in one phase: across, down or up, and diagonal.
pub(super) type Sides = u8;
