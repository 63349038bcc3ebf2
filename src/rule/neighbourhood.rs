//! A 3×3 square of cells as a number, and a set of such squares.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::geometry::Symmetry;

/// Nine cells in nine bits. From the highest: NW, N, NE, W, centre, E, SW, S, SE.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Neighbourhood(pub(crate) u16);

impl Neighbourhood {
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const CENTRE: Self = Self(0b000_010_000);

    /// Where each of the nine cells lies, in reading order.
    pub(crate) const OFFSETS: [(i64, i64); 9] =
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..512).map(Self)
    }

    /// The neighbourhood in which only the cell at this offset from the centre is alive.
    pub(crate) const fn only(dx: i64, dy: i64) -> Self {
        Self(1 << (4 - dx - 3 * dy))
    }

    pub(crate) const fn has(self, cells: Self) -> bool {
        self.0 & cells.0 != 0
    }

    pub(crate) const fn is_alive(self) -> bool {
        self.has(Self::CENTRE)
    }

    /// How many of the eight neighbours are alive.
    pub(crate) const fn count(self) -> u32 {
        (self.0 & !Self::CENTRE.0).count_ones()
    }

    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        let live = Self::OFFSETS.into_iter().filter(|&(dx, dy)| self.has(Self::only(dx, dy)));
        let moved = live.map(|(dx, dy)| symmetry.map(dx.into(), dy.into()));
        Self(moved.map(|(dx, dy)| Self::only(dx as i64, dy as i64).0).sum())
    }
}

/// A set of neighbourhoods. A rule is the set of those whose centre lives on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub(crate) const NONE: Self = Self([0; 8]);

    pub(crate) const LIFE: Self = {
        let (mut table, mut cells) = (Self::NONE, Neighbourhood::EMPTY);
        while cells.0 < 512 {
            if cells.count() == 3 || (cells.count() == 2 && cells.is_alive()) {
                table.insert(cells);
            }
            cells.0 += 1;
        }
        table
    };

    pub(crate) fn from_fn(mut member: impl FnMut(Neighbourhood) -> bool) -> Self {
        let mut table = Self::NONE;
        Neighbourhood::all().filter(|&cells| member(cells)).for_each(|cells| table.insert(cells));
        table
    }

    pub(crate) const fn insert(&mut self, cells: Neighbourhood) {
        self.0[cells.0 as usize / 64] |= 1 << (cells.0 % 64);
    }

    #[inline]
    pub(crate) const fn lives(&self, cells: Neighbourhood) -> bool {
        self.0[cells.0 as usize / 64 % 8] >> (cells.0 % 64) & 1 == 1
    }

    /// The table that does with dead cells what this does with live ones.
    pub(crate) fn with_inputs_inverted(&self) -> Self {
        Self(std::array::from_fn(|at| self.0[7 - at].reverse_bits()))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[cfg(test)]
    pub(crate) fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The cells of a neighbourhood that can ever make a difference.
    pub(crate) fn inputs(&self) -> Neighbourhood {
        let matters = |&bit: &u16| {
            Neighbourhood::all().any(|n| self.lives(n) != self.lives(Neighbourhood(n.0 ^ bit)))
        };
        Neighbourhood((0..9).map(|index| 1 << index).filter(matters).sum())
    }
}

macro_rules! set_operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Table {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
set_operators!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Table {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
