//! Many boards of one size, each stepped on the engines' kernel.
//!
//! A board is packed into columns 30 cells wide, a word to a row, with its cells in bits 1 to 30.
//! Each column has a spare row at either end. Filling those and the spare bits from the neighbours,
//! or from the far side of a torus, gives the kernel all that it needs for 30×30 cells.

use std::fmt;

use fearless_simd::Level;

use super::CellState;
use super::rows::{CELLS_PER_WORD, check_row, packed_word, unpacked_word};
use crate::engine::Kernel;
use crate::error::Result;
use crate::platform::simd_level;
use crate::rule::Rule;

/// Advances one flat board after another, under any rule, with dead borders or as tori.
///
/// It keeps the compiled rule and its buffers, so that many small boards are cheap.
///
/// ```
/// use lifeplane::{Rule, grid::Stepper};
///
/// let mut boards = [[1, 1, 0, 1], [0; 4], [0; 4], [0; 4]].repeat(1000).concat();
/// let mut stepper = Stepper::new(Rule::LIFE)?.wrapping(true);
/// for board in boards.chunks_mut(16) {
///     stepper.advance(board, 4, 1)?;
/// }
/// assert_eq!(boards[..16], [1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone)]
pub struct Stepper {
    kernel: Kernel,
    level: Level,
    wraps: bool,
    /// A byte for each cell, and a word's worth more, so that words are always read whole.
    bytes: Vec<u8>,
    /// The columns, one after another, in this generation and the next.
    now: Vec<u32>,
    next: Vec<u32>,
}

impl Stepper {
    /// A stepper for boards that are dead beyond their borders.
    ///
    /// # Errors
    ///
    /// [`Error::Rule`](crate::Error::Rule) for a rule with B0 or a grid of its own.
    pub fn new(rule: Rule) -> Result<Self> {
        if rule.is_bounded() {
            return Err(rule.refusal("the board is its own grid: leave out the rule's"));
        }
        rule.check_for_a_board()?;
        let (bytes, now, next) = Default::default();
        Ok(Self { kernel: Kernel::new(&rule), level: simd_level(), wraps: false, bytes, now, next })
    }

    /// Whether opposite edges of each board are joined, which makes it a torus.
    #[must_use]
    pub fn wrapping(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    /// Advances a board in place. Its rows have `width` cells each, and follow one another.
    ///
    /// # Errors
    ///
    /// [`Error::RaggedRow`](crate::Error::RaggedRow) or
    /// [`Error::InvalidCell`](crate::Error::InvalidCell), with the board untouched.
    pub fn advance<T: CellState>(
        &mut self,
        board: &mut [T],
        width: usize,
        generations: u64,
    ) -> Result<()> {
        if !board.len().is_multiple_of(width) || T::check_rows([&*board].into_iter()).is_err() {
            let mut rows = board.chunks(width.max(1)).enumerate();
            rows.try_for_each(|(y, row)| check_row(row, y, width))?;
        }
        if !board.is_empty() {
            self.bytes.clear();
            self.bytes.reserve(board.len() + 32);
            self.bytes.extend(board.iter().map(|&cell| u8::from(cell == T::from(true))));
            self.advance_bytes(width, board.len() / width, generations);
            board.iter_mut().zip(&self.bytes).for_each(|(cell, &byte)| *cell = T::from(byte == 1));
        }
        Ok(())
    }

    fn advance_bytes(&mut self, width: usize, height: usize, generations: u64) {
        let columns = width.div_ceil(CELLS_PER_WORD);
        let length = height.next_multiple_of(CELLS_PER_WORD) + 2;
        self.bytes.extend([0; 32]);
        self.now.resize(columns * length, 0);
        self.next.resize(columns * length, 0);
        // The last word of a row runs on into the next row, which is ignored or overwritten.
        for y in 0..height {
            for column in 0..columns {
                let cells = self.bytes[y * width + column * CELLS_PER_WORD..].first_chunk();
                self.now[column * length + y + 1] = cells.map_or(0, packed_word);
            }
        }
        (0..generations).for_each(|_| self.step(width, height, length));
        for y in 0..height {
            for column in 0..columns {
                let cells = unpacked_word(self.now[column * length + y + 1]);
                self.bytes[y * width + column * CELLS_PER_WORD..][..cells.len()]
                    .copy_from_slice(&cells);
            }
        }
    }

    fn step(&mut self, width: usize, height: usize, length: usize) {
        let Self { kernel, level, wraps, now, next, .. } = self;
        for words in now.chunks_mut(length) {
            (words[0], words[height + 1]) = if *wraps { (words[height], words[1]) } else { (0, 0) };
        }
        let last = now.len() / length - 1;
        let cells_in = |column: usize| (width - column * CELLS_PER_WORD).min(CELLS_PER_WORD);
        for column in 0..=last {
            let (west, east) =
                (column.checked_sub(1).unwrap_or(last), if column < last { column + 1 } else { 0 });
            let [has_west, has_east] =
                [column > 0, column < last].map(|it| u32::from(it || *wraps));
            let (cells, cells_to_the_west) = (cells_in(column), cells_in(west));
            for top in (0..height).step_by(CELLS_PER_WORD) {
                let rows = |column: usize| &now[column * length + top..][..32];
                let (own, west, east) = (rows(column), rows(west), rows(east));
                let block = std::array::from_fn(|y| {
                    west[y] >> cells_to_the_west & has_west
                        | own[y] & ((2 << cells) - 2)
                        | (east[y] >> 1 & has_east) << (cells + 1)
                });
                let later = &kernel.next_rows(*level, &block)[1..=CELLS_PER_WORD];
                next[column * length + top + 1..][..CELLS_PER_WORD].copy_from_slice(later);
            }
        }
        std::mem::swap(now, next);
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("wraps", &self.wraps).finish_non_exhaustive()
    }
}
