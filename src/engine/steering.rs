//! The loops of `auto` and `signals`: ask where the cells go, move them, run a slice, and report how
//! it went.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::auto::{
    Decision, Familiarity, Gauges, Pilot, Proof, Sample, Slice, Spread, TilesReport, TreeSurvey,
};
use super::board::Board;
use super::conversion::{Converter, Memos};
use super::frame::Frame;
use super::parts::{ROUND, Skip};
use super::simulation::PATIENCE;
use super::{Engine, Simulation, growth, ships};
use crate::error::Result;
use crate::geometry::Zone;
use crate::platform::Brake;
use crate::quadtree::{Patch, widening};

impl Simulation {
    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(super) fn run_on_auto(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        // Whether the last failure was on tiles, if there has been one since the last progress.
        let mut last_failure = None;
        loop {
            if self.slice.is_blank() || matches!(self.board, Board::Sparse(_)) {
                self.try_to_skip(remaining, heeding_no_deadline(brake));
                if remaining.is_zero() {
                    return Ok(());
                }
                self.steer(remaining, heeding_no_deadline(brake))?;
            }
            let (slice, outcome) = self.run_slice(remaining, brake);
            let on_tiles = !matches!(self.board, Board::Tree(_));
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

    /// Like [`run_on_auto`](Self::run_on_auto), with signals whenever they can be had, and tiles
    /// otherwise. [`prepare`](Self::prepare) has made the first try.
    pub(super) fn run_on_signals(
        &mut self,
        remaining: &mut BigUint,
        brake: Brake<'_>,
    ) -> Result<()> {
        loop {
            if self.slice.is_blank() {
                self.try_signals(false, remaining, heeding_no_deadline(brake));
            }
            if !matches!(&self.board, Board::Signals(signals) if !signals.has_given_up()) {
                self.leave_signals(remaining)?;
            }
            self.run_slice(remaining, brake).1?;
            if remaining.is_zero() || brake.is_on() {
                return Ok(());
            }
        }
    }

    /// Tells the pilot that about so many generations will be asked for, in small steps.
    #[cfg(feature = "viewer")]
    pub(crate) fn anticipate(&mut self, generations: &BigUint) {
        self.pilot.anticipate(as_f64(generations));
    }

    /// Skips to the end or nearly so, if a try is due and succeeds.
    fn try_to_skip(&mut self, remaining: &mut BigUint, brake: Brake<'_>) {
        let dials = Dials { board: &self.board, converter: &self.converter };
        let Some((proof, credit)) = self.pilot.credit_to_skip(as_f64(remaining), &dials) else {
            return;
        };
        let credit = credit / self.converter.kernel.costs().0;
        let (generations, outcome) = match proof {
            Proof::Growth => {
                (remaining.clone(), growth::skip::outcome(self, remaining, credit, brake))
            }
            Proof::Parts => {
                let rounds = &*remaining - &*remaining % ROUND;
                let skip = Skip::new(&self.converter, &rounds, credit, self.spare());
                let outcome = skip.outcome(&self.board);
                (rounds, outcome)
            }
        };
        let Some(mut tree) = outcome else { return };
        (tree.store.budget, tree.store.simd) = (self.budget(), self.converter.simd);
        self.board = Board::Tree(self.converter.hashlife(tree));
        self.converter.discard_parked();
        self.pilot.skipped(as_f64(&generations));
        if self.used.is_empty() {
            // The proof ran on them.
            self.note_use(Engine::Tiles);
        }
        // The result is in its tree.
        self.note_use(Engine::HashLife);
        *remaining -= generations;
    }

    /// Moves the cells to the engine that the pilot wants, if they fit there.
    fn steer(&mut self, remaining: &BigUint, brake: Brake<'_>) -> Result<()> {
        match &self.board {
            Board::Sparse(seed) => {
                self.pilot.starts_from(seed.population());
                if !Pilot::is_long(as_f64(remaining))
                    || self.converter.move_to_tree(&mut self.board).is_err()
                {
                    return self.move_to_tiles(remaining).or_else(|_| self.move_to_tree());
                }
            }
            Board::Signals(signals) if signals.has_given_up() => {
                return self.move_to_tiles(remaining).or_else(|_| self.move_to_tree());
            }
            _ => {}
        }
        let dials = Dials { board: &self.board, converter: &self.converter };
        let is_obeyed = match self.pilot.decide(as_f64(remaining), &dials) {
            Decision::Stay => {
                if matches!(self.board, Board::Tiles(_))
                    && self.pilot.is_familiar()
                    && self.try_signals(false, remaining, brake)
                {
                    self.pilot.moved_to_tiles();
                }
                true
            }
            Decision::MoveToTiles if !self.has_room_for_streams() => false,
            Decision::MoveToTiles => {
                let is_promising = std::mem::take(&mut self.handover.was_interrupted)
                    || (self.handover.is_untried()
                        && self.pilot.is_circuit(as_f64(remaining), &dials));
                if is_promising && self.try_signals(true, remaining, brake) {
                    self.pilot.moved_to_tiles();
                    true
                } else {
                    self.move_to_tiles(remaining).is_ok()
                }
            }
            Decision::MoveToHashLife => {
                self.handover.was_interrupted = matches!(self.board, Board::Signals(_));
                self.move_to_tree().is_ok()
            }
        };
        if !is_obeyed {
            self.pilot.could_not_move();
        }
        Ok(())
    }

    /// Streams that only just fit would find no room to fly, nor to come back to a tree.
    fn has_room_for_streams(&self) -> bool {
        self.pilot.leaves_of_streams().is_none_or(|it| self.converter.has_room_to_return(it))
    }

    /// Moves the cells to signals if they suit them, and the try `is_free` or has been earned.
    pub(super) fn try_signals(
        &mut self,
        is_free: bool,
        remaining: &BigUint,
        brake: Brake<'_>,
    ) -> bool {
        if !is_free && !matches!(self.board, Board::Tiles(_)) {
            return false;
        }
        let population = as_f64(&self.board.population());
        let credit = if is_free {
            let horizon = match self.choice {
                Engine::Auto => self.pilot.horizon(as_f64(remaining)),
                _ => f64::INFINITY,
            };
            Some(self.handover.first_try(population, horizon))
        } else {
            self.handover.next_try(population, as_f64(remaining))
        };
        credit.is_some_and(|credit| self.converter.try_signals(&mut self.board, credit, brake))
    }

    pub(super) fn leave_signals(&mut self, remaining: &BigUint) -> Result<()> {
        self.converter.move_to_tiles(&mut self.board, Memos::Discard, remaining, Brake::NONE)
    }

    /// Goes on with a slice, and at its end tells the pilot what was done, even after a failure.
    /// The brake only pauses a slice, so that no choice depends on the clock.
    fn run_slice(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> (Slice, Result<()>) {
        let (cost_of_visit, cost_of_result) = self.converter.kernel.costs();
        let unit = if let Board::Tree(_) = self.board { cost_of_result } else { cost_of_visit };
        let (before, earlier) = (remaining.clone(), self.board.work());
        let left = ((self.pilot.slice() - self.slice.work).max(1.0) as u64).div_ceil(unit);
        let most_work = Some(earlier[0].saturating_add(left));
        let patience = (self.pilot.patience() as u64 / unit).min(PATIENCE);
        let outcome = self.run_board(remaining, Brake { most_work, ..brake }, patience);

        let later = self.board.work();
        let [work, investment, on_tiles] = [0, 1, 2].map(|at| later[at] - earlier[at]);
        self.slice += Slice {
            generations: as_f64(&(before - &*remaining)).min(1e300),
            work: (work * unit) as f64,
            investment: (investment * unit) as f64,
            visits_on_tiles: on_tiles,
        };
        let slice = self.slice;
        let has_given_up = matches!(&self.board, Board::Signals(it) if it.has_given_up());
        if work >= left || remaining.is_zero() || outcome.is_err() || has_given_up {
            self.end_slice();
        }
        (slice, outcome)
    }

    fn end_slice(&mut self) {
        let slice = std::mem::take(&mut self.slice);
        let is_on_signals = matches!(self.board, Board::Signals(_));
        let report = |tiles, ships| TilesReport { slice, tiles, ships, is_on_signals };
        match &self.board {
            Board::Tiles(tiles) => {
                let sample = tiles.sample(Familiarity::samples_for(slice.visits_on_tiles));
                self.pilot.ran_on_tiles(report(tiles.tile_count(), tiles.ship_count()), sample);
            }
            Board::Signals(signals) => {
                let report = report(signals.tile_count(), signals.ship_count());
                self.pilot.ran_on_tiles(report, std::iter::empty());
            }
            _ => self.pilot.ran_on_hashlife(slice),
        }
        self.handover.record(slice.generations, slice.visits_on_tiles);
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

/// A move or a skip that is stopped is lost, so a run that is made in short turns would never make one.
fn heeding_no_deadline(brake: Brake<'_>) -> Brake<'_> {
    Brake { deadline: None, ..brake }
}

/// Never infinite: an estimate that multiplied infinity by a rate of zero would be NaN.
pub(super) fn as_f64(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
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

    fn spread(&self, home: Option<Zone>) -> Option<Spread> {
        /// Oscillators seldom reach further than this beyond where they are in some phase.
        const MARGIN: i128 = 16;
        let (mut all, mut leavers) = (None, 0);
        let mut visit = |patch: Patch<'_>| {
            if home.zip(patch.zone()).is_some_and(|(home, zone)| home.distance(zone) > MARGIN) {
                leavers += u64::from(patch.population());
            }
            widening(&mut all)(patch)
        };
        self.board.for_each_patch(&mut visit).ok()?;
        all.map(|zone| Spread { zone, leavers })
    }

    fn sample(&self) -> Sample {
        const SAMPLES: u32 = 64;
        let mut sample = Sample::default();
        let Board::Tree(life) = self.board else { return sample };
        let (mut kernel, simd) = (self.converter.kernel.clone(), self.converter.simd);
        for rows in life.tree().sample(SAMPLES) {
            let changes = Frame(kernel.next_rows(simd, &rows)) ^ Frame(rows);
            if (changes & Frame::INSIDE).is_empty() && !(Frame(rows) & Frame::INSIDE).is_empty() {
                sample.still += 1.0 / f64::from(SAMPLES);
            } else if ships::starts_with_a_ship(rows, &mut kernel, simd) {
                sample.ships += 1.0 / f64::from(SAMPLES);
            }
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::scenes::{GLIDER, stream};
    use crate::platform::Budget;
    use crate::rule::Rule;

    /// A long stream, once HashLife has lost its first turn.
    fn stream_after_probation(bytes: u64) -> Simulation {
        let gliders = stream(GLIDER, 100, 1_400);
        let mut simulation = Simulation::new(gliders, Rule::LIFE, Budget::UNLIMITED, None);
        simulation.converter.move_to_tree(&mut simulation.board).unwrap();
        simulation.set_budget(Budget::new(bytes));
        steer(&mut simulation);
        lose(&mut simulation, 1.0);
        simulation
    }

    /// Has HashLife run for so many seconds in vain.
    fn lose(simulation: &mut Simulation, seconds: f64) {
        assert!(matches!(simulation.board, Board::Tree(_)));
        simulation.pilot.ran_on_hashlife(Slice { work: seconds / 25e-9, ..Slice::default() });
        steer(simulation);
    }

    fn steer(simulation: &mut Simulation) {
        simulation.steer(&1_000_000u32.into(), Brake::NONE).unwrap();
    }

    #[test]
    fn streams_leave_hashlife_only_with_room_to_come_back() {
        assert!(matches!(stream_after_probation(620_000).board, Board::Tree(_)));
        assert!(matches!(stream_after_probation(2_000_000).board, Board::Signals(_)));
    }

    #[test]
    #[cfg(feature = "viewer")]
    fn streams_are_looked_for_in_a_single_step_if_more_are_anticipated() {
        let is_seen = [0u32, 20_000].map(|generations| {
            let gliders = stream(GLIDER, 100, 1_400);
            let mut simulation = Simulation::new(gliders, Rule::LIFE, Budget::UNLIMITED, None);
            simulation.converter.move_to_tree(&mut simulation.board).unwrap();
            simulation.anticipate(&generations.into());
            simulation.steer(&1u8.into(), Brake::NONE).unwrap();
            simulation.pilot.leaves_of_streams().is_some()
        });
        assert_eq!(is_seen, [false, true]);
    }

    #[test]
    fn signals_get_the_cells_back_after_a_vain_turn_of_hashlife() {
        let mut simulation = stream_after_probation(u64::MAX);
        let slice = Slice { generations: 1e4, work: 4e11, ..Slice::default() };
        let report = TilesReport { slice, tiles: 1_400, ships: 1_400, is_on_signals: true };
        simulation.pilot.ran_on_tiles(report, std::iter::empty());
        steer(&mut simulation);
        lose(&mut simulation, 1e5);
        assert!(matches!(simulation.board, Board::Signals(_)));
    }
}
