//! The loop of `auto`: ask the pilot, move the cells, run a slice, and report how it went.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::auto::{Decision, Familiarity, Gauges, Slice, TilesReport, TreeSurvey};
use super::board::Board;
use super::conversion::{Converter, Memos};
use super::simulation::PATIENCE;
use super::{Simulation, ships};
use crate::error::Result;
use crate::platform::{self, Brake};

impl Simulation {
    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(super) fn run_on_auto(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        // Whether the last failure was on tiles, if there has been one since the last progress.
        let mut last_failure = None;
        loop {
            self.steer(remaining)?;
            let (slice, outcome) = self.run_slice(remaining, brake);
            let on_tiles = matches!(self.board, Board::Tiles(_));
            match outcome {
                Ok(()) if remaining.is_zero() || brake.is_on() => return Ok(()),
                Ok(()) => last_failure = last_failure.filter(|_| slice.generations == 0.0),
                Err(error) if last_failure == Some(!on_tiles) => return Err(error),
                // What one engine cannot hold, the other often can.
                Err(error) => {
                    if last_failure.replace(on_tiles).is_some() {
                        // The pilot came back before the other engine had got anywhere.
                        self.pilot.could_not_move();
                    }
                    if on_tiles { self.move_to_tree() } else { self.move_to_tiles(remaining) }
                        .map_err(|_| error)?;
                }
            }
        }
    }

    /// Moves the cells to the engine that the pilot wants, if they fit there.
    fn steer(&mut self, remaining: &BigUint) -> Result<()> {
        if let Board::Sparse(_) = self.board {
            return self.move_to_tiles(remaining).or_else(|_| self.move_to_tree());
        }
        let generations = remaining.to_f64().unwrap_or(f64::MAX).min(f64::MAX);
        let dials = Dials { board: &self.board, converter: &self.converter };
        let moved = match self.pilot.decide(generations, &dials) {
            Decision::Stay => Ok(()),
            Decision::MoveToTiles => self.move_to_tiles(remaining),
            Decision::MoveToHashLife => self.move_to_tree(),
        };
        if moved.is_err() {
            self.pilot.could_not_move();
        }
        Ok(())
    }

    /// Runs for as long as the pilot allows, and tells it what was done, even after a failure.
    fn run_slice(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> (Slice, Result<()>) {
        let (started, before) = (platform::now(), remaining.clone());
        let (visits, investment) = match &self.board {
            Board::Tiles(tiles) => (tiles.visits(), tiles.investment()),
            _ => (0, 0),
        };
        let patience = self.pilot.patience().min(PATIENCE);
        let brake = brake.until(started + self.pilot.slice());
        let outcome = self.run_board(remaining, brake, patience);
        let now = platform::now();
        let generations = (before - &*remaining).to_f64().unwrap_or(f64::MAX).min(1e300);
        let slice = Slice { seconds: (now - started).as_secs_f64(), generations };
        match &self.board {
            Board::Tiles(tiles) => {
                let visits = (tiles.visits() - visits) as f64;
                let (investment, ships) =
                    ((tiles.investment() - investment) as f64, tiles.ship_count());
                let report =
                    TilesReport { slice, visits, investment, tiles: tiles.tile_count(), ships };
                self.pilot.ran_on_tiles(report, tiles.sample(Familiarity::samples_for(visits)));
            }
            _ => self.pilot.ran_on_hashlife(slice),
        }
        (slice, outcome)
    }

    fn move_to_tiles(&mut self, remaining: &BigUint) -> Result<()> {
        let memos = Memos::after(&self.used);
        self.converter.move_to_tiles(&mut self.board, memos, remaining, Brake::NONE)?;
        if self.pilot.has_outgrown_allowance() {
            self.converter.discard_parked();
        }
        self.pilot.moved_to_tiles();
        Ok(())
    }

    fn move_to_tree(&mut self) -> Result<()> {
        if let Some(leaves) = self.converter.move_to_tree(&mut self.board)? {
            self.pilot.moved_to_tree(leaves);
        }
        Ok(())
    }
}

struct Dials<'a> {
    board: &'a Board,
    converter: &'a Converter,
}

impl Gauges for Dials<'_> {
    fn survey(&self) -> Option<TreeSurvey> {
        let Board::Tree(life) = self.board else { return None };
        let tree = life.tree();
        let distinct_leaves = tree.store.leaf_count() as f64;
        Some(TreeSurvey { occupied_leaves: tree.occupied_leaves(), distinct_leaves })
    }

    fn live_cells(&self) -> u64 {
        self.board.population().to_u64().unwrap_or(u64::MAX)
    }

    fn memory_used(&self) -> u64 {
        self.board.memory_used()
    }

    fn share_of_ships(&self) -> f64 {
        const SAMPLES: u32 = 64;
        let Board::Tree(life) = self.board else { return 0.0 };
        let (mut kernel, simd) = (self.converter.kernel.clone(), self.converter.simd);
        let squares = life.tree().sample(SAMPLES);
        let ships = squares.filter(|&rows| ships::starts_with_a_ship(rows, &mut kernel, simd));
        ships.count() as f64 / f64::from(SAMPLES)
    }
}
