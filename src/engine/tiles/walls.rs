//! The walls of a History rule, as masks for the tiles that are near them.

use std::sync::Arc;

use super::layout::{Phase, Position};
use super::map::TileMap;
use crate::engine::kernel::{Block, SIDE};
use crate::engine::walls::Walls;
use crate::error::Result;
use crate::geometry::Cell;
use crate::hash::{HashMap, HashSet};

/// [`Walls`] among the cells that a tile reads in one step.
#[derive(Default)]
pub(super) struct Mask {
    pub(super) cells: Block,
    pub(super) fatal: Block,
}

/// For each tile that has one, by the phase that it steps from.
pub(super) type Masks = HashMap<(Position, Phase), Mask>;

impl TileMap {
    /// Gives the masks to tiles that have not stepped yet, and to any that are made later.
    pub(super) fn set_walls(&mut self, walls: &Walls) -> Result<()> {
        const PHASES: [Phase; 2] = [Phase::Even, Phase::Odd];
        let position_of = |cell: Cell| {
            let (x, y) =
                (self.x.piece_at(cell.x, Phase::Even)?, self.y.piece_at(cell.y, Phase::Even)?);
            Some(Position { x: x.tile, y: y.tile })
        };
        let mut near: HashSet<_> = walls.fatal.iter().filter_map(position_of).collect();
        // Each round reaches the neighbours on two sides.
        for phase in PHASES {
            near.extend(Vec::from_iter(near.iter().flat_map(|&it| self.neighbours(it, phase))));
        }
        let mut masks = Masks::default();
        for place in near.into_iter().flat_map(|position| PHASES.map(|phase| (position, phase))) {
            self.budget.check(3 * masks.allocation_size() as u64)?;
            let mask = self.mask(walls, place);
            if !mask.fatal.is_empty() {
                masks.insert(place, mask);
            }
        }
        for &(position, phase) in masks.keys() {
            if let Some(tile) = self.get(position) {
                self.links[phase as usize][tile.slot()].special = true;
            }
        }
        self.masks = Some(Arc::new(masks));
        Ok(())
    }

    fn mask(&self, walls: &Walls, (tile, phase): (Position, Phase)) -> Mask {
        let (columns, rows) = (self.x.window(tile.x, phase), self.y.window(tile.y, phase));
        let mut mask = Mask::default();
        for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
            let cell = Cell::narrowed(columns[x], rows[y]);
            if let Some(cell) = cell.filter(|&cell| walls.fatal.contains(cell)) {
                *mask.fatal.row_mut(y) |= 1 << x;
                *mask.cells.row_mut(y) |= u32::from(walls.cells.contains(cell)) << x;
            }
        }
        mask
    }
}
