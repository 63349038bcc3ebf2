//! The original problem: a fixed array of 0s and 1s, dead beyond its border.
//!
//! `board[y][x]` is the cell `(x, y)`. Three functions advance such a board by one generation in
//! place, and always agree:
//!
//! | Function | Method |
//! | --- | --- |
//! | [`game_of_life`] | two bits a cell, branch-free and vectorised: the one to use |
//! | [`step_one_pass`] | neighbour counts passed forward in a single sweep |
//! | [`step_sparse`] | through the hash set of a [`Pattern`](crate::Pattern) |
//!
//! [`step_infinite`] takes the border away. All but [`step_one_pass`], which counts in the cells
//! themselves, also take boards of `bool`. A [`Stepper`] takes any rule, tori, and boards by the
//! thousand.

mod adapter;
mod in_place;
mod one_pass;
mod rows;
mod state;
mod stepper;

pub use self::adapter::{Grown, step_infinite, step_sparse};
pub use self::in_place::game_of_life;
pub use self::one_pass::step_one_pass;
pub(crate) use self::rows::{Pipeline, unpack};
pub use self::rows::{advance_rows, step_rows};
pub use self::state::CellState;
pub use self::stepper::Stepper;
use crate::error::{Error, Result};

/// An integer type that the cells of an array can have: any primitive one of up to 64 bits.
pub trait CellValue: sealed::Integer {}

mod sealed {
    use std::ops::{Add, BitAnd, BitOr, Shl, Shr, Sub};

    pub trait Integer:
        Copy
        + Eq
        + From<bool>
        + Add<Output = Self>
        + Sub<Output = Self>
        + BitAnd<Output = Self>
        + BitOr<Output = Self>
        + Shl<u8, Output = Self>
        + Shr<u8, Output = Self>
    {
        const ZERO: Self;
        const ONE: Self;
        const THREE: Self;

        fn widened(self) -> i128;
    }
}

macro_rules! cell_values {
    ($($integer:ty),*) => {$(
        impl CellValue for $integer {}

        impl sealed::Integer for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const THREE: Self = 3;

            fn widened(self) -> i128 {
                self as i128
            }
        }
    )*};
}
cell_values!(u8, i8, u16, i16, u32, i32, u64, i64, usize, isize);

/// Checks that the rows are equally long and hold only 0 and 1, and returns their length.
#[inline(always)]
fn validate<'a, T: CellValue + 'a>(rows: impl Iterator<Item = &'a [T]>) -> Result<usize> {
    let mut width = None;
    for (row, cells) in rows.enumerate() {
        let expected = *width.get_or_insert(cells.len());
        if cells.len() != expected {
            return Err(Error::RaggedRow { row, found: cells.len(), expected });
        }
        // A sweep with no early exit vectorises. The culprit is sought only if there is one.
        let mut bits = T::ONE;
        for &cell in cells {
            bits = bits | cell;
        }
        if bits != T::ONE
            && let Some(column) = cells.iter().position(|&cell| cell | T::ONE != T::ONE)
        {
            return Err(Error::InvalidCell { row, column, value: cells[column].widened() });
        }
    }
    Ok(width.unwrap_or(0))
}
