//! Any rule but Life, run in the fastest way that suits it.

use fearless_simd::Simd;

use super::interpreter::Interpreter;
use super::totalistic::Totalistic;
use super::{Bits, Block, Evolve};
use crate::rule::Table;

#[derive(Clone)]
pub(crate) struct Circuit {
    coming: Wiring,
    /// That for every other generation, if the rule strobes.
    other: Option<Box<Wiring>>,
}

#[derive(Clone)]
enum Wiring {
    Totalistic(Totalistic),
    Interpreted(Interpreter),
}

impl Wiring {
    fn new(table: &Table) -> Self {
        Totalistic::new(table)
            .map_or_else(|| Self::Interpreted(Interpreter::new(table)), Self::Totalistic)
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, blocks: &mut [Block], generations: u32) {
        match self {
            Self::Totalistic(rule) => rule.advance(simd, blocks, generations),
            Self::Interpreted(rule) => rule.advance(simd, blocks, generations),
        }
    }
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        Self { coming: Wiring::new(table), other: None }
    }

    pub(super) fn alternating(coming: &Table, other: &Table) -> Self {
        Self { coming: Wiring::new(coming), other: Some(Wiring::new(other).into()) }
    }

    #[cfg(test)]
    pub(super) fn is_totalistic(&self) -> bool {
        matches!(self.coming, Wiring::Totalistic(_))
    }

    /// Moves on by a generation, and says whether that changes anything.
    pub(super) fn tick(&mut self) -> bool {
        self.other.as_mut().map(|other| std::mem::swap(&mut self.coming, other)).is_some()
    }

    #[inline(always)]
    fn wiring(&mut self, ahead: u32) -> &mut Wiring {
        self.other.as_deref_mut().filter(|_| ahead % 2 == 1).unwrap_or(&mut self.coming)
    }
}

impl Evolve for Circuit {
    const IS_FASTER_IN_BATCHES: bool = true;

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, cells: Bits<S>, ahead: u32) -> Bits<S> {
        let mut blocks = [cells.store()];
        self.wiring(ahead).advance(simd, &mut blocks, 1);
        Bits::load(simd, &blocks[0])
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, cells: Bits<S>, generations: u32) -> Bits<S> {
        let mut blocks = [cells.store()];
        self.advance_batch(simd, &mut blocks, generations);
        Bits::load(simd, &blocks[0])
    }

    #[inline(always)]
    fn advance_batch<S: Simd>(&mut self, simd: S, blocks: &mut [Block], generations: u32) {
        if self.other.is_none() {
            self.coming.advance(simd, blocks, generations);
        } else {
            (0..generations).for_each(|ahead| self.wiring(ahead).advance(simd, blocks, 1));
        }
    }
}
