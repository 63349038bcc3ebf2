//! Looking at the cells in an arena, and changing them by hand.

use std::hash::BuildHasher;

use fearless_simd::Simd;
use rustc_hash::FxBuildHasher;

use super::slots::{ACROSS, SLOTS, Slot};
use super::{Arena, State};
use crate::engine::frame::Frame;
use crate::engine::kernel::{Bits, Block, SIDE};
use crate::engine::tiles::layout::{MARGIN, SPAN};
use crate::flight::seems_a_ship;
use crate::geometry::{Cell, Zone};
use crate::platform::{dispatch, ones};

const TILE: usize = SPAN as usize;
const CELLS_ACROSS: i32 = (ACROSS * TILE) as i32;

/// A search for ships starts from the tiles whose cells span no more than a heavyweight spaceship.
const LONGEST_SEED: i32 = 7;

/// It finds groups with at most so long a side. Any other ships cross the arena to its rim.
const LONGEST_SIDE: i32 = 24;

/// For each number of rows, a block in which so many from the top are alive.
static FIRST_ROWS: [Block; SIDE + 1] = {
    let (mut blocks, mut rows) = ([Block::EMPTY; SIDE + 1], 0);
    while rows < SIDE {
        blocks[rows + 1] = blocks[rows];
        *blocks[rows + 1].row_mut(rows) = u32::MAX;
        rows += 1;
    }
    blocks
};

/// The tile that has a cell, and the column and row of its block.
#[inline(always)]
fn home(x: usize, y: usize) -> (Slot, usize, usize) {
    (Slot::at(x / TILE, y / TILE), x % TILE + MARGIN as usize, y % TILE + MARGIN as usize)
}

#[inline(always)]
pub(super) fn is_alive(tiles: &[[Block; 2]; SLOTS], x: usize, y: usize) -> bool {
    let (slot, column, row) = home(x, y);
    tiles[slot.index()][0].row(row) >> column & 1 == 1
}

/// A box round the live cells of a block that starts at `[x, y]`. If there are none, it ends
/// before it starts.
#[inline(always)]
fn bounds(block: &Block, [x, y]: [usize; 2]) -> Zone<i32> {
    let [columns, rows] = block.outline();
    let at = |start: usize, bit: u32| start as i32 + bit as i32 - MARGIN as i32;
    let min = (at(x, columns.trailing_zeros()), at(y, rows.trailing_zeros()));
    Zone { min, max: (at(x, (columns | 1).ilog2()), at(y, (rows | 1).ilog2())) }
}

/// Runs `$body` with each `$slot` that has live `$cells` in a box. A closure would not be sure
/// to get the caller's instruction set.
macro_rules! within {
    ($state:expr, $simd:expr, $zone:expr, |$slot:pat_param, $cells:pat_param| $body:expr) => {{
        let Zone { min, max } = $zone;
        let [left, top, right, bottom] =
            [min.0, min.1, max.0 + 1, max.1 + 1].map(|at| at.clamp(0, CELLS_ACROSS) as usize);
        let part = |from: usize, to: usize, tile: usize| {
            [from, to].map(|at| at.saturating_sub(tile * TILE).min(TILE) + MARGIN as usize)
        };
        for row in top / TILE..bottom.div_ceil(TILE) {
            let [above, end] = part(top, bottom, row);
            let rows = Bits::load($simd, &FIRST_ROWS[above]) ^ Bits::load($simd, &FIRST_ROWS[end]);
            for column in left / TILE..right.div_ceil(TILE) {
                let ([first, end], slot) = (part(left, right, column), Slot::at(column, row));
                let cells = Bits::load($simd, &$state.tiles[slot.index()][0])
                    & rows
                    & Bits::repeat($simd, (1 << end) - (1 << first));
                if cells.occupied_bands(u32::MAX) != 0 {
                    let ($slot, $cells) = (slot, cells.store());
                    $body;
                }
            }
        }
    }};
}

impl Arena {
    /// The longest period of those ships.
    pub(crate) const LONGEST_PERIOD: u64 = 16;

    /// Makes cells alive or dead.
    pub(crate) fn set(&mut self, cells: impl IntoIterator<Item = Cell>, alive: bool) {
        let State { tiles, awake: [even, odd], used, .. } = &mut self.state;
        let mut previous = None;
        for Cell { x, y } in cells {
            if ![x, y].iter().all(|&at| (0..CELLS_ACROSS.into()).contains(&at)) {
                used.has_overflowed = true;
                continue;
            }
            let (slot, column, row) = home(x as usize, y as usize);
            let row = tiles[slot.index()][0].row_mut(row);
            *row = *row & !(1 << column) | u32::from(alive) << column;
            // The tile did not come from the odd phase, so it must be worked out again from there.
            if previous.replace(slot) != Some(slot) {
                odd.add(slot);
                even.add_of_square(slot, false, 0b1111);
                used.add(slot);
            }
        }
    }

    pub(crate) fn is_empty_within(&self, zone: Zone<i32>) -> bool {
        dispatch!(self.simd, simd => {
            within!(self.state, simd, zone, |_, _| return false);
            true
        })
    }

    /// Puts the live cells of a box in place of `cells`.
    pub(crate) fn list_within(&self, zone: Zone<i32>, cells: &mut Vec<Cell>) {
        cells.clear();
        dispatch!(self.simd, simd => within!(self.state, simd, zone, |slot, block| {
            let [x, y] = slot.corner().map(|at| at as i64 - i64::from(MARGIN));
            for row in ones(&[block.outline()[1].into()]) {
                let at = |column: usize| Cell::new(x + column as i64, y + row as i64);
                cells.extend(ones(&[block.row(row).into()]).map(at));
            }
        }));
    }

    /// Looks over the tiles that are awake. Puts in place of `loners` a box round each small group
    /// with no other cell within `clearance`, and returns a hash of all that it saw.
    pub(crate) fn survey(&self, clearance: i32, loners: &mut Vec<Zone<i32>>) -> u64 {
        loners.clear();
        let mut hash = 0u64;
        dispatch!(self.simd, simd => for &slot in self.state.awake[0].as_slice() {
            let block = &self.state.tiles[slot.index()][0];
            hash = hash.wrapping_add(FxBuildHasher.hash_one((slot.index(), block.words())));
            let own = bounds(block, slot.corner());
            if (1..=LONGEST_SEED).contains(&own.side())
                && let Some(zone) = self.state.loner(simd, own, clearance)
                && !loners.contains(&zone)
            {
                loners.push(zone);
            }
        });
        hash
    }

    /// Whether the cells of a loner soon seem to come back elsewhere.
    pub(crate) fn may_be_a_ship(&mut self, cells: &[Cell]) -> bool {
        let Some(zone) = Zone::around(cells.iter().copied()) else { return false };
        let ((left, top), mut rows) = (Frame::corner_around(zone), [0; SIDE]);
        let (left, top) = (left as i64, top as i64);
        cells.iter().for_each(|cell| rows[(cell.y - top) as usize] |= 1 << (cell.x - left));
        seems_a_ship(rows, (Self::LONGEST_PERIOD, SIDE as u32 - 4), |rows| {
            self.kernel.next_rows(self.simd, rows)
        })
    }
}

impl State {
    /// Grows a box until no other cell is within `clearance`, unless it gets too large.
    #[inline(always)]
    fn loner<S: Simd>(&self, simd: S, mut zone: Zone<i32>, clearance: i32) -> Option<Zone<i32>> {
        loop {
            let before = zone;
            within!(self, simd, before.inflated(clearance), |slot, block| {
                zone = zone.union(bounds(&block, slot.corner()));
                if zone.side() > LONGEST_SIDE {
                    return None;
                }
            });
            if zone == before {
                return Some(zone);
            }
        }
    }
}
