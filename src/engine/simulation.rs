//! Running a board on the chosen engine, converting it when that changes.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use fearless_simd::Level as SimdLevel;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::Engine;
use super::auto::{Pilot, Slice};
use super::board::Board;
use super::familiarity::Familiarity;
use super::hashlife::HashLife;
use super::kernel::Kernel;
use super::tiles::{Threads, Tiles};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::quadtree::{Canvas, Tree};
use crate::rule::Rule;
use crate::stop::Brake;

/// How long a jump of HashLife should take at most, and so about how much work a stop can cost.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(crate) struct Simulation {
    pub(crate) board: Board,
    rule: Rule,
    kernel: Kernel,
    choice: Engine,
    budget: Budget,
    threads: Threads,
    pub(super) simd: SimdLevel,
    pilot: Pilot,
    /// HashLife's memory of its last turn, while `auto` is on tiles.
    parked: Option<Box<HashLife>>,
    used: Vec<Engine>,
}

impl Simulation {
    pub(crate) fn new(
        pattern: Pattern,
        rule: Rule,
        budget: Budget,
        threads: Option<NonZeroUsize>,
    ) -> Self {
        Self {
            board: Board::Sparse(pattern),
            rule,
            kernel: Kernel::new(&rule),
            choice: Engine::Auto,
            budget,
            threads: Threads::new(threads),
            simd: SimdLevel::new(),
            pilot: Pilot::default(),
            parked: None,
            used: Vec::new(),
        }
    }

    pub(crate) fn with_tree(self, tree: Tree) -> Self {
        Self { board: Board::Tree(HashLife::new(tree, self.kernel.clone()).into()), ..self }
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    pub(crate) fn choice(&self) -> Engine {
        self.choice
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    pub(crate) fn set_budget(&mut self, budget: Budget) {
        (self.budget, self.parked) = (budget, None);
        match &mut self.board {
            Board::Sparse(_) => {}
            Board::Tiles(tiles) => tiles.set_budget(budget),
            Board::Tree(life) => life.tree_mut().store.set_budget(budget),
        }
    }

    /// The engines that have run, with the latest last.
    pub(crate) fn used(&self) -> &[Engine] {
        &self.used
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.board.memory_used() + self.parked.as_ref().map_or(0, |life| life.memory_used())
    }

    /// The cells move at the next step.
    pub(crate) fn choose(&mut self, engine: Engine) -> Result<()> {
        match engine {
            Engine::HashLife if self.rule.is_bounded() => return Err(Error::BoundedHashLife),
            Engine::Sparse | Engine::Tiles => self.check_within_i64()?,
            _ => {}
        }
        if engine != self.choice {
            (self.choice, self.pilot, self.parked) = (engine, Pilot::default(), None);
        }
        Ok(())
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule.is_bounded() && self.choice == Engine::HashLife {
            return Err(Error::BoundedHashLife);
        }
        if (rule.table(), rule.topology()) != (self.rule.table(), self.rule.topology()) {
            if let Board::Tiles(_) = self.board {
                // Tiles are cut to fit one grid, and sleep by one rule.
                self.move_to_tree()?;
            }
            (self.kernel, self.pilot, self.parked) = (Kernel::new(&rule), Pilot::default(), None);
            if let Board::Tree(life) = &mut self.board {
                life.set_kernel(self.kernel.clone());
            }
        }
        self.rule = rule;
        Ok(())
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(crate) fn advance(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        match self.choice {
            Engine::Auto if !self.rule.is_bounded() => {
                return self.advance_on_either(remaining, brake);
            }
            Engine::Auto | Engine::Tiles => self.move_to_tiles()?,
            Engine::Sparse => self.move_to_sparse()?,
            Engine::HashLife => self.move_to_tree()?,
        }
        self.run(remaining, brake, PATIENCE)
    }

    /// Runs the engine that has the cells.
    fn run(&mut self, remaining: &mut BigUint, brake: Brake<'_>, patience: Duration) -> Result<()> {
        let (engine, outcome) = match &mut self.board {
            Board::Sparse(pattern) => {
                (Engine::Sparse, step_sparse(pattern, &self.rule, self.budget, remaining, brake))
            }
            Board::Tiles(tiles) => (Engine::Tiles, step_tiles(tiles, remaining, brake)),
            Board::Tree(life) => (Engine::HashLife, life.advance(remaining, brake, patience)),
        };
        if self.used.last() != Some(&engine) {
            self.used.retain(|&earlier| earlier != engine);
            self.used.push(engine);
        }
        outcome
    }

    fn advance_on_either(&mut self, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
        let mut failed_on_the_other = false;
        loop {
            self.steer(remaining.to_f64().unwrap_or(f64::MAX).min(f64::MAX))?;
            let (started, before) = (Instant::now(), remaining.clone());
            let visits = if let Board::Tiles(tiles) = &self.board { tiles.visits() } else { 0 };
            let patience = self.pilot.patience().min(PATIENCE);
            let outcome = self.run(remaining, brake.until(started + self.pilot.slice()), patience);
            let now = Instant::now();
            let generations = (before - &*remaining).to_f64().unwrap_or(f64::MAX).min(1e300);
            let slice = Slice { seconds: (now - started).as_secs_f64(), generations };
            match &self.board {
                Board::Tiles(tiles) => {
                    let visits = (tiles.visits() - visits) as f64;
                    self.pilot.ran_on_tiles(slice, visits, tiles.tile_count() as f64);
                    self.pilot.saw(tiles.sample(Familiarity::samples_for(visits)));
                }
                _ => self.pilot.ran_on_hashlife(slice),
            }
            match outcome {
                Ok(()) if remaining.is_zero() || brake.is_on() => return Ok(()),
                Ok(()) => failed_on_the_other &= generations == 0.0,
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
        let wants_tree = match &self.board {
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
        match (moved, &self.board) {
            (Err(_), Board::Sparse(_)) => self.move_to_tree(),
            (Err(_), _) => {
                self.pilot.could_not_move();
                Ok(())
            }
            (Ok(()), _) => Ok(()),
        }
    }

    /// What is left for another copy of the cells.
    fn spare_budget(&self) -> Budget {
        self.budget.less(self.board.memory_used())
    }

    /// Cells outside a finite grid do not count, since they are about to vanish.
    fn check_within_i64(&self) -> Result<()> {
        let grid = self.rule.topology();
        let is_finite = grid.x.size().and(grid.y.size()).is_some();
        if is_finite { Ok(()) } else { self.board.check_within_i64() }
    }

    fn move_to_sparse(&mut self) -> Result<()> {
        if !matches!(self.board, Board::Sparse(_)) {
            self.check_within_i64()?;
            if !self.rule.is_bounded() {
                let population = self.board.population().to_u64().unwrap_or(u64::MAX);
                self.budget.check(Pattern::bytes_for(population))?;
            }
            let cells = self.board.to_pattern(self.rule.topology().area(), self.budget);
            self.board = Board::Sparse(cells.map_err(|_| self.budget.exceeded())?);
        }
        Ok(())
    }

    fn move_to_tiles(&mut self) -> Result<()> {
        // The rest of the budget is for the tree that the cells come from or are saved through.
        let budget = self.budget.less(self.budget.bytes() / 3);
        let grid = self.rule.topology();
        self.check_within_i64()?;
        match &mut self.board {
            Board::Tiles(_) => return Ok(()),
            Board::Sparse(_) => {}
            Board::Tree(life) => {
                // No tile can hold more than nine leaves.
                if life.tree().level.0 > 12 && !self.rule.is_bounded() {
                    budget.check(
                        (life.tree().occupied_leaves() / 9.0 * Tiles::BYTES_PER_TILE as f64) as u64,
                    )?;
                }
                if life.memory_used() > self.budget.bytes() / 3 {
                    **life = life.as_ref().clone();
                }
            }
        }
        let (kernel, threads) = (self.kernel.clone(), self.threads.clone());
        let mut tiles = Tiles::new(grid, budget, kernel, threads, self.simd);
        match &self.board {
            // Loose cells are drawn on a canvas several times as fast as on tiles.
            Board::Sparse(pattern) if pattern.population() > 64 => {
                Canvas::of_cells(pattern, budget)?.for_each_patch(|patch| tiles.draw(patch))?;
            }
            // What lies outside a bounded grid is never visited, however much it is.
            board => {
                let area = grid.area();
                let (x, y) = (area.x().into(), area.y().into());
                board.for_each_patch_in(&area.into(), |patch| tiles.draw(patch.moved(x, y)))?;
            }
        }
        if let Board::Tree(life) = std::mem::replace(&mut self.board, Board::Tiles(tiles.into())) {
            let has_learnt = self.choice == Engine::Auto && self.used.contains(&Engine::HashLife);
            self.parked =
                (has_learnt && life.memory_used() < self.budget.bytes() / 8).then_some(life);
        }
        Ok(())
    }

    fn move_to_tree(&mut self) -> Result<()> {
        if !matches!(self.board, Board::Tree(_)) {
            let fresh = || HashLife::new(Tree::new(self.budget), self.kernel.clone()).into();
            let mut life: Box<HashLife> = self.parked.take().unwrap_or_else(fresh);
            let canvas = self.board.to_canvas(self.spare_budget())?;
            self.pilot.moved_to_tree(canvas.leaf_count() as f64);
            let tree = life.tree_mut();
            canvas.plant(tree, BigInt::ZERO, BigInt::ZERO)?;
            tree.store.set_budget(self.budget);
            tree.store.set_simd(self.simd);
            self.board = Board::Tree(life);
        }
        Ok(())
    }
}

fn step_sparse(
    pattern: &mut Pattern,
    rule: &Rule,
    budget: Budget,
    remaining: &mut BigUint,
    brake: Brake<'_>,
) -> Result<()> {
    while !remaining.is_zero() && !pattern.is_empty() {
        pattern.step_within(rule, budget)?;
        *remaining -= 1u8;
        if brake.is_on() {
            return Ok(());
        }
    }
    remaining.set_zero();
    Ok(())
}

fn step_tiles(tiles: &mut Tiles, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
    let asked = remaining.to_u64().unwrap_or(1 << 63);
    let mut left = asked;
    let outcome = tiles.advance(&mut left, brake);
    *remaining -= asked - left;
    if asked - left >= 1 << 62 {
        // Only a board that is all asleep gets so far, and its period divides 8.
        *remaining %= 8u8;
    }
    outcome
}
