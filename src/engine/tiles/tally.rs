//! The population of a plane, at a cost that follows what has changed.

use fearless_simd::Level;

use super::set::TileSet;
use crate::engine::kernel::Block;
use crate::platform::dispatch;

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Each slot's population when it was last counted, and their sum.
    counts: Vec<u16>,
    total: u64,
    /// The slots that may have changed since.
    pub(super) stale: TileSet,
}

impl Tally {
    pub(super) fn fit(&mut self, slots: usize) {
        self.counts.resize(slots, 0);
        self.stale.fit(slots);
    }

    pub(super) fn population(&self, plane: &[Block]) -> u64 {
        self.stale.iter().fold(self.total, |total, tile| {
            total + plane[tile.slot()].population() - u64::from(self.counts[tile.slot()])
        })
    }

    pub(super) fn recount(&mut self, simd: Level, plane: &[Block]) {
        dispatch!(simd, _ => for (first, word) in (0..).step_by(64).zip(&mut self.stale.0) {
            while *word != 0 {
                let slot = first + word.trailing_zeros() as usize;
                let population = plane[slot].population();
                self.total = self.total + population - u64::from(self.counts[slot]);
                self.counts[slot] = population as u16;
                *word &= *word - 1;
            }
        });
    }
}
