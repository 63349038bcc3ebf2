//! Twisted grids, whose tiles would not line up across the edges.
//!
//! Such a grid lies on a bounded plane that is one cell larger all round. For each generation that
//! *halo* is filled with copies of the cells that lie there, and afterwards it is cleared.

use super::field::Field;
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::quadtree::Patch;
use crate::rule::Topology;

/// Makes one generation of a twisted grid.
pub(super) fn step(grid: Topology, field: &mut Field, in_pool: bool) -> Result<u32> {
    let copies = edge(field, grid.area())?.into_iter().flat_map(|it| grid.copies(it));
    let outcome = copies.map(Patch::from).try_for_each(|copy| field.draw(copy));
    let outcome = outcome.and_then(|()| field.step(1, in_pool));
    clear(field).and(outcome)
}

pub(super) fn clear(field: &mut Field) -> Result<()> {
    edge(field, field.topology.area())?.into_iter().try_for_each(|cell| field.erase(cell.into()))
}

/// The live cells in the outermost rows and columns of a rectangle. Those in corners come twice.
fn edge(field: &Field, area: Rect) -> Result<Vec<Cell>> {
    let (left, top) = (area.x(), area.y());
    let (right, bottom) = (left + area.width() as i64 - 1, top + area.height() as i64 - 1);
    let mut cells = Vec::new();
    for row in [top, bottom] {
        field.for_each_patch(Some(Rect::spanning((left, row), (right, row))), &mut |patch| {
            let at = usize::try_from(i128::from(row) - patch.y).ok();
            let rows = at.and_then(|at| patch.rows.get(at..=at)).unwrap_or_default();
            cells.extend(Patch { y: row.into(), rows, ..patch }.narrowed_cells());
            Ok(())
        })?;
    }
    for column in [left, right] {
        let side = Rect::spanning((column, top), (column, bottom));
        field.for_each_patch(Some(side), &mut |patch| {
            let bit = u32::try_from(i128::from(column) - patch.x)
                .ok()
                .and_then(|at| 1u32.checked_shl(at));
            let live = (patch.y..).zip(patch.rows).filter(|&(_, row)| row & bit.unwrap_or(0) != 0);
            cells.extend(live.filter_map(|(y, _)| Cell::narrowed(column.into(), y)));
            Ok(())
        })?;
    }
    Ok(cells)
}
