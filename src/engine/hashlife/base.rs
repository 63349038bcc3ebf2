//! The base case: four leaves go through the kernel, and the leaf in their middle comes out.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::engine::kernel::{Bits, Block, Evolve, Kernel};
use crate::quadtree::{Access, Leaf, Node, Quad, Shortage};

pub(super) struct BaseCase {
    pub(super) kernel: Kernel,
    blocks: Vec<Block>,
    middles: Vec<Leaf>,
}

impl BaseCase {
    /// After this many generations, the middle 16×16 of 32×32 cells is all that is still right.
    pub(super) const GENERATIONS: u32 = 8;

    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, blocks: Vec::new(), middles: Vec::new() }
    }

    /// The result of one square of leaves.
    #[inline(always)]
    pub(super) fn middle<S: Simd>(&mut self, simd: S, store: &Access<'_>, square: Quad) -> Leaf {
        let cells = joined(simd, store, square);
        middle_of(match &mut self.kernel {
            Kernel::Life(life) => life.advance(simd, cells, Self::GENERATIONS),
            Kernel::Circuit(gates) => gates.advance(simd, cells, Self::GENERATIONS),
        })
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
                let Self { kernel, blocks, middles } = self;
                middles.resize(squares.len(), Leaf::default());
                match kernel {
                    Kernel::Life(life) => {
                        for (middle, &square) in middles.iter_mut().zip(squares) {
                            let cells = joined(simd, store, square);
                            *middle = middle_of(life.advance(simd, cells, generations));
                        }
                    }
                    Kernel::Circuit(gates) => {
                        blocks.clear();
                        for &square in squares {
                            blocks.push(joined(simd, store, square).store());
                        }
                        gates.advance_batch(simd, blocks, generations);
                        for (middle, block) in middles.iter_mut().zip(&*blocks) {
                            *middle = middle_of(Bits::load(simd, block));
                        }
                    }
                }
                store.leaves(simd, middles, results);
            },
        );
        Ok(())
    }
}

#[inline(always)]
fn joined<S: Simd>(simd: S, store: &Access<'_>, [nw, ne, sw, se]: Quad) -> Bits<S> {
    let top = widen(simd, store.cells(nw)) | widen(simd, store.cells(ne)) << 16;
    let bottom = widen(simd, store.cells(sw)) | widen(simd, store.cells(se)) << 16;
    Bits::from_halves(top, bottom)
}

#[inline(always)]
fn middle_of<S: Simd>(cells: Bits<S>) -> Leaf {
    let (upper, lower) = (cells.middle_rows() >> 8).split();
    Leaf(upper.narrow(lower).to_array())
}

#[inline(always)]
fn widen<S: Simd>(simd: S, leaf: Leaf) -> u32x16<S> {
    let (upper, lower) = fearless_simd::u16x16::load_array(simd, leaf.0).widen();
    upper.combine(lower)
}
