//! The hot loop: stepping the tiles that are awake, and waking those that their changes reach.

use fearless_simd::Simd;

use super::layout::{MARGIN, Phase, SPAN, Sides, TileId};
use super::set::{Group, TileSet};
use super::special::step_special;
use super::step::Step;
use crate::engine::kernel::{Bits, Block, Evolve, Kernel};
use crate::platform::dispatch;

/// One thread's share of a step: some tiles, and the slots of the other plane that hold them.
pub(super) struct Share<'a> {
    pub(super) groups: &'a [Group],
    pub(super) target: &'a mut [Block],
    /// The slot of `target[0]`.
    pub(super) first: usize,
}

/// What one thread writes during a step, besides cells. It has its cache lines to itself.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Worker {
    pub(super) kernel: Kernel,
    pub(super) woken: TileSet,
    /// Tiles whose changes reach neighbours that do not exist yet.
    pub(super) spilled: Vec<(TileId, Sides)>,
    /// The tiles of a group, for a kernel that takes them all at once.
    batch: Vec<Block>,
}

impl Worker {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, woken: TileSet::default(), spilled: Vec::new(), batch: Vec::new() }
    }

    pub(super) fn run(&mut self, step: &Step<'_>, share: Share<'_>) {
        let Self { kernel, woken, spilled, batch } = self;
        let woken = &mut woken.0[..];
        macro_rules! visit {
            ($kernel:ident, $from_even:literal) => {
                dispatch!(step.simd, simd => {
                    visit::<_, _, $from_even>(simd, $kernel, step, share, woken, spilled, batch)
                })
            };
        }
        match (kernel, step.phase) {
            (Kernel::Life(life), Phase::Even) => visit!(life, true),
            (Kernel::Life(life), Phase::Odd) => visit!(life, false),
            (Kernel::Circuit(circuit), Phase::Even) => visit!(circuit, true),
            (Kernel::Circuit(circuit), Phase::Odd) => visit!(circuit, false),
        }
    }
}

/// The columns of a block that hold a tile's cells.
const COLUMNS: u32 = ((1 << SPAN) - 1) << MARGIN;

/// A block with the first `rows` rows of a tile, and in them the given columns.
const fn tile_mask(columns: u32, rows: u32) -> Block {
    let (mut mask, mut y) = (Block::EMPTY, MARGIN);
    while y < MARGIN + rows {
        *mask.row_mut(y as usize) = columns;
        y += 1;
    }
    mask
}

/// The part of a block that is a tile.
#[inline(always)]
pub(super) fn tile_cells<S: Simd>(simd: S) -> Bits<S> {
    Bits::load(simd, &const { tile_mask(COLUMNS, SPAN) })
}

/// Which of the tiles that read this one in the coming phase are reached by these cells.
#[inline(always)]
pub(super) fn reach<S: Simd>(cells: Bits<S>, from_even: bool) -> (bool, Sides) {
    const EDGE: u32 = (1 << (2 * MARGIN)) - 1;
    let (columns, bands) = if from_even {
        (EDGE << (SPAN - MARGIN), 0b0110_0000)
    } else {
        (EDGE << MARGIN, 0b0000_0110)
    };
    let (anywhere, at_side) = (cells.occupied_bands(u32::MAX), cells.occupied_bands(columns));
    let [across, vertical, diagonal] = [at_side, anywhere & bands, at_side & bands];
    (
        anywhere != 0,
        u8::from(across != 0) | u8::from(vertical != 0) << 1 | u8::from(diagonal != 0) << 2,
    )
}

#[inline(always)]
fn visit<S: Simd, K: Evolve, const FROM_EVEN: bool>(
    simd: S,
    kernel: &mut K,
    step: &Step<'_>,
    share: Share<'_>,
    woken: &mut [u64],
    spilled: &mut Vec<(TileId, Sides)>,
    batch: &mut Vec<Block>,
) {
    // A copy stays in registers, whatever is written meanwhile.
    let step @ Step { links, generations, .. } = *step;
    let mask = tile_cells(simd);
    for &group in share.groups {
        if K::IS_FASTER_IN_BATCHES {
            batch.clear();
            for tile in group.tiles() {
                batch.push(window::<S, FROM_EVEN>(step.tiles(simd, tile.slot())).store());
            }
            kernel.advance_batch(simd, batch, generations);
        }
        let Group { first, mut members } = group;
        let (mut still_awake, mut index) = (0, 0);
        while members != 0 {
            let bit = members.trailing_zeros();
            members &= members - 1;
            let slot = first + bit as usize;
            let link = &links[slot];
            let cells = if link.special {
                Bits::load(simd, &step_special(simd, kernel, &step, slot, &step.blocks(slot)))
            } else if K::IS_FASTER_IN_BATCHES {
                Bits::load(simd, &batch[index]) & mask
            } else {
                let window = window::<S, FROM_EVEN>(step.tiles(simd, slot));
                kernel.advance(simd, window, generations) & mask
            };
            index += 1;

            let target = &mut share.target[slot - share.first];
            let (changed, mut sides) = reach(cells ^ Bits::load(simd, target), FROM_EVEN);
            *target = cells.store();
            if link.special && changed {
                sides = 0b111;
            }

            // Whether a neighbour wakes is too erratic to branch on.
            still_awake |= u64::from(changed) << bit;
            for (side, neighbour) in link.neighbours.into_iter().enumerate() {
                woken[neighbour.slot() / 64] |=
                    u64::from(sides >> side & 1) << (neighbour.slot() % 64);
            }
            if sides & link.absent != 0 {
                spilled.push((TileId(slot as u32), sides & link.absent));
            }
        }
        woken[first / 64] |= still_awake;
    }
}

/// A tile, with the first eight columns and rows of its neighbours to the east and south, or from
/// the odd phase the last eight of those to the west and north.
#[inline(always)]
pub(super) fn window<S: Simd, const FROM_EVEN: bool>(tiles: [Bits<S>; 4]) -> Bits<S> {
    let [own, across, vertical, diagonal] = tiles;
    if FROM_EVEN {
        beside(own, across).extended_down(beside(vertical, diagonal))
    } else {
        before(across, own).extended_up(before(diagonal, vertical))
    }
}

/// All the columns of `west`, then the first eight of `east`.
#[inline(always)]
fn beside<S: Simd>(west: Bits<S>, east: Bits<S>) -> Bits<S> {
    west >> MARGIN | east << (SPAN - MARGIN)
}

/// The last eight columns of `west`, then all those of `east`.
#[inline(always)]
fn before<S: Simd>(west: Bits<S>, east: Bits<S>) -> Bits<S> {
    west >> (SPAN - MARGIN) | east << MARGIN
}
