//! The classic one-pass step: the state in bit 0, and the neighbour count in the bits above.

use super::{CellValue, validate};
use crate::error::Result;

/// Advances a board by one generation in a single sweep, in place and without allocating.
///
/// Each cell exchanges counts with its four unvisited neighbours: east, south-west, south and
/// south-east. It has then heard from all eight, and lives if its value is 5, 6 or 7.
///
/// # Errors
///
/// As for [`game_of_life`](crate::game_of_life).
pub fn step_one_pass<T: CellValue, R: AsMut<[T]>>(board: &mut [R]) -> Result<()> {
    let width = validate(board.iter_mut().map(|row| &*row.as_mut()))?;
    let mut rows = board.iter_mut().map(AsMut::as_mut).peekable();
    while let Some(row) = rows.next() {
        let below = rows.peek_mut().map_or(&mut [][..], |below| &mut **below);
        for x in 0..width {
            let mut cell = row[x];
            let south = below.get_mut(x.saturating_sub(1)..width.min(x + 2)).unwrap_or_default();
            for neighbour in row.get_mut(x + 1).into_iter().chain(south) {
                cell = cell + ((*neighbour & T::ONE) << 1);
                *neighbour = *neighbour + ((cell & T::ONE) << 1);
            }
            row[x] = T::from((5..=7).contains(&cell.widened()));
        }
    }
    Ok(())
}
