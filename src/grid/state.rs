//! Boards of `bool` beside boards of integers.

use super::{CellValue, validate};
use crate::error::{Error, Result};
use crate::platform::{dispatch, simd_level};

/// A type that can say whether a cell is alive: `bool`, or any [`CellValue`].
///
/// ```
/// let mut board = [[false; 3], [true; 3], [false; 3]];
/// lifeplane::game_of_life(&mut board)?;
/// assert_eq!(board, [[false, true, false]; 3]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
pub trait CellState: Sealed {}

impl<T: CellValue> CellState for T {}
impl CellState for bool {}

pub trait Sealed: Copy + Eq + From<bool> {
    /// Checks that the rows make a board, and returns their length.
    fn check_rows<'a>(rows: impl Iterator<Item = &'a [Self]>) -> Result<usize>
    where
        Self: 'a;

    fn step_board<R: AsMut<[Self]>>(board: &mut [R]) -> Result<()>;
}

impl<T: CellValue> Sealed for T {
    fn check_rows<'a>(rows: impl Iterator<Item = &'a [T]>) -> Result<usize>
    where
        T: 'a,
    {
        validate(rows)
    }

    fn step_board<R: AsMut<[T]>>(board: &mut [R]) -> Result<()> {
        dispatch!(simd_level(), _ => super::in_place::step(board))
    }
}

impl Sealed for bool {
    fn check_rows<'a>(rows: impl Iterator<Item = &'a [bool]>) -> Result<usize> {
        let mut lengths = rows.map(<[bool]>::len).enumerate();
        let expected = lengths.next().map_or(0, |(_, length)| length);
        match lengths.find(|&(_, length)| length != expected) {
            Some((row, found)) => Err(Error::RaggedRow { row, found, expected }),
            None => Ok(expected),
        }
    }

    /// A `bool` has no spare bit for its future, so the past of the row above is kept aside.
    fn step_board<R: AsMut<[bool]>>(board: &mut [R]) -> Result<()> {
        let width = Self::check_rows(board.iter_mut().map(|row| &*row.as_mut()))?;
        let (mut above, mut sums) = (vec![false; width], vec![0u8; width + 2]);
        let mut rows = board.iter_mut().map(AsMut::as_mut).peekable();
        while let Some(row) = rows.next() {
            for ((sum, &north), &cell) in sums[1..].iter_mut().zip(&above).zip(&*row) {
                *sum = u8::from(north) + u8::from(cell);
            }
            let below = rows.peek().map_or(&[][..], |below| below);
            for (sum, &south) in sums[1..].iter_mut().zip(below) {
                *sum += u8::from(south);
            }
            above.copy_from_slice(row);
            let horizontal = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
            for (cell, ((west, middle), east)) in row.iter_mut().zip(horizontal) {
                let with_itself = west + middle + east;
                *cell = (with_itself == 3) | (*cell & (with_itself == 4));
            }
        }
        Ok(())
    }
}
