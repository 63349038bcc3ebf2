//! Every cell that has been alive, gathered at a cost that follows the busy tiles.
//!
//! The tiles make one generation a step, and no ship is launched. A tile that sleeps holds what it
//! did two generations ago, so only those that a step visits can add a cell.

use super::Tiles;
use super::layout::{Phase, Position};
use crate::engine::kernel::Block;
use crate::error::Result;
use crate::hash::HashMap;
use crate::platform::Budget;
use crate::quadtree::{Canvas, Patch};

/// The union of all that each tile has held. Slots change hands, so it goes by position.
#[derive(Default)]
pub(crate) struct Envelope(HashMap<(Position, Phase), Block>);

impl Envelope {
    /// Makes a generation of tiles that have no ships, and adds its cells. Returns how many tiles
    /// that visited. If none, no later generation adds a cell.
    pub(crate) fn add_next(&mut self, tiles: &mut Tiles, budget: Budget) -> Result<usize> {
        tiles.step_field(1, false)?;
        let field = &tiles.field;
        for tile in field.visited() {
            let cells = &field.plane()[tile.slot()];
            if let Some(position) = field.map.positions[tile.slot()].filter(|_| !cells.is_empty()) {
                // The old table and the new one, of twice the size, may exist side by side.
                budget.check(3 * self.0.allocation_size() as u64)?;
                self.0.entry((position, field.phase)).or_default().add(cells);
            }
        }
        Ok(field.busy_tiles())
    }

    /// Draws what has been gathered from these tiles.
    pub(crate) fn draw(&self, tiles: &Tiles, canvas: &mut Canvas) -> Result<()> {
        let draw = &mut |patch: Patch<'_>| canvas.draw(patch);
        self.0.iter().try_for_each(|(&place, cells)| tiles.field.visit_tile(cells, place, draw))
    }
}
