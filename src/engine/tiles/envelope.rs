//! Every cell that has been alive, gathered at a cost that follows the busy tiles.
//!
//! No ship is launched. A tile that sleeps does what it did two steps ago, so only those that a step
//! visits can add a cell.

use super::Tiles;
use super::field::Field;
use super::layout::{MARGIN, Phase, Position, TileId};
use super::visit::{tile_cells, window};
use crate::engine::kernel::{Bits, Block};
use crate::error::{Error, Result};
use crate::hash::HashMap;
use crate::platform::{Budget, dispatch};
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
        field
            .visited()
            .try_for_each(|tile| self.add(field, tile, &field.plane()[tile.slot()], budget))?;
        Ok(field.busy_tiles())
    }

    /// The same for two full steps, on an infinite grid and under a rule that does not strobe.
    pub(crate) fn add_round(&mut self, tiles: &mut Tiles, budget: Budget) -> Result<usize> {
        let mut visits = 0;
        for _ in 0..2 {
            if tiles.step_field(MARGIN, false)? < MARGIN {
                return Err(Error::CoordinateOverflow);
            }
            // A step keeps only its last generation, so it is made again.
            let mut workers = std::mem::take(&mut tiles.field.workers);
            let (field, kernel) = (&tiles.field, &mut workers[0].kernel);
            let from = field.phase.other();
            let (source, links) =
                (&field.map.planes[from as usize][..], &field.map.links[from as usize]);
            let mut outcome = Ok(());
            dispatch!(field.simd, simd => for tile in field.visited() {
                let [across, vertical, diagonal] = links[tile.slot()].neighbours;
                let around = [
                    Bits::load(simd, &source[tile.slot()]),
                    Bits::load(simd, &source[across.slot()]),
                    Bits::load(simd, &source[vertical.slot()]),
                    Bits::load(simd, &source[diagonal.slot()]),
                ];
                let mut cells = match from {
                    Phase::Even => window::<_, true>(around),
                    Phase::Odd => window::<_, false>(around),
                };
                let mut ever = Bits::repeat(simd, 0);
                for _ in 0..MARGIN {
                    cells = kernel.next(simd, cells);
                    ever = ever | cells;
                }
                outcome = self.add(field, tile, &(ever & tile_cells(simd)).store(), budget);
                if outcome.is_err() {
                    break;
                }
            });
            tiles.field.workers = workers;
            visits += outcome.map(|()| tiles.field.busy_tiles())?;
        }
        Ok(visits)
    }

    #[inline(always)]
    fn add(&mut self, field: &Field, tile: TileId, cells: &Block, budget: Budget) -> Result<()> {
        if let Some(position) = field.map.positions[tile.slot()].filter(|_| !cells.is_empty()) {
            // The old table and the new one, of twice the size, may exist side by side.
            budget.check(3 * self.0.allocation_size() as u64)?;
            self.0.entry((position, field.phase)).or_default().add(cells);
        }
        Ok(())
    }

    /// Draws what has been gathered from these tiles.
    pub(crate) fn draw(&self, tiles: &Tiles, canvas: &mut Canvas) -> Result<()> {
        let draw = &mut |patch: Patch<'_>| canvas.draw(patch);
        self.0.iter().try_for_each(|(&place, cells)| tiles.field.visit_tile(cells, place, draw))
    }
}
