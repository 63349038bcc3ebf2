//! A 32×32 bitmap in which to look closely at a few cells.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::engine::kernel::SIDE;
use crate::geometry::{Vector, Zone};
use crate::quadtree::Patch;

/// Bit `x` of row `y` is the cell `(x, y)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame(pub(crate) [u32; SIDE]);

impl Frame {
    pub(crate) const EMPTY: Self = Self([0; SIDE]);
    /// The box that it covers, from its own corner.
    pub(crate) const ZONE: Zone = Zone { min: (0, 0), max: (SIDE as i128 - 1, SIDE as i128 - 1) };

    /// All but the border, which a generation spoils.
    pub(crate) const INSIDE: Self = {
        let mut rows = [u32::MAX >> 2 << 1; SIDE];
        (rows[0], rows[SIDE - 1]) = (0, 0);
        Self(rows)
    };

    /// The corner of the frame that has this box in its middle.
    pub(crate) fn corner_around(Zone { min, max }: Zone) -> Vector {
        let start = |first: i128, last: i128| (first + last + 1 - SIDE as i128) >> 1;
        (start(min.0, max.0), start(min.1, max.1))
    }

    /// The part of a patch that lies in the frame with the given corner.
    pub(crate) fn of(patch: Patch<'_>, corner: Vector) -> Self {
        let mut frame = Self::EMPTY;
        frame.draw(patch, corner);
        frame
    }

    #[inline(always)]
    pub(crate) fn draw(&mut self, patch: Patch<'_>, corner: Vector) {
        patch.draw_on(&mut self.0, corner);
    }

    pub(crate) fn patch(&self, (x, y): Vector) -> Patch<'_> {
        Patch { x, y, rows: &self.0 }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    pub(crate) fn population(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The box round its live cells.
    #[inline(always)]
    pub(crate) fn zone(&self) -> Option<Zone> {
        let bits = [self.0.iter().fold(0, |any, row| any | row), self.occupied_rows()];
        (bits[0] != 0)
            .then(|| Zone::new(bits.map(u32::trailing_zeros), bits.map(u32::ilog2)).map(i128::from))
    }

    /// A bit for each row that has a live cell.
    #[inline(always)]
    pub(crate) fn occupied_rows(&self) -> u32 {
        (0..SIDE).fold(0, |bits, y| bits | if self.0[y] == 0 { 0 } else { 1 << y })
    }

    /// Every cell that has one of these in its neighbourhood.
    pub(crate) fn aura(self) -> Self {
        let mut wide = [0; SIDE + 2];
        wide[1..].iter_mut().zip(self.0).for_each(|(wide, row)| *wide = row << 1 | row | row >> 1);
        Self(std::array::from_fn(|y| wide[y] | wide[y + 1] | wide[y + 2]))
    }

    /// The cells that can be reached from `seed` by hops of at most `hop`.
    pub(crate) fn joined_to(self, mut seed: Self, hop: u32) -> Self {
        loop {
            let grown = (0..hop).fold(seed, |cells, _| cells.aura()) & self;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }
}

macro_rules! rowwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Frame {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|y| self.0[y].$method(other.0[y])))
            }
        }
    )*};
}
rowwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
