//! A board with its settings: the rule, the budget and the choice of engine.

use std::num::NonZeroUsize;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Engine;
use super::auto::{Pilot, Slice};
use super::board::Board;
use super::conversion::{Converter, Memos};
use super::handover::Handover;
use super::history::History;
use super::kernel::Kernel;
use super::periods::{self, Periods};
use super::signals::Signals;
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget, Threads};
use crate::quadtree::Tree;
use crate::rule::Rule;

/// The most results that a jump of HashLife should take, and so about what a stop can cost: 0.5 s.
pub(super) const PATIENCE: u64 = 4_000_000;

#[derive(Clone)]
pub(crate) struct Simulation {
    pub(crate) board: Board,
    pub(crate) choice: Engine,
    pub(super) converter: Converter,
    /// The engines that have run, with the latest last.
    pub(crate) used: Vec<Engine>,
    pub(super) pilot: Pilot,
    pub(super) handover: Handover,
    /// What the slice under way has done so far.
    pub(super) slice: Slice,
    pub(super) history: Option<Box<History>>,
    /// Only a run on a bounded grid or with layers has these, so that other universes are smaller.
    pub(super) periods: Option<Box<Periods>>,
    was_move_stopped: bool,
}

impl Simulation {
    pub(crate) fn new(
        pattern: Pattern,
        rule: Rule,
        budget: Budget,
        threads: Option<NonZeroUsize>,
    ) -> Self {
        let converter = Converter::new(rule, budget, Threads::new(threads));
        Self::of(Board::Sparse(pattern), Engine::Auto, converter)
    }

    fn of(board: Board, choice: Engine, converter: Converter) -> Self {
        let (used, pilot, handover, slice, history, periods, was_move_stopped) = Default::default();
        Self {
            board,
            choice,
            converter,
            used,
            pilot,
            handover,
            slice,
            history,
            periods,
            was_move_stopped,
        }
    }

    /// The same settings, with other cells, no layers and no past.
    pub(crate) fn with_pattern(&self, pattern: Pattern) -> Self {
        Self::of(Board::Sparse(pattern), self.choice, self.converter.without_parked())
    }

    /// The same, with the cells of a tree. They stay in it unless they are few.
    pub(crate) fn with_other_cells(&self, mut tree: Tree) -> Self {
        if let Some(pattern) = tree.few_cells().filter(|it| self.has_room_for(it)) {
            return self.with_pattern(pattern);
        }
        tree.store.budget = self.budget();
        let converter = self.converter.without_parked();
        Self::of(Board::Tree(converter.hashlife(tree)), self.choice, converter)
    }

    /// The same cells and rule with no past, on tiles that launch no ships and start no threads.
    pub(super) fn copy_on_plain_tiles(&self, budget: Budget) -> Result<Self> {
        let mut converter = self.converter.without_parked();
        (converter.budget, converter.threads) = (budget, Threads::default());
        let mut tiles = converter.tiles(budget);
        tiles.keep_ships_on_tiles();
        self.board.for_each_patch(&mut |patch| tiles.draw(patch))?;
        Ok(Self::of(Board::Tiles(tiles.into()), Engine::Tiles, converter))
    }

    /// Puts the cells back in a hash set if they are few, and lets go of all else.
    pub(crate) fn shrink(&mut self) {
        if let Some(pattern) = self.board.few_cells().filter(|it| self.has_room_for(it)) {
            self.board = Board::Sparse(pattern);
            self.forget_experience();
        }
    }

    pub(crate) fn has_room_for(&self, pattern: &Pattern) -> bool {
        pattern.memory_used() <= self.budget().bytes()
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.converter.rule
    }

    /// The rule as it is in this generation.
    pub(crate) fn present_rule(&self) -> Rule {
        self.converter.rule.at(self.converter.is_odd)
    }

    /// The same, with cells that are in a set or a tree, and are at the given generation.
    pub(crate) fn starting_at(mut self, generation: &BigUint) -> Self {
        self.converter.is_odd = generation.bit(0);
        self
    }

    pub(crate) fn budget(&self) -> Budget {
        self.converter.budget
    }

    pub(crate) fn set_budget(&mut self, budget: Budget) {
        self.converter.budget = budget;
        self.converter.discard_parked();
        match &mut self.board {
            Board::Sparse(_) => {}
            Board::Tiles(tiles) => tiles.set_budget(budget),
            Board::Signals(signals) => signals.set_budget(budget),
            Board::Tree(life) => life.tree_mut().store.budget = budget,
        }
    }

    pub(crate) fn threads(&self) -> Option<NonZeroUsize> {
        self.converter.threads.wanted()
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.board.memory_used()
            + self.converter.memory_used()
            + self.history.as_ref().map_or(0, |history| history.memory_used())
            + self.periods.as_ref().map_or(0, |periods| periods.detector.memory_used())
    }

    /// The cells move at the next step.
    pub(crate) fn choose(&mut self, engine: Engine) -> Result<()> {
        check_rule(engine, self.rule())?;
        self.history.iter().try_for_each(|history| history.check_engine(engine))?;
        if !matches!(engine, Engine::Auto | Engine::HashLife) {
            self.converter.check_within_i64(&self.board)?;
        }
        if engine != self.choice {
            self.choice = engine;
            self.forget_experience();
        }
        Ok(())
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        check_rule(self.choice, &rule)?;
        let behaviour = |rule: &Rule| (*rule.table(), rule.strobes(), rule.topology());
        if behaviour(&rule) != behaviour(self.rule()) {
            self.leave_tiles()?;
            self.history.iter_mut().for_each(|history| history.forget_rule());
            self.converter.kernel = Kernel::new(&rule);
            self.forget_experience();
            if let Board::Tree(life) = &mut self.board {
                life.set_kernel(self.converter.kernel.clone());
            }
        }
        self.converter.rule = rule;
        Ok(())
    }

    /// Tiles and signals are cut to fit one grid, and know what is still by one rule and its walls.
    pub(super) fn leave_tiles(&mut self) -> Result<()> {
        if let Board::Tiles(_) | Board::Signals(_) = self.board {
            self.converter.move_to_tree(&mut self.board)?;
        }
        Ok(())
    }

    /// To be called when the cells or the rule change, other than by [`advance`](Self::advance).
    pub(crate) fn forget_cycles(&mut self) {
        self.periods = None;
    }

    /// The board, in a form that can be edited.
    pub(crate) fn editable(&mut self) -> Result<&mut Board> {
        if let Board::Signals(_) = self.board
            && self.leave_signals(&u64::MAX.into()).is_err()
        {
            self.converter.move_to_tree(&mut self.board)?;
            self.forget_experience();
        }
        Ok(&mut self.board)
    }

    /// Moves the cells to tiles or signals if those are chosen, which for a large tree takes seconds.
    ///
    /// A move that is stopped is lost. So the next one heeds no deadline, or a run that is made in
    /// short turns would never start.
    pub(crate) fn prepare(&mut self, generations: &BigUint, brake: Brake<'_>) -> Result<()> {
        let deadline = brake.deadline.filter(|_| !self.was_move_stopped);
        let brake = Brake { deadline, ..brake };
        let needs_tiles = match self.choice {
            _ if self.has_layers() && self.rule().has_b0() => {
                return Err(Error::History(
                    "a rule with B0 can have neither history nor walls".into(),
                ));
            }
            _ if self.has_layers() => false,
            Engine::Tiles => !matches!(self.board, Board::Tiles(_)),
            Engine::Signals => {
                self.handover.is_untried() && !self.try_signals(true, generations, brake)
            }
            _ => false,
        };
        if !needs_tiles {
            return Ok(());
        }
        if brake.is_on() {
            // The try was cut short, and may be made again.
            self.handover = Handover::default();
        }
        let moved =
            self.converter.move_to_tiles(&mut self.board, Memos::Discard, generations, brake);
        self.was_move_stopped = matches!(moved, Err(Error::Stopped(_)));
        moved
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(crate) fn advance(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        if !self.rule().is_bounded() && !self.has_layers() {
            return self.step(remaining, brake);
        }
        loop {
            self.skip_periods(remaining)?;
            let stride = self.periods.get_or_insert_default().next_stride(remaining);
            let asked = stride.map_or_else(|| remaining.clone(), BigUint::from);
            let mut left = asked.clone();
            let outcome = self.step(&mut left, brake);
            let outcome = outcome.map_err(|error| {
                self.history.iter().fold(error, |error, it| it.explain(error, remaining))
            });
            // Where a run is paused depends on the clock, and so must decide nothing.
            let is_whole = left.is_zero();
            let done = asked - left;
            *remaining -= &done;
            let grid = Some(self.rule().topology()).filter(|_| !self.has_layers());
            let (done, spare, budget) = (done.to_u64().unwrap_or(0), self.spare(), self.budget());
            let periods = self.periods.get_or_insert_default();
            periods.note(done, &self.board, grid, spare);
            if let Some(history) = self.history.as_mut().filter(|_| is_whole && !periods.is_found())
            {
                history.check_outlook(periods.time, &self.board, remaining, budget)?;
            }
            if outcome.is_err() || remaining.is_zero() || brake.is_on() {
                return outcome;
            }
        }
    }

    pub(super) fn spare(&self) -> Budget {
        self.budget().less(self.board.memory_used())
    }

    fn skip_periods(&mut self, remaining: &mut BigUint) -> Result<()> {
        let Some((generations, shift)) =
            self.periods.as_ref().and_then(|it| it.whole_periods(remaining))
        else {
            return Ok(());
        };
        if !shift.iter().all(Zero::is_zero) {
            let cells = periods::moved(&self.board, self.rule().topology(), shift, self.spare())?;
            let mut tree = cells.into_tree()?;
            tree.store.budget = self.budget();
            self.board = Board::Tree(self.converter.hashlife(tree));
        }
        *remaining -= generations;
        Ok(())
    }

    /// Like [`advance`](Self::advance), with no period skipped.
    fn step(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        let was_odd = remaining.bit(0);
        let outcome = self.run(remaining, brake);
        self.converter.is_odd ^= was_odd ^ remaining.bit(0);
        outcome
    }

    fn run(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        if self.has_layers() {
            return self.run_with_history(remaining, brake);
        }
        let Self { board, choice, converter, used, .. } = self;
        match choice {
            Engine::Auto if converter.rule.is_uniform() => {
                return self.run_on_auto(remaining, brake);
            }
            Engine::Auto | Engine::Tiles => {
                let memos =
                    if *choice == Engine::Auto { Memos::after(used) } else { Memos::Discard };
                converter.move_to_tiles(board, memos, remaining, Brake::NONE)?
            }
            Engine::Signals => return self.run_on_signals(remaining, brake),
            Engine::Sparse => converter.move_to_sparse(board)?,
            Engine::HashLife => _ = converter.move_to_tree(board)?,
        }
        self.run_board(remaining, brake, PATIENCE)
    }

    /// Steps whichever engine has the cells. It counts `remaining` down to 0, or until soon after
    /// the brake comes on.
    pub(super) fn run_board(
        &mut self,
        remaining: &mut BigUint,
        brake: Brake<'_>,
        patience: u64,
    ) -> Result<()> {
        let (rule, budget) = (self.present_rule(), self.budget());
        let (engine, outcome) = match &mut self.board {
            Board::Sparse(pattern) => {
                let step = |cells: &mut Pattern, rule: &Rule| cells.step_within(rule, budget);
                (Engine::Sparse, step_sparse(pattern, rule, remaining, brake, step))
            }
            Board::Tiles(tiles) => {
                (Engine::Tiles, step_tiles(tiles, remaining, |it, left| it.advance(left, brake)))
            }
            Board::Signals(signals) => {
                step_signals(signals, remaining, brake);
                (Engine::Signals, Ok(()))
            }
            Board::Tree(life) => (Engine::HashLife, life.advance(remaining, brake, patience)),
        };
        self.note_use(engine);
        outcome
    }

    pub(super) fn note_use(&mut self, engine: Engine) {
        if self.used.last() != Some(&engine) {
            self.used.retain(|&earlier| earlier != engine);
            self.used.push(engine);
        }
    }

    /// Makes one generation on tiles, and returns how many cells lived through it.
    pub(crate) fn step_counting_survivors(&mut self, brake: Brake<'_>) -> Result<u64> {
        self.forget_cycles();
        self.converter.move_to_tiles(&mut self.board, Memos::Discard, &1u8.into(), brake)?;
        let Board::Tiles(tiles) = &mut self.board else { unreachable!("they were just moved") };
        tiles.step_counting_survivors().inspect(|_| self.converter.is_odd ^= true)
    }

    /// Drops what `auto` has learnt.
    pub(super) fn forget_experience(&mut self) {
        (self.pilot, self.handover, self.slice) = Default::default();
        self.converter.discard_parked();
    }
}

pub(super) fn step_sparse(
    pattern: &mut Pattern,
    mut rule: Rule,
    remaining: &mut BigUint,
    brake: Brake<'_>,
    mut step: impl FnMut(&mut Pattern, &Rule) -> Result<()>,
) -> Result<()> {
    while !remaining.is_zero() && !pattern.is_empty() {
        step(pattern, &rule)?;
        rule = rule.after(1);
        *remaining -= 1u8;
        if brake.is_on() {
            return Ok(());
        }
    }
    remaining.set_zero();
    Ok(())
}

pub(super) fn step_tiles(
    tiles: &mut Tiles,
    remaining: &mut BigUint,
    advance: impl FnOnce(&mut Tiles, &mut u64) -> Result<()>,
) -> Result<()> {
    let asked = remaining.to_u64().unwrap_or(1 << 63);
    let mut left = asked;
    let outcome = advance(tiles, &mut left);
    *remaining -= asked - left;
    if tiles.is_asleep() {
        *remaining %= 8u8;
    }
    outcome
}

fn step_signals(signals: &mut Signals, remaining: &mut BigUint, brake: Brake<'_>) {
    let asked = remaining.to_u64().unwrap_or(1 << 63);
    let mut left = asked;
    signals.advance(&mut left, brake);
    *remaining -= asked - left;
    if signals.is_asleep() {
        *remaining %= 2u8;
    }
}

fn check_rule(engine: Engine, rule: &Rule) -> Result<()> {
    let refusal = |what| {
        Err(rule
            .refusal(&format!("the {engine} engine cannot run {what}; use auto, tiles or sparse")))
    };
    match engine {
        Engine::HashLife if rule.is_bounded() => Err(Error::BoundedHashLife),
        Engine::Signals if rule.is_bounded() => refusal("on a bounded grid"),
        Engine::HashLife | Engine::Signals if rule.strobes() => refusal("B0 without S8"),
        _ => Ok(()),
    }
}
