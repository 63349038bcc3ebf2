//! The fixed array, dead beyond its border.

use std::cell::RefCell;

use lifeplane::{Matrix, Options, Rule, grid};
use numpy::ndarray::{ArrayView1, ArrayViewMut2};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::call::{OrRaise, Result, interruptible};
use crate::numbers::Int;

/// Advances an aligned array of unsigned 0s and 1s where it lies, a row at a time.
#[pyfunction]
pub fn advance_array(board: &Bound<'_, PyAny>, rule: &str, generations: usize) -> PyResult<()> {
    let rule = rule.parse().or_raise()?;
    macro_rules! try_as {
        ($($cell:ty),*) => {$(
            if let Ok(array) = board.cast::<PyArray2<$cell>>() {
                let mut array = array.try_readwrite()?;
                let cells = array.as_array_mut();
                return board.py().detach(|| advance(cells, rule, generations)).or_raise();
            }
        )*};
    }
    try_as!(u8, u16, u32, u64);
    Err(pyo3::exceptions::PyTypeError::new_err("expected a 2D array of unsigned integers"))
}

fn advance<T>(board: ArrayViewMut2<'_, T>, rule: Rule, generations: usize) -> Result<()>
where
    T: Element + Copy + PartialEq + From<bool>,
{
    let (height, board) = (board.nrows(), RefCell::new(board));
    let narrowed = |row: ArrayView1<'_, T>| -> Vec<u8> {
        let is_alive = |&cell: &T| u8::from(cell != T::from(false));
        row.as_slice().map_or_else(
            || row.iter().map(is_alive).collect(),
            |it| it.iter().map(is_alive).collect(),
        )
    };
    // A row comes out only after it has gone in, so it can take its own place.
    let rows = (0..height).map(|y| narrowed(board.borrow().row(y)));
    for (y, row) in grid::advance_rows(rows, rule, generations).enumerate() {
        let row: Vec<u8> = row?;
        board
            .borrow_mut()
            .row_mut(y)
            .zip_mut_with(&ArrayView1::from(&row), |cell, &next| *cell = T::from(next == 1));
    }
    Ok(())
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
