//! How many cells lived through the last generation, at a cost that follows the busy tiles.
//!
//! With the two populations, this gives the number of cells that changed. Unlike those, survivors
//! lie only on tiles that exist. A tile that sleeps reads and holds what it did two generations
//! ago, so its count from then still stands.

use super::field::Field;
use super::special::step_special;
use crate::engine::kernel::{Bits, Life};
use crate::platform::dispatch;

#[derive(Clone, Default)]
pub(super) struct Survivors {
    /// For each phase, the survivors in each slot, and their sum.
    counts: [Vec<u16>; 2],
    totals: [u64; 2],
}

impl Survivors {
    /// The survivors on the tiles. To be asked straight after every step, each of one generation.
    pub(super) fn count(&mut self, field: &Field) -> u64 {
        let (map, now, before) = (&field.map, field.phase as usize, field.phase.other());
        let slots = map.positions.len();
        if self.counts.iter().any(|counts| counts.len() > slots) {
            // The tiles have been compacted.
            *self = Self::default();
        }
        let (counts, total) = (&mut self.counts[now], &mut self.totals[now]);
        let uncounted = counts.len().max(1)..slots;
        counts.resize(slots, 0);
        let visited = field.visited().map(|tile| tile.slot());

        // A step of no generations only lines the earlier cells up with the staggered tile.
        let step = map.replay(field.simd, before, 0);
        let plane = field.plane();
        dispatch!(field.simd, simd => for slot in uncounted.chain(visited) {
            let earlier = if step.links[slot].special {
                Bits::load(simd, &step_special(simd, &mut Life, &step, slot, &step.blocks(slot)))
            } else {
                step.window(simd, slot)
            };
            let count = (earlier & Bits::load(simd, &plane[slot])).store().population();
            *total = *total + count - u64::from(counts[slot]);
            counts[slot] = count as u16;
        });
        *total
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::Board;
    use crate::{Universe, catalog};

    #[test]
    fn survivors_are_exact_while_ships_are_launched_and_land() {
        let load = |name| catalog::find(name).unwrap().rle().parse::<Universe>().unwrap();
        let mut universe = load("gosper-gun");
        universe.paste(&load("acorn").to_pattern().unwrap(), (330, 300)).unwrap();
        let (mut before, mut most_ships) = (universe.to_pattern().unwrap(), 0);
        for time in 0..4000 {
            let survivors = universe.step_counting_survivors(crate::platform::Brake::NONE).unwrap();
            let now = universe.to_pattern().unwrap();
            let expected = now.iter().filter(|&cell| before.contains(cell)).count();
            assert_eq!(survivors, expected as u64, "at {time}");
            before = now;
            if let Board::Tiles(tiles) = universe.board() {
                most_ships = tiles.ship_count().max(most_ships);
            }
        }
        assert!(most_ships > 0);
    }
}
