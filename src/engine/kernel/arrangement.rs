//! Facts about how a cell's live neighbours are arranged, which no rotation or reflection changes.
//!
//! With the count, they tell nearly all of Hensel's letters apart. A circuit that reads them need
//! not spell out each arrangement in each of its orientations.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// *Sides* are the neighbours to the north, east, south and west, and *corners* the other four.
#[derive(Clone, Copy)]
pub(super) enum Arrangement {
    OddSides,
    TwoOrThreeSides,
    OppositeSides,
    OppositeCorners,
    /// A corner and both sides next to it are alive, or all three dead.
    LiveBend,
    DeadBend,
    /// A side and both corners next to it.
    LiveLine,
    DeadLine,
    /// A side and a corner next to it.
    LivePair,
    DeadPair,
}

impl Arrangement {
    pub(super) const ALL: [Self; 10] = [
        Self::OddSides,
        Self::TwoOrThreeSides,
        Self::OppositeSides,
        Self::OppositeCorners,
        Self::LiveBend,
        Self::DeadBend,
        Self::LiveLine,
        Self::DeadLine,
        Self::LivePair,
        Self::DeadPair,
    ];

    /// Where the fact holds, given the neighbours in reading order. They can be anything that holds
    /// many cells: vector registers, or the truth tables that describe them.
    #[inline(always)]
    pub(super) fn among<T>(self, [nw, n, ne, w, e, sw, s, se]: [T; 8]) -> T
    where
        T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::OddSides => n ^ s ^ w ^ e,
            Self::TwoOrThreeSides => (n & s) ^ (w & e) ^ ((n ^ s) & (w ^ e)),
            Self::OppositeSides => (n & s) | (w & e),
            Self::OppositeCorners => (nw & se) | (ne & sw),
            Self::LiveBend => (n & ((nw & w) | (ne & e))) | (s & ((sw & w) | (se & e))),
            Self::DeadBend => !((n | ((nw | w) & (ne | e))) & (s | ((sw | w) & (se | e)))),
            Self::LiveLine => (nw & ((n & ne) | (w & sw))) | (se & ((s & sw) | (e & ne))),
            Self::DeadLine => !((nw | ((n | ne) & (w | sw))) & (se | ((s | sw) & (e | ne)))),
            Self::LivePair => (n & (nw | ne)) | (s & (sw | se)) | (w & (nw | sw)) | (e & (ne | se)),
            Self::DeadPair => {
                !((n | (nw & ne)) & (s | (sw & se)) & (w | (nw & sw)) & (e | (ne & se)))
            }
        }
    }
}
