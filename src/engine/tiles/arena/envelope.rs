//! Every cell that was alive during a recording, and the separate groups that they make.

use fearless_simd::Simd;

use super::slots::ACROSS;
use crate::engine::kernel::{Bits, SIDE};
use crate::engine::tiles::layout::{MARGIN, SPAN};
use crate::flight::REACH;
use crate::geometry::{Cell, Zone};
use crate::platform::ones;

/// The cells along each side, with room for a recording that overflows the arena.
const EXTENT: usize = (ACROSS + 12) * SPAN as usize;
const ROW_BYTES: usize = EXTENT / 8;

/// The side of the square of cells that are within reach of its middle one.
const AROUND: usize = 2 * REACH as usize + 1;

pub(super) struct Envelope {
    /// A bit for each cell, row by row.
    bits: Vec<u8>,
    /// The first cell of each row of a tile in which any is set.
    stretches: Vec<[usize; 2]>,
    unvisited: Vec<[usize; 2]>,
    group: Vec<Cell>,
}

impl Envelope {
    pub(super) fn new() -> Self {
        let bits = vec![0; EXTENT * ROW_BYTES];
        Self { bits, stretches: Vec::new(), unvisited: Vec::new(), group: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        while let Some([x, y]) = self.stretches.pop() {
            *self.word(x, y) = [0; 4];
        }
    }

    /// The four bytes from the one that holds a cell.
    #[inline(always)]
    fn word(&mut self, x: usize, y: usize) -> &mut [u8; 4] {
        self.bits[y * ROW_BYTES + x / 8..].first_chunk_mut().expect("the rim has room to spare")
    }

    /// Adds the cells of the tile that starts at `[x, y]`.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, [x, y]: [usize; 2], tile: Bits<S>) {
        let (rows, [_, occupied]) = ((tile >> MARGIN).to_rows(), tile.store().outline());
        for row in ones(&[occupied.into()]) {
            let y = y + row - MARGIN as usize;
            let word = self.word(x, y);
            let (before, cells) = (u32::from_le_bytes(*word), rows[row % SIDE] << (x % 8));
            *word = (before | cells).to_le_bytes();
            if cells & !before != 0 {
                self.stretches.push([x, y]);
            }
        }
    }

    /// Takes out one group after another, of cells that are linked by hops within reach. Shows
    /// those of each that are alive, with a box round them all.
    pub(super) fn drain_groups(
        &mut self,
        is_alive: impl Fn(usize, usize) -> bool,
        visit: &mut impl FnMut(&mut Vec<Cell>, Zone<i32>),
    ) {
        while let Some([x, y]) = self.stretches.pop() {
            while let cells @ 1.. = u32::from_le_bytes(*self.word(x, y)) {
                *self.word(x, y) = (cells & (cells - 1)).to_le_bytes();
                let zone = self.gather([x / 8 * 8 + cells.trailing_zeros() as usize, y], &is_alive);
                visit(&mut self.group, zone);
            }
        }
    }

    /// Takes out the rest of the group of a cell that has been taken out.
    fn gather(&mut self, first: [usize; 2], is_alive: &impl Fn(usize, usize) -> bool) -> Zone<i32> {
        self.group.clear();
        self.unvisited.push(first);
        let (mut min, mut max) = (first, first);
        while let Some([x, y]) = self.unvisited.pop() {
            (min, max) = ([min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]);
            let length = self.group.len() + usize::from(is_alive(x, y));
            self.group.push(Cell::new(x as i64, y as i64));
            self.group.truncate(length);

            let (left, top, mut near) = (x - REACH as usize, y - REACH as usize, 0);
            for row in 0..AROUND {
                let (word, columns) =
                    (self.word(left, top + row), ((1 << AROUND) - 1) << (left % 8));
                let cells = u32::from_le_bytes(*word);
                *word = (cells & !columns).to_le_bytes();
                near |= u64::from((cells & columns) >> (left % 8)) << (8 * row);
            }
            self.unvisited.extend(ones(&[near]).map(|bit| [left + bit % 8, top + bit / 8]));
        }
        Zone::new(min, max).map(|at| at as i32)
    }
}
