//! Fixed arrays, and stacks of them.

use std::cell::RefCell;

use lifeplane::grid::{self, Stepper};
use lifeplane::{Matrix, Options, Rule};
use numpy::ndarray::{ArrayView, ArrayViewMut, ArrayViewMut2, ArrayViewMut3, Axis, Dimension};
use numpy::{Element, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;

use crate::call::{OrRaise, check_signals, interruptible};
use crate::numbers::Int;

/// Some milliseconds of work.
const CELLS_PER_SIGNAL_CHECK: usize = 1 << 22;

/// A larger board goes by rows, which take no copy of it.
const MOST_CELLS_COPIED: usize = 1 << 22;

/// One generation of rows so long takes less time than the copies would.
const LONG_ROW: usize = 1 << 10;

/// Packing and unpacking a cell takes about as long as so many generations of it.
const GENERATIONS_PER_PASS: usize = 8;

/// Advances an aligned stack of boards of unsigned integers where it lies. None of its cells may
/// overlap. If that raises, the array is as it was.
///
/// Returns false, with nothing done, for a rule with a grid of its own, or if another thread is at
/// work on an array that may overlap this one.
#[pyfunction]
pub fn advance_array(
    boards: &Bound<'_, PyAny>,
    rule: &str,
    generations: usize,
    wraps: bool,
) -> PyResult<bool> {
    let job = Job { rule: rule.parse().or_raise()?, generations, wraps };
    macro_rules! try_as {
        ($($cell:ty),*) => {$(
            if let Ok(array) = boards.cast::<PyArray3<$cell>>() {
                let Some(mut array) = array.try_readwrite().ok().filter(|_| !job.rule.is_bounded()) else {
                    return Ok(false);
                };
                return job.advance_or_restore(boards.py(), array.as_array_mut()).map(|()| true);
            }
        )*};
    }
    try_as!(u8, u16, u32, u64);
    Err(PyTypeError::new_err("expected a 3D array of unsigned integers"))
}

trait Cell: Element + Copy + PartialEq + From<bool> {}

impl<T: Element + Copy + PartialEq + From<bool>> Cell for T {}

struct Job {
    rule: Rule,
    generations: usize,
    wraps: bool,
}

impl Job {
    /// The work goes a piece at a time, and each is first saved at a bit to a cell. A piece is a
    /// board, or a row of one large board, which so needs no other copy.
    fn advance_or_restore<T: Cell>(
        &self,
        py: Python<'_>,
        mut boards: ArrayViewMut3<'_, T>,
    ) -> PyResult<()> {
        let (count, height, width) = boards.dim();
        let suits_rows =
            height * width > MOST_CELLS_COPIED || (width >= LONG_ROW && self.generations == 1);
        let goes_by_rows = count == 1 && !self.wraps && suits_rows;
        let (rows, mut saved) = (if goes_by_rows { 1 } else { height.max(1) }, Vec::new());
        let bytes = (rows * width).div_ceil(8).max(1);
        saved
            .try_reserve_exact(count * height / rows * bytes)
            .map_err(|_| PyMemoryError::new_err(()))?;
        let advanced = py.detach(|| match goes_by_rows {
            true => self.advance_rows(boards.index_axis_mut(Axis(0), 0), &mut saved),
            false => self.advance_boards(boards.view_mut(), &mut saved),
        });
        // A signal that is left for Python to find would raise with the board already changed.
        advanced.and_then(|()| py.check_signals()).inspect_err(|_| {
            for (bits, piece) in
                saved.chunks(bytes).zip(boards.exact_chunks_mut((1, rows, width.max(1))))
            {
                let cells = bits.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
                overwrite(piece, &Vec::from_iter(cells.take(rows * width)));
            }
        })
    }

    fn advance_boards<T: Cell>(
        &self,
        mut boards: ArrayViewMut3<'_, T>,
        saved: &mut Vec<u8>,
    ) -> PyResult<()> {
        let (_, height, width) = boards.dim();
        let passes = 1 + self.generations / GENERATIONS_PER_PASS;
        // No board costs less than one block of the kernel.
        let boards_per_check =
            CELLS_PER_SIGNAL_CHECK.div_ceil(height.max(32) * width.max(32) * passes);
        let mut stepper = Stepper::new(self.rule).or_raise()?.wrapping(self.wraps);
        for (index, board) in boards.outer_iter_mut().enumerate() {
            let mut cells = narrowed(board.view());
            pack(&cells, saved);
            stepper.advance(&mut cells, width, self.generations as u64).or_raise()?;
            overwrite(board, &cells);
            if (index + 1).is_multiple_of(boards_per_check) {
                check_signals()?;
            }
        }
        Ok(())
    }

    fn advance_rows<T: Cell>(
        &self,
        board: ArrayViewMut2<'_, T>,
        saved: &mut Vec<u8>,
    ) -> PyResult<()> {
        let ((height, width), board) = (board.dim(), RefCell::new(board));
        let rows_per_check = CELLS_PER_SIGNAL_CHECK.div_ceil(width);
        // A row comes out only after it has gone in, so it can take its own place.
        let rows = (0..height).map(|y| narrowed(board.borrow().row(y)));
        let rows = rows.inspect(|row| pack(row, saved));
        for (y, row) in grid::advance_rows(rows, self.rule, self.generations).enumerate() {
            overwrite(board.borrow_mut().row_mut(y), &row.or_raise()?);
            if (y + 1).is_multiple_of(rows_per_check) {
                check_signals()?;
            }
        }
        Ok(())
    }
}

/// Any value but 0 is alive, as in an array of `bool`.
fn narrowed<T: Cell, D: Dimension>(piece: ArrayView<'_, T, D>) -> Vec<u8> {
    let is_alive = |&cell: &T| u8::from(cell != T::from(false));
    piece.as_slice().map_or_else(
        || piece.iter().map(is_alive).collect(),
        |it| it.iter().map(is_alive).collect(),
    )
}

fn overwrite<T: Cell, D: Dimension>(mut piece: ArrayViewMut<'_, T, D>, cells: &[u8]) {
    let cells = ArrayView::from_shape(piece.raw_dim(), cells).expect("there is one for each");
    piece.zip_mut_with(&cells, |cell, &next| *cell = T::from(next == 1));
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
