//! Every cell that has been alive, gathered at a cost that follows the busy tiles.
//!
//! No ship is launched. A tile that sleeps does what it did two steps ago, so only those that a step
//! visits can add a cell. A step keeps only its last generation, so the others are made again.

use super::Tiles;
use super::layout::{MARGIN, Phase, Position};
use super::special::step_special;
use super::step::Step;
use super::visit::tile_cells;
use crate::engine::kernel::{Bits, Block, Evolve};
use crate::error::{Error, Result};
use crate::hash::HashMap;
use crate::platform::{Brake, Budget, dispatch};
use crate::quadtree::{Canvas, Patch};

/// Cells on tiles. Slots change hands, so they go by position.
type Blocks = HashMap<(Position, Phase), Block>;

#[derive(Default)]
pub(crate) struct Envelope {
    lived: Blocks,
    /// The cells of the visited tiles that have been dead, if those are wanted.
    lapsed: Option<Blocks>,
}

impl Envelope {
    pub(crate) fn new(notes_lapses: bool) -> Self {
        Self { lived: Blocks::default(), lapsed: notes_lapses.then(Blocks::default) }
    }

    /// Like [`Tiles::advance`], on one thread and for tiles that have no ships. It also returns
    /// once it could not grow within the budget, so that it can be drawn and dropped.
    pub(crate) fn advance(
        &mut self,
        tiles: &mut Tiles,
        remaining: &mut u64,
        budget: Budget,
        brake: Brake<'_>,
    ) -> Result<()> {
        while *remaining > 0 {
            if !(tiles.field.is_asleep() && tiles.skip(remaining)) {
                *remaining -= u64::from(self.step(tiles, (*remaining).min(MARGIN.into()) as u32)?);
            }
            if !self.has_room(budget) || (tiles.is_poll_due() && brake.is_on()) {
                break;
            }
        }
        tiles.field.recount();
        Ok(())
    }

    /// Makes two full steps, and returns how many tiles they visited.
    pub(crate) fn add_round(&mut self, tiles: &mut Tiles, budget: Budget) -> Result<usize> {
        let mut visits = 0;
        for _ in 0..2 {
            self.has_room(budget).then_some(()).ok_or_else(|| budget.exceeded())?;
            if self.step(tiles, MARGIN)? < MARGIN {
                return Err(Error::CoordinateOverflow);
            }
            visits += tiles.field.busy_tiles();
        }
        Ok(visits)
    }

    /// The old table and the new one, of twice the size, may exist side by side.
    fn has_room(&self, budget: Budget) -> bool {
        let tables = self.lapsed.iter().chain([&self.lived]);
        budget.check(tables.map(|it| 3 * it.allocation_size() as u64).sum()).is_ok()
    }

    /// Makes one step of at most `generations`, adds the cells of each, and returns its length.
    fn step(&mut self, tiles: &mut Tiles, generations: u32) -> Result<u32> {
        let generations = tiles.step_field(generations, false)?;
        let mut workers = std::mem::take(&mut tiles.field.workers);
        let (field, kernel) = (&tiles.field, &mut workers[0].kernel);
        // A rule that strobes has moved on, and two ticks take it back to where it was.
        let has_ticked = generations % 2 == 1 && kernel.tick();
        let (step, plane) = (field.map.replay(field.simd, field.phase.other(), 0), field.plane());
        dispatch!(field.simd, simd => for slot in field.visited().map(|tile| tile.slot()) {
            let last = Bits::load(simd, &plane[slot]);
            let (mut cells, mut ever, mut always) = (step.window(simd, slot), last, last);
            for generations in 1..generations {
                cells = if step.links[slot].special {
                    let step = &Step { generations, ..step };
                    Bits::load(simd, &step_special(simd, kernel, step, slot, &step.blocks(slot)))
                } else {
                    Evolve::next(kernel, simd, cells, generations - 1)
                };
                (ever, always) = (ever | cells, always & cells);
            }
            let Some(position) = step.positions[slot] else { continue };
            let ever = (ever & tile_cells(simd)).store();
            if !ever.is_empty() {
                self.lived.entry((position, field.phase)).or_default().add(&ever);
            }
            if let Some(lapsed) = &mut self.lapsed {
                lapsed.entry((position, field.phase)).or_default().add(&(!always).store());
            }
        });
        if has_ticked {
            kernel.tick();
        }
        tiles.field.workers = workers;
        Ok(generations)
    }

    /// Draws the cells that have been alive on these tiles.
    pub(crate) fn draw(&self, tiles: &Tiles, canvas: &mut Canvas) -> Result<()> {
        draw(&self.lived, tiles, canvas)
    }

    /// Draws at least those that have died, and only cells that have been dead.
    pub(crate) fn draw_lapses(&self, tiles: &Tiles, canvas: &mut Canvas) -> Result<()> {
        self.lapsed.iter().try_for_each(|lapsed| draw(lapsed, tiles, canvas))
    }
}

fn draw(blocks: &Blocks, tiles: &Tiles, canvas: &mut Canvas) -> Result<()> {
    let draw = &mut |patch: Patch<'_>| canvas.draw(patch);
    blocks.iter().try_for_each(|(&place, cells)| tiles.field.visit_tile(cells, place, draw))
}
