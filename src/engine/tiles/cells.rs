//! Reading and writing the cells on tiles between steps.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::axis::Piece;
use super::field::Field;
use super::layout::{Phase, Position, SPAN, TileId};
use crate::engine::kernel::{Block, SIDE};
use crate::error::Result;
use crate::geometry::{Cell, Rect, Zone};
use crate::quadtree::{Patch, PatchVisitor, widening};

impl Field {
    pub(super) fn plane(&self) -> &[Block] {
        &self.map.planes[self.phase as usize][..self.map.positions.len()]
    }

    pub(super) fn population(&self) -> u64 {
        self.map.tallies[self.phase as usize].population(self.plane())
    }

    /// Hashes of the cells of at most `most` tiles, spread evenly over those that were last busy.
    pub(super) fn sample(&self, most: usize) -> impl Iterator<Item = u64> {
        let stride = (self.busy_tiles() / most.max(1)).clamp(1, self.queue.len().max(1));
        let groups = self.queue.iter().skip(self.visits as usize % stride).step_by(stride);
        groups
            .flat_map(|group| group.tiles())
            .take(most)
            .filter_map(|tile| self.plane().get(tile.slot()).filter(|block| !block.is_empty()))
            .map(|block| FxBuildHasher.hash_one(block.words()))
    }

    pub(super) fn get(&self, cell: Cell) -> bool {
        let column = self.map.x.piece_at(cell.x, self.phase);
        column.zip(self.map.y.piece_at(cell.y, self.phase)).is_some_and(|(column, row)| {
            let tile = self.map.get(Position { x: column.tile, y: row.tile });
            let block = &self.plane()[tile.unwrap_or(TileId::ABSENT).slot()];
            block.row(row.offset as usize) & column.mask() != 0
        })
    }

    pub(super) fn bounds(&self) -> Option<Zone> {
        let mut bounds = None;
        self.for_each_patch(None, &mut widening(&mut bounds)).ok()?;
        bounds
    }

    pub(super) fn is_within_i64(&self) -> bool {
        let fits = |(x, y)| Cell::narrowed(x, y).is_some();
        self.bounds().is_none_or(|bounds| fits(bounds.min) && fits(bounds.max))
    }

    /// Visits at least the live cells in `window`, or all of them.
    pub(super) fn for_each_patch(
        &self,
        window: Option<Rect>,
        visit: PatchVisitor<'_>,
    ) -> Result<()> {
        let tiles_across = |cells: u128| cells / u128::from(SPAN) + 2;
        let is_small = |window: &Rect| {
            tiles_across(window.width()) * tiles_across(window.height()) < self.map.len() as u128
        };
        if let Some(window) = window.filter(is_small) {
            let (x, y) = (i128::from(window.x()), i128::from(window.y()));
            for rows in self.map.y.cut(y..y + window.height() as i128, self.phase) {
                for columns in self.map.x.cut(x..x + window.width() as i128, self.phase) {
                    if let Some(tile) = self.map.get(Position { x: columns.tile, y: rows.tile }) {
                        visit_part(&self.plane()[tile.slot()], columns, rows, visit)?;
                    }
                }
            }
            return Ok(());
        }
        self.map.iter().try_for_each(|(tile, position)| {
            self.visit_tile(&self.plane()[tile.slot()], (position, self.phase), visit)
        })
    }

    /// Visits the cells of a block, as those of the tile at a position in some phase.
    pub(super) fn visit_tile(
        &self,
        block: &Block,
        (position, phase): (Position, Phase),
        visit: PatchVisitor<'_>,
    ) -> Result<()> {
        if !block.is_empty() {
            for rows in self.map.y.pieces(position.y, phase) {
                for columns in self.map.x.pieces(position.x, phase) {
                    visit_part(block, columns, rows, visit)?;
                }
            }
        }
        Ok(())
    }

    /// Brings the live cells of a patch to life. Those outside the grid are left out.
    pub(super) fn draw(&mut self, patch: Patch<'_>) -> Result<()> {
        self.combine(patch, |row, cells| row | cells)
    }

    pub(super) fn erase(&mut self, patch: Patch<'_>) -> Result<()> {
        self.combine(patch, |row, cells| row & !cells)
    }

    /// Makes the tiles that a patch needs, so that drawing it cannot fail.
    pub(super) fn reserve(&mut self, patch: Patch<'_>) -> Result<()> {
        self.combine(patch, |row, _| row)
    }

    fn combine(&mut self, patch: Patch<'_>, operation: impl Fn(u32, u32) -> u32) -> Result<()> {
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
                let mut touched = Block::EMPTY;
                for (y, &row) in (rows.offset as usize..).zip(band) {
                    *touched.row_mut(y) = placed(row);
                    *block.row_mut(y) = operation(block.row(y), placed(row));
                }
                self.note_edit(tile, &touched);
            }
        }
        Ok(())
    }
}

fn visit_part(block: &Block, columns: Piece, rows: Piece, visit: PatchVisitor<'_>) -> Result<()> {
    let cells: [u32; SIDE] =
        std::array::from_fn(|y| (block.row(y) & columns.mask()) >> columns.offset);
    let cells = &cells[rows.offset as usize..][..rows.len as usize];
    visit(Patch { x: columns.at, y: rows.at, rows: cells })
}
