//! The loop of `auto`: ask the pilot, move the cells, run a slice, and report how it went.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::auto::{Pilot, Slice};
use super::board::Board;
use super::conversion::{Converter, Memos};
use super::familiarity::Familiarity;
use super::stepping::{PATIENCE, Stepper};
use crate::error::Result;
use crate::stop::Brake;

pub(super) struct Steering<'a> {
    pub(super) board: &'a mut Board,
    pub(super) pilot: &'a mut Pilot,
    pub(super) converter: &'a mut Converter,
    pub(super) stepper: &'a mut Stepper,
}

impl Steering<'_> {
    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(super) fn advance(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        let mut failed_on_the_other = false;
        loop {
            self.steer(remaining.to_f64().unwrap_or(f64::MAX).min(f64::MAX))?;
            let (slice, outcome) = self.run_slice(remaining, brake);
            match outcome {
                Ok(()) if remaining.is_zero() || brake.is_on() => return Ok(()),
                Ok(()) => failed_on_the_other &= slice.generations == 0.0,
                Err(error) if failed_on_the_other => return Err(error),
                // What one engine cannot hold, the other often can.
                Err(error) => {
                    let on_tiles = matches!(self.board, Board::Tiles(_));
                    if on_tiles { self.move_to_tree() } else { self.move_to_tiles() }
                        .map_err(|_| error)?;
                    failed_on_the_other = true;
                }
            }
        }
    }

    /// Moves the cells to the engine that the pilot wants, if they fit there.
    fn steer(&mut self, remaining: f64) -> Result<()> {
        let wants_tree = match &*self.board {
            Board::Sparse(_) => false,
            Board::Tiles(tiles) => self.pilot.hand_to_hashlife(remaining, || tiles.population()),
            Board::Tree(life) if self.pilot.is_new() => {
                let tree = life.tree();
                self.pilot.start_on_hashlife(tree.occupied_leaves(), tree.store.leaf_count() as f64)
            }
            Board::Tree(life) => {
                !self.pilot.is_hashlife_overdrawn(remaining)
                    || !self.pilot.hand_to_tiles(life.tree().occupied_leaves(), remaining)
            }
        };
        let moved = if wants_tree { self.move_to_tree() } else { self.move_to_tiles() };
        match (moved, &*self.board) {
            (Err(_), Board::Sparse(_)) => self.move_to_tree(),
            (Err(_), _) => {
                self.pilot.could_not_move();
                Ok(())
            }
            (Ok(()), _) => Ok(()),
        }
    }

    /// Runs for as long as the pilot allows, and tells it what was done, even after a failure.
    fn run_slice(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> (Slice, Result<()>) {
        let (started, before) = (Instant::now(), remaining.clone());
        let visits = if let Board::Tiles(tiles) = &*self.board { tiles.visits() } else { 0 };
        let patience = self.pilot.patience().min(PATIENCE);
        let brake = brake.until(started + self.pilot.slice());
        let Converter { rule, budget, .. } = &*self.converter;
        let outcome = self.stepper.run(self.board, rule, *budget, remaining, brake, patience);
        let now = Instant::now();
        let generations = (before - &*remaining).to_f64().unwrap_or(f64::MAX).min(1e300);
        let slice = Slice { seconds: (now - started).as_secs_f64(), generations };
        match &*self.board {
            Board::Tiles(tiles) => {
                let visits = (tiles.visits() - visits) as f64;
                self.pilot.ran_on_tiles(slice, visits, tiles.tile_count() as f64);
                self.pilot.saw(tiles.sample(Familiarity::samples_for(visits)));
            }
            _ => self.pilot.ran_on_hashlife(slice),
        }
        (slice, outcome)
    }

    fn move_to_tiles(&mut self) -> Result<()> {
        self.converter.move_to_tiles(self.board, Memos::after(self.stepper.used()))
    }

    fn move_to_tree(&mut self) -> Result<()> {
        if let Some(leaves) = self.converter.move_to_tree(self.board)? {
            self.pilot.moved_to_tree(leaves as f64);
        }
        Ok(())
    }
}
