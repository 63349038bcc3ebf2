//! The fixed array, dead beyond its border.

use std::cell::RefCell;

use lifeplane::{Matrix, Options, Rule, grid};
use numpy::ndarray::{ArrayView1, ArrayViewMut1, ArrayViewMut2};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;

use crate::call::{OrRaise, check_signals, interruptible};
use crate::numbers::Int;

/// Some milliseconds of work.
const CELLS_PER_SIGNAL_CHECK: usize = 1 << 22;

/// Advances an aligned array of unsigned integers where it lies, a row at a time. None of its cells
/// may overlap. If that raises, the array is as it was.
///
/// Returns false, with nothing done, for a rule with a grid of its own, or if another thread is at
/// work on an array that may overlap this one.
#[pyfunction]
pub fn advance_array(board: &Bound<'_, PyAny>, rule: &str, generations: usize) -> PyResult<bool> {
    let rule: Rule = rule.parse().or_raise()?;
    macro_rules! try_as {
        ($($cell:ty),*) => {$(
            if let Ok(array) = board.cast::<PyArray2<$cell>>() {
                let Some(mut array) = array.try_readwrite().ok().filter(|_| !rule.is_bounded()) else {
                    return Ok(false);
                };
                return advance_or_restore(board.py(), array.as_array_mut(), rule, generations).map(|()| true);
            }
        )*};
    }
    try_as!(u8, u16, u32, u64);
    Err(PyTypeError::new_err("expected a 2D array of unsigned integers"))
}

trait Cell: Element + Copy + PartialEq + From<bool> {}

impl<T: Element + Copy + PartialEq + From<bool>> Cell for T {}

fn advance_or_restore<T: Cell>(
    py: Python<'_>,
    mut board: ArrayViewMut2<'_, T>,
    rule: Rule,
    generations: usize,
) -> PyResult<()> {
    let mut old_rows = Vec::new();
    let advanced = py.detach(|| advance(board.view_mut(), rule, generations, &mut old_rows));
    // A signal that is left for Python to find would raise with the board already changed.
    advanced.and_then(|()| py.check_signals()).inspect_err(|_| {
        let bytes = board.ncols().div_ceil(8).max(1);
        for (row, bits) in board.rows_mut().into_iter().zip(old_rows.chunks(bytes)) {
            let cells = bits.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
            let cells = Vec::from_iter(cells.take(row.len()));
            overwrite(row, &cells);
        }
    })
}

/// Each row that it reads goes to `old_rows`, at a bit to a cell.
fn advance<T: Cell>(
    board: ArrayViewMut2<'_, T>,
    rule: Rule,
    generations: usize,
    old_rows: &mut Vec<u8>,
) -> PyResult<()> {
    let ((height, width), board) = (board.dim(), RefCell::new(board));
    let rows_per_check = CELLS_PER_SIGNAL_CHECK.div_ceil(width.max(1));
    old_rows
        .try_reserve_exact(height * width.div_ceil(8))
        .map_err(|_| PyMemoryError::new_err(()))?;
    // A row comes out only after it has gone in, so it can take its own place.
    let rows = (0..height).map(|y| narrowed(board.borrow().row(y)));
    let rows = rows.inspect(|row| pack(row, old_rows));
    for (y, row) in grid::advance_rows(rows, rule, generations).enumerate() {
        overwrite(board.borrow_mut().row_mut(y), &row.or_raise()?);
        if (y + 1).is_multiple_of(rows_per_check) {
            check_signals()?;
        }
    }
    Ok(())
}

/// Any value but 0 is alive, as in an array of `bool`.
fn narrowed<T: Cell>(row: ArrayView1<'_, T>) -> Vec<u8> {
    let is_alive = |&cell: &T| u8::from(cell != T::from(false));
    row.as_slice()
        .map_or_else(|| row.iter().map(is_alive).collect(), |it| it.iter().map(is_alive).collect())
}

fn overwrite<T: Cell>(mut row: ArrayViewMut1<'_, T>, cells: &[u8]) {
    row.zip_mut_with(&ArrayView1::from(cells), |cell, &next| *cell = T::from(next == 1));
}

fn pack(cells: &[u8], bits: &mut Vec<u8>) {
    // The product has the low bit of each byte in its top byte.
    let byte = |eight: &[u8; 8]| {
        (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let (whole, rest) = cells.as_chunks();
    bits.extend(whole.iter().map(byte));
    bits.extend(rest.iter().rev().copied().reduce(|byte, cell| byte << 1 | cell));
}

/// Advances a board that is given and returned as `.npy`, on the fast engines.
#[pyfunction]
pub fn advance_matrix(
    py: Python<'_>,
    board: &[u8],
    rule: &str,
    generations: Int,
) -> PyResult<Vec<u8>> {
    interruptible(py, |control| {
        let (options, mut later) =
            (Options::new().rule(rule.parse()?), Vec::with_capacity(board.len()));
        Matrix::read(board, options, control)?
            .after(&generations.count(), control)?
            .write(&mut later, control)?;
        Ok(later)
    })
}
