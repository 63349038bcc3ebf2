//! Running with layers: obeying walls, and recording the envelope and the start.
//!
//! No engine has a third state. The sparse engine and tiles make every generation, walls take cells
//! out of each, and what has lived and died is noted beside them. Once the cells have come round in
//! place nothing more can be noted, and whole periods are skipped.

mod outlook;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use self::outlook::Outlook;
use super::conversion::Memos;
use super::simulation::{PATIENCE, step_sparse, step_tiles};
use super::tiles::Envelope;
use super::walls::Walls;
use super::{Board, Engine, Simulation};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::layers::{Layer, Layers, combined};
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget};
use crate::quadtree::{Canvas, SetOperation, Tree};
use crate::rule::Rule;

/// The record, the tiles and the walls each get one part in so many of the budget. They need as
/// much again to grow, and to be put in trees.
const SHARES: u64 = 8;

#[derive(Clone)]
pub(super) struct History {
    /// As they were when they were set.
    layers: Arc<Layers>,
    /// What has happened since, unless only walls are kept.
    record: Option<Record>,
    /// They are made for the rule at the first step.
    walls: Option<Arc<Walls>>,
    outlook: Option<Outlook>,
}

/// Its canvases have no budget, so that a generation is never made and then not noted.
#[derive(Clone)]
struct Record {
    lived: Canvas,
    /// Cells that have been dead, among which are all of the start that have.
    lapsed: Canvas,
}

impl History {
    pub(super) fn memory_used(&self) -> u64 {
        let walls = self.walls.as_ref().map_or(0, |walls| walls.memory_used());
        self.layers.memory_used() + self.record_size() + walls
    }

    fn record_size(&self) -> u64 {
        self.record.as_ref().map_or(0, |it| it.lived.memory_used() + it.lapsed.memory_used())
    }

    pub(super) fn forget_rule(&mut self) {
        self.walls = None;
    }

    /// Fails if the engine can neither obey walls nor record.
    pub(super) fn check_engine(&self, engine: Engine) -> Result<()> {
        let task = if self.record.is_some() { "record history" } else { "obey walls" };
        match engine {
            Engine::HashLife | Engine::Signals => Err(Error::History(format!(
                "the {engine} engine cannot {task}; use auto, tiles or sparse"
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn explain(&self, error: Error, remaining: &BigUint) -> Error {
        self.outlook.iter().fold(error, |error, outlook| outlook.explain(error, remaining))
    }

    /// Takes the generations so far, and fails if the rest of the run would never end.
    pub(super) fn check_outlook(
        &mut self,
        time: u64,
        board: &Board,
        remaining: &BigUint,
        budget: Budget,
    ) -> Result<()> {
        let work = match board {
            // A generation of a cell costs it about as much as a visit to a tile.
            Board::Sparse(cells) => time.saturating_mul(cells.population() as u64),
            _ => board.work()[0],
        };
        let leaves = self.record.as_ref().map_or(0, |record| record.lived.leaf_count());
        self.outlook.iter_mut().try_for_each(|it| it.check(time, work, leaves, remaining, budget))
    }
}

impl Simulation {
    pub(crate) fn has_layers(&self) -> bool {
        self.history.is_some()
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.layers.has(Layer::Walls))
    }

    pub(crate) fn records_history(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.record.is_some())
    }

    /// The layers as they are now.
    pub(crate) fn layers(&self) -> Result<Layers> {
        let Some(History { layers, record, .. }) = self.history.as_deref() else {
            return Ok(Layers::blank());
        };
        let Some(Record { lived, lapsed }) = record else { return Ok(Layers::clone(layers)) };
        let budget = self.budget().with_buffer_allowance();
        let with = |tree: &Tree, operation, noted: &Canvas| {
            combined(tree, operation, &[&noted.clone().into_tree()?], budget)
        };
        let layers = layers.map(|layer, tree| match layer {
            Layer::Envelope => with(tree, SetOperation::Union, lived),
            Layer::Start => with(tree, SetOperation::Difference, lapsed),
            _ => Ok(tree.clone()),
        })?;
        layers.beside(&*self.board.as_tree()?, budget)
    }

    /// Puts layers beside the live cells, or only their walls unless history is to be `recorded`.
    pub(crate) fn set_layers(&mut self, layers: &Layers, is_recorded: bool) -> Result<()> {
        let budget = self.budget().with_buffer_allowance();
        let layers = layers.beside(&*self.board.as_tree()?, budget)?;
        let layers = Arc::new(if is_recorded { layers } else { layers.only_walls() });
        let blank = || Canvas::new(Budget::UNLIMITED);
        let record = is_recorded.then(|| Record { lived: blank(), lapsed: blank() });
        let history = (is_recorded || layers.has(Layer::Walls)).then(|| {
            Box::new(History { layers, record, walls: None, outlook: Some(Outlook::default()) })
        });
        history.iter().try_for_each(|history| history.check_engine(self.choice))?;
        self.leave_tiles()?;
        self.history = history;
        self.forget_experience();
        self.forget_cycles();
        Ok(())
    }

    /// Announces so many generations that will be asked for bit by bit, so that a run which would
    /// never end is refused all the same.
    pub(crate) fn plan(&mut self, generations: &BigUint) {
        let time = self.periods.as_ref().map_or(0, |periods| periods.time);
        if let Some(outlook) = self.history.as_mut().and_then(|it| it.outlook.as_mut()) {
            outlook.plan(time, generations);
        }
    }

    /// For a copy that has no walls.
    pub(crate) fn drop_layers(&mut self) {
        self.history = None;
    }

    /// Every cell that is alive now or in the next so many generations.
    pub(crate) fn envelope(
        &self,
        generations: u64,
        budget: Budget,
        brake: Brake<'_>,
    ) -> Result<Tree> {
        let mut copy = self.clone();
        copy.choice = Engine::Tiles;
        copy.set_budget(budget);
        copy.set_layers(&self.layers()?.only_walls(), true)?;
        copy.history.iter_mut().for_each(|history| history.outlook = None);
        copy.prepare_history(brake)?;
        let mut remaining = BigUint::from(generations);
        while !remaining.is_zero() {
            brake.check()?;
            copy.advance(&mut remaining, brake)?;
        }
        let record = copy.history.and_then(|history| history.record);
        record.expect("it was recorded").lived.into_tree()
    }

    /// Like [`run_board`](Self::run_board), for cells with layers.
    pub(super) fn run_with_history(
        &mut self,
        remaining: &mut BigUint,
        brake: Brake<'_>,
    ) -> Result<()> {
        self.prepare_history(Brake::NONE)?;
        let (rule, budget) = (self.present_rule(), self.budget());
        let History { layers, record, walls, .. } =
            self.history.as_deref_mut().expect("it has layers");
        let has_start = layers.has(Layer::Start);
        let (engine, outcome) = match (&mut self.board, record) {
            (Board::Sparse(cells), record) => {
                let step = |cells: &mut Pattern, rule: &Rule| {
                    let before = cells.clone();
                    cells.step_within(rule, budget.divided_by(2))?;
                    walls.iter().for_each(|walls| walls.apply(&before, cells));
                    let Some(Record { lived, lapsed }) = record else { return Ok(()) };
                    let mut deaths = before.iter().filter(|&it| has_start && !cells.contains(it));
                    deaths.try_for_each(|cell| lapsed.draw(cell.into()))?;
                    cells.iter().try_for_each(|cell| lived.draw(cell.into()))
                };
                (Engine::Sparse, step_sparse(cells, rule, remaining, brake, step))
            }
            (Board::Tiles(tiles), Some(Record { lived, lapsed })) => {
                let mut envelope = Envelope::new(has_start);
                let outcome = step_tiles(tiles, remaining, |it, left| {
                    envelope.advance(it, left, budget.divided_by(SHARES / 2), brake)
                });
                envelope.draw(tiles, lived)?;
                envelope.draw_lapses(tiles, lapsed)?;
                (Engine::Tiles, outcome)
            }
            _ => return self.run_board(remaining, brake, PATIENCE),
        };
        self.note_use(engine);
        outcome
    }

    /// Moves the cells to an engine that has the walls, and notes the first generation.
    fn prepare_history(&mut self, brake: Brake<'_>) -> Result<()> {
        let Self { board, choice, converter, history: Some(history), .. } = self else {
            return Ok(());
        };
        let share = converter.budget.divided_by(SHARES);
        share.check(history.record_size())?;
        if history.walls.is_none() && history.layers.has(Layer::Walls) {
            let walls = Board::Tree(converter.hashlife(history.layers[Layer::Walls].clone()));
            let walls = walls.to_pattern(Rect::EVERYTHING, share).map_err(|_| share.exceeded())?;
            history.walls = Some(Walls::new(walls, &converter.rule, share)?.into());
        }
        if *choice == Engine::Sparse {
            converter.move_to_sparse(board)?;
        } else if !matches!(board, Board::Tiles(_)) {
            // Tiles without their walls must never be left in place of the cells.
            let mut moved = board.clone();
            converter.move_to_tiles(&mut moved, Memos::Discard, &BigUint::ZERO, brake)?;
            if let Board::Tiles(tiles) = &mut moved {
                tiles.keep_ships_on_tiles();
                tiles.set_budget(converter.budget.divided_by(SHARES / 2));
                history.walls.iter().try_for_each(|walls| tiles.set_walls(walls))?;
            }
            *board = moved;
        }
        match &mut history.record {
            Some(Record { lived, .. }) if lived.leaf_count() == 0 => {
                board.for_each_patch(&mut |patch| lived.draw(patch))
            }
            _ => Ok(()),
        }
    }
}
