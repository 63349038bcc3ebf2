//! What all threads read during one step.

use fearless_simd::{Level, Simd};

use super::axis::Axis;
use super::layout::{Phase, Position};
use super::map::Links;
use super::visit::window;
use super::walls::Masks;
use crate::engine::kernel::{Bits, Block};

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) simd: Level,
    pub(super) phase: Phase,
    pub(super) generations: u32,
    pub(super) source: &'a [Block],
    pub(super) links: &'a [Links],
    pub(super) positions: &'a [Option<Position>],
    pub(super) axes: (&'a Axis, &'a Axis),
    pub(super) masks: Option<&'a Masks>,
}

impl Step<'_> {
    /// A tile and the three others that it reads.
    #[inline(always)]
    pub(super) fn blocks(&self, slot: usize) -> [Block; 4] {
        let [across, vertical, diagonal] = self.links[slot].neighbours;
        [slot, across.slot(), vertical.slot(), diagonal.slot()].map(|slot| self.source[slot])
    }

    /// The same, in registers.
    #[inline(always)]
    pub(super) fn tiles<S: Simd>(&self, simd: S, slot: usize) -> [Bits<S>; 4] {
        let [across, vertical, diagonal] = self.links[slot].neighbours;
        [
            Bits::load(simd, &self.source[slot]),
            Bits::load(simd, &self.source[across.slot()]),
            Bits::load(simd, &self.source[vertical.slot()]),
            Bits::load(simd, &self.source[diagonal.slot()]),
        ]
    }

    /// The cells that a tile reads, unless it is special.
    #[inline(always)]
    pub(super) fn window<S: Simd>(&self, simd: S, slot: usize) -> Bits<S> {
        match self.phase {
            Phase::Even => window::<_, true>(self.tiles(simd, slot)),
            Phase::Odd => window::<_, false>(self.tiles(simd, slot)),
        }
    }
}
