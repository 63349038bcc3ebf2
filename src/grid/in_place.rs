//! The in-place step with two bits a cell: the present in bit 0 and the future in bit 1.

use super::{CellState, CellValue, validate};
use crate::error::Result;

/// How many columns are summed at a time, on the stack.
const STRIP: usize = 512;

/// Advances a board of 0s and 1s by one generation of Life, in place and without allocating.
/// Everything outside the board is dead. A board of `bool` works too, and allocates two rows.
///
/// ```
/// let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// lifeplane::game_of_life(&mut board)?;
/// assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::RaggedRow`](crate::Error::RaggedRow) or
/// [`Error::InvalidCell`](crate::Error::InvalidCell), with the board untouched.
pub fn game_of_life<T: CellState, R: AsMut<[T]>>(board: &mut [R]) -> Result<()> {
    T::step_board(board)
}

#[inline(always)]
pub(super) fn step<T: CellValue, R: AsMut<[T]>>(board: &mut [R]) -> Result<()> {
    validate(board.iter_mut().map(|row| &*row.as_mut()))?;
    let mut sums = [T::ZERO; STRIP + 2];
    let mut rows = board.iter_mut().map(AsMut::as_mut);
    let (mut above, mut next): (&mut [T], _) = (&mut [], rows.next());
    while let Some(row) = next {
        next = rows.next();
        mark_future(above, row, next.as_deref().unwrap_or(&[]), &mut sums);
        // Nothing needs the present of the row above any more, and it is still in the cache.
        shift_to_future(above);
        above = row;
    }
    shift_to_future(above);
    Ok(())
}

/// Puts the next state of each cell of `row` in its bit 1. A missing neighbour row is empty.
#[inline(always)]
fn mark_future<T: CellValue>(above: &[T], row: &mut [T], below: &[T], sums: &mut [T; STRIP + 2]) {
    let dead = &const { [T::ZERO; STRIP] };
    for start in (0..row.len()).step_by(STRIP) {
        let end = row.len().min(start + STRIP);
        let column_sum = |x: usize| {
            let present = |cells: &[T]| cells.get(x).map_or(T::ZERO, |&cell| cell & T::ONE);
            present(above) + present(row) + present(below)
        };
        sums[0] = start.checked_sub(1).map_or(T::ZERO, column_sum);
        sums[end - start + 1] = column_sum(end);

        let (north, south) = (above.get(start..end), below.get(start..end));
        let vertical = north.unwrap_or(dead).iter().zip(south.unwrap_or(dead));
        let strip = &mut row[start..end];
        for ((sum, &cell), (&north, &south)) in sums[1..].iter_mut().zip(&*strip).zip(vertical) {
            *sum = (north & T::ONE) + cell + south;
        }

        let horizontal = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
        for (cell, ((&west, &middle), &east)) in strip.iter_mut().zip(horizontal) {
            // Three neighbours, or two and the cell itself: the only ways for this to make 3.
            let lives = (west + middle + east - *cell) | *cell == T::THREE;
            *cell = *cell | T::from(lives) << 1;
        }
    }
}

#[inline(always)]
fn shift_to_future<T: CellValue>(row: &mut [T]) {
    for cell in row {
        *cell = *cell >> 1;
    }
}
