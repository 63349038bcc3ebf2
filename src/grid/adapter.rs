//! The adapter between a fixed array and the hash set.

use super::CellState;
use crate::error::{Error, Limit, Result};
use crate::geometry::{Cell, Rect, Zone};
use crate::pattern::Pattern;

/// The most bytes that an array made from a pattern may take.
const MAX_ARRAY_BYTES: u128 = 1 << 31;

impl Pattern {
    /// The live cells of an array, in which `board[y][x]` is the cell `(x, y)`.
    ///
    /// # Errors
    ///
    /// [`Error::RaggedRow`] or [`Error::InvalidCell`].
    pub fn from_grid<T: CellState, R: AsRef<[T]>>(board: &[R]) -> Result<Self> {
        Self::from_grid_at(board, (0, 0))
    }

    /// The live cells of an array whose top left corner lies at `origin`.
    ///
    /// # Errors
    ///
    /// As for [`from_grid`](Self::from_grid), or [`Error::CoordinateOverflow`] if a live cell
    /// would lie beyond `i64`.
    pub fn from_grid_at<T: CellState, R: AsRef<[T]>>(
        board: &[R],
        origin: impl Into<Cell>,
    ) -> Result<Self> {
        T::check_rows(board.iter().map(AsRef::as_ref))?;
        let origin = origin.into();
        let live = (0..).zip(board).flat_map(|(y, row)| {
            let cells = (0..).zip(row.as_ref());
            cells.filter(|&(_, &cell)| cell == T::from(true)).map(move |(x, _)| (x, y))
        });
        live.map(|(x, y)| origin.offset(x, y).ok_or(Error::CoordinateOverflow)).collect()
    }

    /// The cells inside `window`, as rows of 0 and 1, or of `bool`.
    ///
    /// # Errors
    ///
    /// [`Limit::OutputSize`] if the array would take more than 2 GiB.
    pub fn to_grid<T: CellState>(&self, window: Rect) -> Result<Vec<Vec<T>>> {
        let row_bytes = window.width() * size_of::<T>() as u128 + size_of::<Vec<T>>() as u128;
        if row_bytes.saturating_mul(window.height().max(1)) > MAX_ARRAY_BYTES {
            return Err(Limit::OutputSize.into());
        }
        let mut board =
            vec![vec![T::from(false); window.width() as usize]; window.height() as usize];
        for cell in self.iter().filter(|&cell| window.contains(cell)) {
            board[(cell.y - window.y()) as usize][(cell.x - window.x()) as usize] = T::from(true);
        }
        Ok(board)
    }

    /// The smallest array that covers both `original` and the live cells.
    ///
    /// # Errors
    ///
    /// As for [`to_grid`](Self::to_grid).
    pub fn to_grid_covering<T: CellState>(&self, original: Rect) -> Result<Grown<T>> {
        let has_cells = |rect: &Rect| rect.width() > 0 && rect.height() > 0;
        let covered = self.bounds().into_iter().chain([original]).filter(has_cells);
        let window = covered.map(Zone::from).reduce(Zone::union).map_or(original, Rect::from);
        Ok(Grown { origin: window.corner, board: self.to_grid(window)? })
    }
}

/// Advances a board by one generation in place, by way of a [`Pattern`] and the sparse engine.
///
/// # Errors
///
/// As for [`game_of_life`](crate::game_of_life).
pub fn step_sparse<T: CellState, R: AsMut<[T]>>(board: &mut [R]) -> Result<()> {
    let mut rows: Vec<&mut [T]> = board.iter_mut().map(AsMut::as_mut).collect();
    let mut pattern = Pattern::from_grid(&rows)?;
    pattern.step()?;
    for (y, row) in (0..).zip(&mut rows) {
        for (x, cell) in (0..).zip(row.iter_mut()) {
            *cell = T::from(pattern.contains((x, y)));
        }
    }
    Ok(())
}

/// An array that has grown to hold its live cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grown<T> {
    /// Where the top left corner of `board` lies.
    pub origin: Cell,
    /// The rows of 0 and 1.
    pub board: Vec<Vec<T>>,
}

/// Advances a board by one generation with no border. The result is the smallest array that
/// covers both the original one, whose corner is `(0, 0)`, and the live cells.
///
/// ```
/// let grown = lifeplane::grid::step_infinite(&[[1, 1, 1]])?;
/// assert_eq!(grown.origin, (0, -1).into());
/// assert_eq!(grown.board, [[0, 1, 0], [0, 1, 0], [0, 1, 0]]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// As for [`Pattern::from_grid`] and [`Pattern::to_grid`].
pub fn step_infinite<T: CellState, R: AsRef<[T]>>(board: &[R]) -> Result<Grown<T>> {
    let mut pattern = Pattern::from_grid(board)?;
    pattern.step()?;
    let width = board.first().map_or(0, |row| row.as_ref().len());
    pattern.to_grid_covering(Rect::new(0, 0, width as u64, board.len() as u64))
}
