//! Rules in which only a cell and the number of its live neighbours matter.
//!
//! The next state depends on the cell and the four bits of its square's total. One [`Gate`] of
//! the cell and the two low bits gives it for totals up to 3, and another tells where totals from 4
//! to 7 differ. Totals of 8 and 9 pass for 0 and 1, and are corrected only if the rule needs it.

use fearless_simd::Simd;

use super::gate::Gate;
use super::{Bits, Block, Total};
use crate::rule::{Neighbourhood, Table};

#[derive(Clone, Copy)]
pub(crate) struct Totalistic {
    below_four: Gate,
    change_from_four: Gate,
    /// A gate is off when its inputs are, so with B4 the change is kept as its complement.
    is_change_complemented: bool,
    is_born_with_eight: bool,
    survival_tells_eight_from_none: bool,
}

impl Totalistic {
    /// It is `None` if the arrangement of the neighbours matters, or cells are born from nothing.
    pub(super) fn new(table: &Table) -> Option<Self> {
        // Bit `2 * total + cell` is the next state.
        let case = |cells: Neighbourhood| 2 * cells.0.count_ones() + u32::from(cells.is_alive());
        let mut seen = [0u32; 2];
        for cells in Neighbourhood::all() {
            seen[usize::from(table.lives(cells))] |= 1 << case(cells);
        }
        let [dies, lives] = seen;
        if dies & lives != 0 || table.lives(Neighbourhood::EMPTY) {
            return None;
        }
        let fate = |total: u32, cell: u32| lives >> (2 * total + cell) & 1 == 1;
        // No live cell has a total of 0, which leaves that case free for a total of 8.
        let below_four = lives as u8 | u8::from(fate(8, 1)) << 1;
        let change = below_four ^ (lives >> 8) as u8;
        let is_change_complemented = change & 1 == 1;
        Some(Self {
            below_four: Gate::new(below_four),
            change_from_four: Gate::new(if is_change_complemented { !change } else { change }),
            is_change_complemented,
            is_born_with_eight: fate(8, 0),
            survival_tells_eight_from_none: fate(9, 1) != fate(1, 1),
        })
    }

    /// Kept out of line, so that there is one copy of the gates for each instruction set.
    #[inline(never)]
    pub(super) fn advance<S: Simd>(&self, simd: S, blocks: &mut [Block], generations: u32) {
        simd.vectorize(
            #[inline(always)]
            || {
                for _ in 0..generations {
                    for block in &mut *blocks {
                        *block = self.next(simd, Bits::load(simd, block)).store();
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, cells: Bits<S>) -> Bits<S> {
        let Total { ones, twos: [first, second], fours } = Total::of(cells);
        let carry = first & second;
        let inputs = [first ^ second, ones, cells];
        let from_four = fours ^ carry;
        let change = self.change_from_four.apply(simd, &inputs);
        let mut change =
            if self.is_change_complemented { from_four & !change } else { from_four & change };
        match (self.is_born_with_eight, self.survival_tells_eight_from_none) {
            (false, false) => {}
            (true, false) => change = change | (fours & carry & !cells),
            (false, true) => change = change | (fours & carry & ones),
            (true, true) => change = change | (fours & carry & (ones | !cells)),
        }
        self.below_four.apply(simd, &inputs) ^ change
    }
}
