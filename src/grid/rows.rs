//! A board that is never whole in memory: rows go in at the top, and come out generations later.
//!
//! Each generation is a stage that keeps the last two rows that it was given. A third completes
//! the neighbourhoods of the middle one, whose future goes on to the next stage.
//!
//! A row is packed 30 cells to a word, in bits 1 to 30. Bits 0 and 31 repeat the cells on either
//! side, so a word and those above and below it are all that the engines' kernel needs.

use std::{iter, mem};

use fearless_simd::Level;

use super::CellState;
use crate::engine::Kernel;
use crate::error::{Error, Result};
use crate::platform::{Budget, gathered, simd_level, spread};
use crate::rule::Rule;

pub(super) const CELLS_PER_WORD: usize = 30;

/// The bits of a word that are its own cells.
const OWN: u32 = ((1 << CELLS_PER_WORD) - 1) << 1;

/// So many words, each between those above and below it, fit in the kernel's 32 rows.
const WORDS_PER_BLOCK: usize = 10;

/// Advances a board by one generation of Life, a row at a time. Everything outside it is dead.
///
/// Only three rows are held, so the board may be larger than memory, or endless.
///
/// ```
/// let board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// let next: Vec<Vec<u8>> = lifeplane::grid::step_rows(board).collect::<Result<_, _>>()?;
/// assert_eq!(next, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// As for [`advance_rows`].
pub fn step_rows<T: CellState, R: AsRef<[T]>>(
    rows: impl IntoIterator<Item = R>,
) -> impl Iterator<Item = Result<Vec<T>>> {
    advance_rows(rows, Rule::LIFE, 1)
}

/// Advances a board by any number of generations of any rule, a row at a time. Everything outside
/// it is dead.
///
/// Three rows are held for each generation, at about a bit to a cell. Row `y` comes out once row
/// `y + generations` has gone in, or the rows have ended.
///
/// ```
/// use lifeplane::grid::advance_rows;
///
/// let endless = std::iter::repeat([0, 0, 1, 0, 0]);
/// let mut later = advance_rows(endless, "HighLife".parse()?, 2);
/// assert_eq!(later.nth(1000).transpose()?, Some(vec![1, 0, 0, 0, 1]));
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// An error is the last item: [`Error::RaggedRow`] or [`Error::InvalidCell`] for a row that went
/// in, [`Error::Rule`] for a rule with B0 or a grid of its own, or [`Error::OutOfMemory`] if the rows to
/// be held would take over half of the machine's memory.
pub fn advance_rows<T: CellState, R: AsRef<[T]>>(
    rows: impl IntoIterator<Item = R>,
    rule: Rule,
    generations: usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let mut rows = rows.into_iter().fuse().enumerate();
    let (mut started, mut cells) = (None, Vec::new());
    let mut next_row = move || {
        if rule.is_bounded() {
            let reason = "rows are stepped within the board's own border: leave out the grid";
            return Err(rule.refusal(reason));
        }
        rule.check_for_a_board()?;
        let widened = |pipeline: &Pipeline, cells: &mut Vec<u8>| {
            unpack(pipeline.row(), pipeline.width, cells);
            cells.iter().map(|&cell| T::from(cell == 1)).collect()
        };
        for (y, row) in rows.by_ref() {
            let row = row.as_ref();
            let pipeline = match &mut started {
                Some(pipeline) => pipeline,
                None => {
                    Budget::for_this_machine().check(Pipeline::bytes(row.len(), generations))?;
                    started.insert(Pipeline::new(&rule, row.len(), generations))
                }
            };
            check_row(row, y, pipeline.width)?;
            cells.clear();
            cells.extend(row.iter().map(|&cell| u8::from(cell == T::from(true))));
            if pipeline.push(&cells) {
                return Ok(Some(widened(pipeline, &mut cells)));
            }
        }
        let Some(pipeline) = &mut started else { return Ok(None) };
        Ok(pipeline.drain().then(|| widened(pipeline, &mut cells)))
    };
    let mut failed = false;
    iter::from_fn(move || {
        let row = if failed { None } else { next_row().transpose() };
        failed = !matches!(row, Some(Ok(_)));
        row
    })
}

pub(super) fn check_row<T: CellState>(cells: &[T], row: usize, expected: usize) -> Result<()> {
    if cells.len() != expected {
        return Err(Error::RaggedRow { row, found: cells.len(), expected });
    }
    match T::check_rows(iter::once(cells)) {
        Err(Error::InvalidCell { column, value, .. }) => {
            Err(Error::InvalidCell { row, column, value })
        }
        other => other.map(drop),
    }
}

/// The last two rows that a generation was given.
struct Station {
    above: Vec<u32>,
    middle: Vec<u32>,
}

/// The stages of all the generations, one after another.
pub(crate) struct Pipeline {
    kernel: Kernel,
    level: Level,
    width: usize,
    generations: usize,
    /// Those that a row has reached.
    stages: Vec<Station>,
    /// How many have given their last row.
    drained: usize,
    /// The row that is on its way from one stage to the next.
    moving: Vec<u32>,
}

impl Pipeline {
    /// The rule's grid is ignored.
    pub(crate) fn new(rule: &Rule, width: usize, generations: usize) -> Self {
        Self {
            kernel: Kernel::new(rule),
            level: simd_level(),
            width,
            generations,
            stages: Vec::new(),
            drained: 0,
            moving: vec![0; words(width)],
        }
    }

    /// The most memory that the rows take.
    pub(crate) fn bytes(width: usize, generations: usize) -> u64 {
        let row = (size_of::<u32>() * words(width) + size_of::<Station>()) as u64;
        (generations as u64).saturating_mul(2).saturating_add(1).saturating_mul(row)
    }

    /// Takes the next row, of cells that are each 0 or 1, and says whether one came out.
    pub(crate) fn push(&mut self, cells: &[u8]) -> bool {
        pack(cells, &mut self.moving);
        self.flow_from(0)
    }

    /// Once the rows have ended, brings out one of those that are left, if there is one.
    pub(crate) fn drain(&mut self) -> bool {
        while self.drained < self.stages.len() {
            self.moving.fill(0);
            self.drained += 1;
            if self.flow_from(self.drained - 1) {
                return true;
            }
        }
        false
    }

    /// The row that has just come out, packed.
    pub(crate) fn row(&self) -> &[u32] {
        &self.moving
    }

    fn flow_from(&mut self, first: usize) -> bool {
        for Station { above, middle } in &mut self.stages[first..] {
            overwrite_with_future(&mut self.kernel, self.level, above, middle, &self.moving);
            mend_edges(above, self.width);
            // The future moves on, and the other two rows move up.
            mem::swap(above, middle);
            mem::swap(middle, &mut self.moving);
        }
        let is_through = self.stages.len() == self.generations;
        if !is_through {
            let (above, middle) = (vec![0; self.moving.len()], self.moving.clone());
            self.stages.push(Station { above, middle });
        }
        is_through
    }
}

/// Replaces `above`, which nothing needs any more, by the next generation of `middle`.
fn overwrite_with_future(
    kernel: &mut Kernel,
    level: Level,
    above: &mut [u32],
    middle: &[u32],
    below: &[u32],
) {
    let parts = middle.as_chunks::<WORDS_PER_BLOCK>().0.iter();
    let parts = parts.zip(below.as_chunks::<WORDS_PER_BLOCK>().0);
    for (above, (middle, below)) in above.as_chunks_mut::<WORDS_PER_BLOCK>().0.iter_mut().zip(parts)
    {
        let mut block = [0; 32];
        for at in 0..WORDS_PER_BLOCK {
            block[3 * at..][..3].copy_from_slice(&[above[at], middle[at], below[at]]);
        }
        // No rule has births from nothing.
        if block != [0; 32] {
            let next = kernel.next_rows(level, &block);
            *above = std::array::from_fn(|at| next[3 * at + 1]);
        }
    }
}

/// Kills what lies beyond the border, and gives each word its copies of the cells beside it.
fn mend_edges(row: &mut [u32], width: usize) {
    if let Some((last, beyond)) = row[width / CELLS_PER_WORD..].split_first_mut() {
        *last &= (2 << (width % CELLS_PER_WORD)) - 1;
        beyond.fill(0);
    }
    let mut west = 0;
    for at in 0..row.len() {
        let (own, east) = (row[at] & OWN, row.get(at + 1).map_or(0, |word| word & OWN));
        row[at] = west >> CELLS_PER_WORD | own | east << CELLS_PER_WORD;
        west = own;
    }
}

/// The length of a packed row, which is whole blocks.
fn words(width: usize) -> usize {
    width.div_ceil(CELLS_PER_WORD).next_multiple_of(WORDS_PER_BLOCK)
}

fn pack(cells: &[u8], row: &mut [u32]) {
    let word = |part: &[u8]| {
        let mut bytes = [0; 32];
        bytes[..part.len()].copy_from_slice(part);
        packed_word(&bytes)
    };
    let (parts, rest) = cells.as_chunks::<CELLS_PER_WORD>();
    for (packed, part) in row.iter_mut().zip(parts) {
        *packed = word(part);
    }
    if let Some(last) = row.get_mut(parts.len()) {
        *last = word(rest);
    }
    mend_edges(row, cells.len());
}

/// Replaces `cells` by those of a packed row, each 0 or 1.
pub(crate) fn unpack(row: &[u32], width: usize, cells: &mut Vec<u8>) {
    cells.resize(width.next_multiple_of(CELLS_PER_WORD), 0);
    for (part, word) in cells.as_chunks_mut::<CELLS_PER_WORD>().0.iter_mut().zip(row) {
        part.copy_from_slice(&unpacked_word(*word)[..CELLS_PER_WORD]);
    }
    cells.truncate(width);
}

/// Cells that are each 0 or 1, from bit 1 on.
#[inline]
pub(super) fn packed_word(cells: &[u8; 32]) -> u32 {
    u32::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 4]>(*cells).map(gathered)) << 1
}

#[inline]
pub(super) fn unpacked_word(word: u32) -> [u8; 32] {
    bytemuck::cast((word >> 1).to_le_bytes().map(spread))
}
