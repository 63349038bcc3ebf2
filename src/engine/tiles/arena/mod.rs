//! A small field of fixed size, on which one soup after another is run.
//!
//! Its tiles are staggered and sleep exactly as those of a `field` do, and the same code steps
//! them. But a soup has only a dozen awake, so that finding, making and freeing tiles would cost as
//! much as the kernel. Here each tile has a fixed slot, its neighbours lie at fixed distances, and
//! the awake ones are a plain list. A reset clears only those that were used.
//!
//! Time passes in *rounds* of two steps, so that outside this file the cells are always in the even
//! phase. Coordinates count from the top left corner of the arena.

mod cells;
mod envelope;
mod slots;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd};

use self::envelope::Envelope;
use self::slots::{ACROSS, SLOTS, Slot, SlotList};
use super::layout::{MARGIN, SPAN};
use super::visit::{reach, tile_cells, window};
use crate::engine::kernel::{Bits, Block, Evolve, Kernel};
use crate::geometry::{Cell, Zone};
use crate::platform::{dispatch, simd_level};
use crate::rule::Rule;

/// The tiles that have been visited or drawn on. The rest are empty.
struct Used {
    list: Box<SlotList>,
    zone: Option<Zone<i32>>,
    /// Whether one is on the rim, after which the cells may be wrong.
    has_overflowed: bool,
}

impl Used {
    #[inline(always)]
    fn add(&mut self, slot: Slot) {
        if !self.list.contains(slot) {
            self.list.add(slot);
            self.zone = Some(self.zone.map_or(slot.zone(), |zone| zone.union(slot.zone())));
            self.has_overflowed |= slot.is_on_the_rim();
        }
    }
}

/// Everything that a step reads and writes.
struct State {
    /// The cells of each tile, in the even phase and in the odd.
    tiles: Box<[[Block; 2]; SLOTS]>,
    /// The tiles to visit in the next step from each phase.
    awake: [Box<SlotList>; 2],
    used: Used,
    envelope: Envelope,
    /// The tiles of a step, for a kernel that takes them all at once.
    batch: Vec<Block>,
}

pub(crate) struct Arena {
    state: State,
    /// The cells at the start of a recording, for each tile that had been used.
    recorded: Vec<Block>,
    kernel: Kernel,
    simd: Level,
}

impl Arena {
    /// The generations in a round.
    pub(crate) const ROUND: u64 = 2 * MARGIN as u64;

    /// The coordinates of the middle cell.
    pub(crate) const MIDDLE: i64 = (ACROSS / 2 * SPAN as usize + MARGIN as usize) as i64;

    /// An empty arena, for a rule on the infinite plane.
    pub(crate) fn new(rule: &Rule) -> Self {
        let state = State {
            tiles: bytemuck::zeroed_box(),
            awake: [SlotList::new(), SlotList::new()],
            used: Used { list: SlotList::new(), zone: None, has_overflowed: false },
            envelope: Envelope::new(),
            batch: Vec::new(),
        };
        Self { state, recorded: Vec::new(), kernel: Kernel::new(rule), simd: simd_level() }
    }

    pub(crate) fn clear(&mut self) {
        let state = &mut self.state;
        dispatch!(self.simd, _ => for slot in state.used.list.drain() {
            state.tiles[slot.index()] = [Block::EMPTY; 2];
        });
        state.awake.iter_mut().for_each(|list| list.drain().for_each(drop));
        (state.used.zone, state.used.has_overflowed) = (None, false);
    }

    /// Whether every round will leave the cells as they are.
    pub(crate) fn is_asleep(&self) -> bool {
        self.state.awake.iter().all(|list| list.as_slice().is_empty())
    }

    /// Whether cells have come so near the rim that they can no longer be trusted.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.state.used.has_overflowed
    }

    /// A box that holds all the live cells.
    pub(crate) fn used_zone(&self) -> Option<Zone<i32>> {
        self.state.used.zone
    }

    /// Whether there are live cells on a quarter of the tiles.
    pub(crate) fn is_crowded(&self) -> bool {
        let is_occupied = |slot: &&Slot| !self.state.tiles[slot.index()][0].is_empty();
        4 * self.state.used.list.as_slice().iter().filter(is_occupied).count() >= ACROSS * ACROSS
    }

    /// Runs so many rounds, or fewer if the arena falls asleep or overflows. Returns how many.
    pub(crate) fn run(&mut self, rounds: u64) -> u64 {
        self.run_rounds::<false>(rounds)
    }

    /// Starts a recording, to which only [`run_recording`](Self::run_recording) adds.
    pub(crate) fn start_recording(&mut self) {
        let State { tiles, awake, used, envelope, .. } = &mut self.state;
        envelope.clear();
        self.recorded.clear();
        for &slot in used.list.as_slice() {
            self.recorded.push(tiles[slot.index()][0]);
            awake.iter_mut().for_each(|list| list.add(slot));
        }
    }

    /// Like [`run`](Self::run), and notes every cell that is alive in any generation. A tile that
    /// sleeps only does again what has been noted.
    pub(crate) fn run_recording(&mut self, rounds: u64) -> u64 {
        self.run_rounds::<true>(rounds)
    }

    /// Whether the cells are as they were at the start of the recording.
    pub(crate) fn has_recurred(&self) -> bool {
        let before = self.recorded.iter().chain(std::iter::repeat(&Block::EMPTY));
        let now =
            self.state.used.list.as_slice().iter().map(|slot| &self.state.tiles[slot.index()][0]);
        now.zip(before).all(|(now, before)| now == before)
    }

    /// Ends a recording. Splits the live cells into groups that never came within reach of each
    /// other during it, and shows each with a box round everywhere that it has been.
    pub(crate) fn for_each_group(&mut self, mut visit: impl FnMut(&mut Vec<Cell>, Zone<i32>)) {
        let State { tiles, envelope, .. } = &mut self.state;
        envelope.drain_groups(|x, y| cells::is_alive(tiles, x, y), &mut visit);
    }

    fn run_rounds<const RECORDING: bool>(&mut self, rounds: u64) -> u64 {
        let state = &mut self.state;
        match &mut self.kernel {
            Kernel::Life(life) => {
                dispatch!(self.simd, simd => state.run::<_, RECORDING>(simd, life, rounds))
            }
            Kernel::Circuit(circuit) => {
                dispatch!(self.simd, simd => state.run::<_, RECORDING>(simd, circuit, rounds))
            }
        }
    }
}

impl State {
    #[inline(always)]
    fn run<S: Simd, const RECORDING: bool>(
        &mut self,
        simd: S,
        kernel: &mut impl Evolve,
        rounds: u64,
    ) -> u64 {
        for round in 1..rounds + 1 {
            self.step::<S, _, true, RECORDING>(simd, kernel);
            self.step::<S, _, false, RECORDING>(simd, kernel);
            if self.awake[0].as_slice().is_empty() || self.used.has_overflowed {
                return round;
            }
        }
        rounds
    }

    #[inline(always)]
    fn step<S: Simd, K: Evolve, const FROM_EVEN: bool, const RECORDING: bool>(
        &mut self,
        simd: S,
        kernel: &mut K,
    ) {
        let Self { tiles, awake: [even, odd], used, envelope, batch } = self;
        let (tiles, mask) = (&mut **tiles, tile_cells(simd));
        let (due, woken) =
            if FROM_EVEN { (&mut **even, &mut **odd) } else { (&mut **odd, &mut **even) };
        let target = usize::from(FROM_EVEN);
        let is_batched = K::IS_FASTER_IN_BATCHES && !RECORDING;
        if is_batched {
            batch.clear();
            for &slot in due.as_slice() {
                batch.push(window_of::<S, FROM_EVEN>(simd, tiles, slot).store());
            }
            kernel.advance_batch(simd, batch, MARGIN);
        }
        for (index, slot) in due.drain().enumerate() {
            used.add(slot);
            let mut window = window_of::<S, FROM_EVEN>(simd, tiles, slot);
            if is_batched {
                window = Bits::load(simd, &batch[index]);
            } else if !RECORDING {
                window = kernel.advance(simd, window, MARGIN);
            } else if window.occupied_bands(u32::MAX) != 0 {
                let mut ever = Bits::repeat(simd, 0);
                for ahead in 0..MARGIN {
                    window = kernel.next(simd, window, ahead);
                    ever = ever | window;
                }
                envelope.add(slot.corner().map(|at| at + target * MARGIN as usize), ever & mask);
            }

            let (cells, stored) = (window & mask, &mut tiles[slot.index()][target]);
            let (changed, sides) = reach(cells ^ Bits::load(simd, stored), FROM_EVEN);
            *stored = cells.store();
            woken.add_of_square(slot, FROM_EVEN, u8::from(changed) | sides << 1);
        }
    }
}

/// The cells that a tile reads.
#[inline(always)]
fn window_of<S: Simd, const FROM_EVEN: bool>(
    simd: S,
    tiles: &[[Block; 2]; SLOTS],
    slot: Slot,
) -> Bits<S> {
    let ([_, across, vertical, diagonal], source) =
        (slot.square(FROM_EVEN), usize::from(!FROM_EVEN));
    window::<S, FROM_EVEN>([
        Bits::load(simd, &tiles[slot.index()][source]),
        Bits::load(simd, &tiles[across.index()][source]),
        Bits::load(simd, &tiles[vertical.index()][source]),
        Bits::load(simd, &tiles[diagonal.index()][source]),
    ])
}
