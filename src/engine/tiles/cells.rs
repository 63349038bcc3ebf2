//! Reading and writing the cells of the tile engine between steps.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::axis::{Axis, Piece};
use super::map::{Position, TileId};
use super::{SPAN, Tiles};
use crate::engine::kernel::{Block, SIDE};
use crate::error::{Error, Result};
use crate::geometry::{Cell, Rect};
use crate::memory::ones;
use crate::quadtree::Patch;

impl Tiles {
    fn plane(&self) -> &[Block] {
        &self.map.planes[self.phase as usize][..self.map.positions.len()]
    }

    pub(crate) fn population(&self) -> u64 {
        self.fleet.population() + self.map.tallies[self.phase as usize].population(self.plane())
    }

    /// Hashes of the cells of at most `most` tiles, spread evenly over those that were last busy.
    pub(crate) fn sample(&self, most: usize) -> impl Iterator<Item = u64> {
        let stride = (self.busy_tiles() / most.max(1)).clamp(1, self.queue.len().max(1));
        let groups = self.queue.iter().skip(self.visits as usize % stride).step_by(stride);
        groups
            .flat_map(|group| ones(std::slice::from_ref(&group.members)).map(|at| group.first + at))
            .take(most)
            .filter_map(|slot| self.plane().get(slot).filter(|block| !block.is_empty()))
            .map(|block| FxBuildHasher.hash_one(block.words()))
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        let piece =
            |axis: &Axis, at: i64| axis.cut(at.into()..i128::from(at) + 1, self.phase).next();
        let is_on_a_tile = piece(&self.map.x, cell.x).zip(piece(&self.map.y, cell.y)).is_some_and(
            |(column, row)| {
                let tile = self
                    .map
                    .get(Position { x: column.tile, y: row.tile })
                    .unwrap_or(TileId::ABSENT);
                self.plane()[tile.slot()].row(row.offset as usize) & column.mask() != 0
            },
        );
        is_on_a_tile || self.fleet.cells().any(|flying| flying == cell)
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.corners().ok().flatten()
    }

    pub(super) fn is_within_i64(&self) -> bool {
        self.corners().is_ok()
    }

    fn corners(&self) -> Result<Option<Rect>> {
        let (mut min, mut max) = ((i128::MAX, i128::MAX), (i128::MIN, i128::MIN));
        self.for_each_patch(None, |Patch { x, y, rows }| {
            let columns = rows.iter().fold(0, |any, row| any | row);
            let occupied = |row: &u32| *row != 0;
            if let Some((top, bottom)) =
                rows.iter().position(occupied).zip(rows.iter().rposition(occupied))
            {
                min = (
                    min.0.min(x + i128::from(columns.trailing_zeros())),
                    min.1.min(y + top as i128),
                );
                max = (max.0.max(x + i128::from(columns.ilog2())), max.1.max(y + bottom as i128));
            }
            Ok(())
        })?;
        if min > max {
            return Ok(None);
        }
        let corners = Cell::narrowed(min.0, min.1).zip(Cell::narrowed(max.0, max.1));
        corners.map(|(min, max)| Some(Rect::spanning(min, max))).ok_or(Error::CoordinateOverflow)
    }

    /// Visits at least the live cells in `window`, or all of them.
    pub(crate) fn for_each_patch(
        &self,
        window: Option<Rect>,
        mut visit: impl FnMut(Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        self.fleet.cells().try_for_each(|cell| visit(cell.into()))?;
        let mut visit_part = |tile: TileId, columns: Piece, rows: Piece| {
            let block = &self.plane()[tile.slot()];
            let cells: [u32; SIDE] =
                std::array::from_fn(|y| (block.row(y) & columns.mask()) >> columns.offset);
            visit(Patch {
                x: columns.at,
                y: rows.at,
                rows: &cells[rows.offset as usize..][..rows.len as usize],
            })
        };
        let tiles_across = |cells: u128| cells / u128::from(SPAN) + 2;
        let is_small = |window: &Rect| {
            tiles_across(window.width()) * tiles_across(window.height()) < self.map.len() as u128
        };
        if let Some(window) = window.filter(is_small) {
            let (x, y) = (i128::from(window.x()), i128::from(window.y()));
            for rows in self.map.y.cut(y..y + window.height() as i128, self.phase) {
                for columns in self.map.x.cut(x..x + window.width() as i128, self.phase) {
                    if let Some(tile) = self.map.get(Position { x: columns.tile, y: rows.tile }) {
                        visit_part(tile, columns, rows)?;
                    }
                }
            }
            return Ok(());
        }
        for (tile, position) in
            self.map.iter().filter(|(tile, _)| !self.plane()[tile.slot()].is_empty())
        {
            for rows in self.map.y.pieces(position.y, self.phase) {
                for columns in self.map.x.pieces(position.x, self.phase) {
                    visit_part(tile, columns, rows)?;
                }
            }
        }
        Ok(())
    }

    /// Brings the live cells of a patch to life. Those outside the grid are left out.
    pub(crate) fn draw(&mut self, patch: Patch<'_>) -> Result<()> {
        self.land_all_ships()?;
        self.combine(patch, |row, cells| row | cells)
    }

    pub(crate) fn erase(&mut self, patch: Patch<'_>) -> Result<()> {
        self.land_all_ships()?;
        self.combine(patch, |row, cells| row & !cells)
    }

    /// Makes the tiles that a patch needs, so that drawing it cannot fail.
    pub(crate) fn reserve(&mut self, patch: Patch<'_>) -> Result<()> {
        self.land_all_ships()?;
        self.combine(patch, |row, _| row)
    }

    pub(super) fn combine(
        &mut self,
        patch: Patch<'_>,
        operation: impl Fn(u32, u32) -> u32,
    ) -> Result<()> {
        let occupied = patch.rows.iter().fold(0, |any, row| any | row);
        let Some(last) = occupied.checked_ilog2() else { return Ok(()) };
        let span = patch.x + i128::from(occupied.trailing_zeros())..patch.x + i128::from(last) + 1;
        for rows in self.map.y.cut(patch.y..patch.y + patch.rows.len() as i128, self.phase) {
            let band = &patch.rows[(rows.at - patch.y) as usize..][..rows.len as usize];
            let occupied = band.iter().fold(0, |any, row| any | row);
            for columns in self.map.x.cut(span.clone(), self.phase) {
                let placed =
                    |row: u32| (row >> (columns.at - patch.x) << columns.offset) & columns.mask();
                if placed(occupied) == 0 {
                    continue;
                }
                let tile = self.tile_at(Position { x: columns.tile, y: rows.tile })?;
                let block = &mut self.map.planes[self.phase as usize][tile.slot()];
                for (y, &row) in (rows.offset as usize..).zip(band) {
                    *block.row_mut(y) = operation(block.row(y), placed(row));
                }
                self.note_edit(tile);
            }
        }
        Ok(())
    }

    fn note_edit(&mut self, tile: TileId) {
        self.map.tallies[self.phase as usize].stale.insert(tile);
        if self.last_steps == [None; 2] {
            return;
        }
        let edited = self.edited.get_or_insert_default();
        edited.fit(self.map.positions.len());
        if !edited.contains(tile) {
            edited.insert(tile);
            self.workers[0].woken.insert(tile);
            self.wanted.extend(self.map.beside(tile, 0b111, self.phase.other()));
        }
    }
}
