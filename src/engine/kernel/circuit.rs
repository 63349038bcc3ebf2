//! Any rule but Life, run in the fastest way that suits it.

use fearless_simd::Simd;

use super::interpreter::Interpreter;
use super::totalistic::Totalistic;
use super::{Bits, Evolve};
use crate::rule::Table;

#[derive(Clone)]
pub(crate) enum Circuit {
    Totalistic(Totalistic),
    Interpreted(Interpreter),
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        Totalistic::new(table)
            .map_or_else(|| Self::Interpreted(Interpreter::new(table)), Self::Totalistic)
    }
}

impl Evolve for Circuit {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>) -> Bits<S> {
        self.advance(simd, cells, 1)
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, cells: Bits<S>, generations: u32) -> Bits<S> {
        let mut block = cells.store();
        match self {
            Self::Totalistic(rule) => rule.advance(simd, &mut block, generations),
            Self::Interpreted(rule) => rule.advance(simd, &mut block, generations),
        }
        Bits::load(simd, &block)
    }
}
