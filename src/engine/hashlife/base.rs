//! The base case: four leaves go through the kernel, and the leaf in their middle comes out.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::engine::kernel::{Bits, Evolve, Kernel};
use crate::quadtree::{Access, Leaf, Node, Quad, Shortage};

pub(super) struct BaseCase {
    pub(super) kernel: Kernel,
    middles: Vec<Leaf>,
}

impl BaseCase {
    /// After this many generations, the middle 16×16 of 32×32 cells is all that is still right.
    pub(super) const GENERATIONS: u32 = 8;

    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, middles: Vec::new() }
    }

    /// The result of one square of leaves.
    #[inline(always)]
    pub(super) fn middle<S: Simd>(&mut self, simd: S, store: &Access<'_>, square: Quad) -> Leaf {
        match &mut self.kernel {
            Kernel::Life(life) => evolve_one(simd, life, store, square, Self::GENERATIONS),
            Kernel::Circuit(gates) => evolve_one(simd, gates, store, square, Self::GENERATIONS),
        }
    }

    /// Replaces `results` by the middle of each square of leaves, `generations` later.
    #[inline(always)]
    pub(super) fn middles<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        squares: &[Quad],
        generations: u32,
        results: &mut Vec<Node>,
    ) -> Result<(), Shortage> {
        store.reserve(0, squares.len())?;
        simd.vectorize(
            #[inline(always)]
            || {
                squares.as_flattened().iter().for_each(|&leaf| store.prefetch_leaf(leaf));
                let middles = &mut self.middles;
                match &mut self.kernel {
                    Kernel::Life(life) => evolve(simd, life, store, squares, generations, middles),
                    Kernel::Circuit(gates) => {
                        evolve(simd, gates, store, squares, generations, middles)
                    }
                }
                store.leaves(simd, middles, results);
            },
        );
        Ok(())
    }
}

#[inline(always)]
fn evolve<S: Simd>(
    simd: S,
    kernel: &mut impl Evolve,
    store: &Access<'_>,
    squares: &[Quad],
    generations: u32,
    middles: &mut Vec<Leaf>,
) {
    middles.resize(squares.len(), Leaf::default());
    for (middle, &square) in middles.iter_mut().zip(squares) {
        *middle = evolve_one(simd, kernel, store, square, generations);
    }
}

#[inline(always)]
fn evolve_one<S: Simd>(
    simd: S,
    kernel: &mut impl Evolve,
    store: &Access<'_>,
    [nw, ne, sw, se]: Quad,
    generations: u32,
) -> Leaf {
    let top = widen(simd, store.cells(nw)) | widen(simd, store.cells(ne)) << 16;
    let bottom = widen(simd, store.cells(sw)) | widen(simd, store.cells(se)) << 16;
    let later = kernel.advance(simd, Bits::from_halves(top, bottom), generations);
    let (upper, lower) = (later.middle_rows() >> 8).split();
    Leaf(upper.narrow(lower).to_array())
}

#[inline(always)]
fn widen<S: Simd>(simd: S, leaf: Leaf) -> u32x16<S> {
    let (upper, lower) = fearless_simd::u16x16::load_array(simd, leaf.0).widen();
    upper.combine(lower)
}
