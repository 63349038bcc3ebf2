//! Moving the cells between the engines. A move that fails loses no cell.

use fearless_simd::Level as SimdLevel;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Engine;
use super::board::Board;
use super::hashlife::HashLife;
use super::kernel::Kernel;
use super::signals::Signals;
use super::tiles::Tiles;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget, Threads, simd_level};
use crate::quadtree::{Canvas, Tree};
use crate::rule::Rule;

/// What becomes of HashLife's memory when the cells leave it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memos {
    /// It is kept for their return, if it is small.
    Park,
    Discard,
}

impl Memos {
    /// A tree that was only loaded has learnt nothing that is worth keeping.
    pub(super) fn after(used: &[Engine]) -> Self {
        if used.contains(&Engine::HashLife) { Self::Park } else { Self::Discard }
    }
}

/// All that it takes to set an engine up.
#[derive(Clone)]
pub(super) struct Converter {
    /// The rule and its kernel, as they are in an even generation.
    pub(super) rule: Rule,
    pub(super) kernel: Kernel,
    pub(super) is_odd: bool,
    pub(super) budget: Budget,
    pub(super) simd: SimdLevel,
    pub(super) threads: Threads,
    /// HashLife's memory of its last turn, while the cells are on tiles.
    parked: Option<Box<HashLife>>,
}

impl Converter {
    pub(super) fn new(rule: Rule, budget: Budget, threads: Threads) -> Self {
        let (is_odd, rule) = (rule.is_odd(), rule.at(false));
        let (kernel, simd) = (Kernel::new(&rule), simd_level());
        Self { rule, kernel, is_odd, budget, simd, threads, parked: None }
    }

    pub(super) fn memory_used(&self) -> u64 {
        self.parked.as_ref().map_or(0, |life| life.memory_used())
    }

    pub(super) fn without_parked(&self) -> Self {
        Self { kernel: self.kernel.clone(), threads: self.threads.clone(), parked: None, ..*self }
    }

    pub(super) fn hashlife(&self, mut tree: Tree) -> Box<HashLife> {
        tree.store.threads = self.threads.clone();
        HashLife::new(tree, self.kernel.clone()).into()
    }

    /// Empty ones.
    pub(super) fn tiles(&self, budget: Budget) -> Tiles {
        let mut kernel = self.kernel.clone();
        if self.is_odd {
            kernel.tick();
        }
        Tiles::new(&self.rule, budget, kernel, self.threads.clone(), self.simd)
    }

    pub(super) fn discard_parked(&mut self) {
        self.parked = None;
    }

    /// Cells outside a finite grid do not count, since they are about to vanish.
    pub(super) fn check_within_i64(&self, board: &Board) -> Result<()> {
        let grid = self.rule.topology();
        let is_finite = grid.x.size().and(grid.y.size()).is_some();
        if is_finite { Ok(()) } else { board.check_within_i64() }
    }

    pub(super) fn move_to_sparse(&self, board: &mut Board) -> Result<()> {
        if !matches!(board, Board::Sparse(_)) {
            self.check_within_i64(board)?;
            if !self.rule.is_bounded() {
                let population = board.population().to_u64().unwrap_or(u64::MAX);
                self.budget.check(Pattern::bytes_for(population))?;
            }
            let cells = board.to_pattern(self.rule.topology().area(), self.budget);
            *board = Board::Sparse(cells.map_err(|_| self.budget.exceeded())?);
        }
        Ok(())
    }

    /// The generations that are to come tell whether ships are worth launching.
    pub(super) fn move_to_tiles(
        &mut self,
        board: &mut Board,
        memos: Memos,
        generations: &BigUint,
        brake: Brake<'_>,
    ) -> Result<()> {
        const PATCHES_PER_POLL: usize = 4096;
        self.check_within_i64(board)?;
        match board {
            Board::Tiles(_) => return Ok(()),
            // No tile can hold more than nine leaves.
            Board::Tree(life) if life.tree().level.0 > 12 && !self.rule.is_bounded() => {
                let bytes = life.tree().occupied_leaves() / 9.0 * Tiles::BYTES_PER_TILE as f64;
                self.budget.less(self.reserve()).check(bytes as u64)?;
            }
            _ => {}
        }
        let (budget, grid) = (self.make_room(board), self.rule.topology());
        let mut tiles = self.tiles(budget);
        // Distinct leaves leave out most ships, which need no tiles. But in a tree that has run,
        // they include those of other generations.
        if let Board::Tree(life) = &*board
            && memos == Memos::Discard
        {
            tiles.reserve_for_leaves(life.tree().store.leaf_count());
        }
        tiles.load(generations.to_u64().unwrap_or(u64::MAX), |draw| match &*board {
            Board::Sparse(pattern) if pattern.population() > Canvas::FEWEST_CELLS => {
                Canvas::of_cells(pattern, budget)?.for_each_patch(draw)
            }
            // What lies outside a bounded grid is never visited, however much it is.
            board => {
                let area = grid.area();
                let (x, y) = (area.x().into(), area.y().into());
                let mut meter = brake.every(PATCHES_PER_POLL);
                board.for_each_patch_in(&area.into(), &mut |patch| {
                    meter.spend(1)?;
                    draw(patch.moved(x, y))
                })
            }
        })?;
        if let Board::Tree(life) = std::mem::replace(board, Board::Tiles(tiles.into())) {
            let is_small = life.memory_used() < self.budget.bytes() / 8;
            self.parked = (memos == Memos::Park && is_small).then_some(life);
        }
        Ok(())
    }

    /// Moves the cells if they suit signals, and the brake does not come on.
    pub(super) fn try_signals(&mut self, board: &mut Board, credit: u64, brake: Brake<'_>) -> bool {
        let budget = self.make_room(board);
        // Tiles keep their memory until the load has succeeded.
        let room = budget.less(board.memory_used().saturating_sub(self.reserve()));
        let empty = Signals::new(self.rule, self.kernel.clone(), self.simd, room, credit);
        let loaded = board.to_leaves(room, brake).ok().and_then(|cells| empty.load(cells, brake));
        let Some(mut signals) = loaded else { return false };
        signals.set_budget(budget);
        *board = Board::Signals(signals.into());
        true
    }

    /// The bytes that tiles and signals leave for the tree that the cells come from or go to.
    fn reserve(&self) -> u64 {
        self.budget.bytes() / 3
    }

    /// Whether the reserve is enough to put so many leaves in a tree.
    pub(super) fn has_room_to_return(&self, leaves: f64) -> bool {
        leaves * Canvas::BYTES_PER_LEAF as f64 <= self.reserve() as f64
    }

    /// Has a tree drop its memos if it exceeds the reserve, and returns the rest of the budget.
    fn make_room(&self, board: &mut Board) -> Budget {
        if let Board::Tree(life) = board
            && life.memory_used() > self.reserve()
        {
            **life = life.as_ref().clone();
        }
        self.budget.less(self.reserve())
    }

    /// Returns how many leaves the cells occupy, unless they were in a tree already.
    pub(super) fn move_to_tree(&mut self, board: &mut Board) -> Result<Option<usize>> {
        if matches!(board, Board::Tree(_)) {
            return Ok(None);
        }
        let mut life = self.parked.take().unwrap_or_else(|| self.hashlife(Tree::new(self.budget)));
        let canvas = board.to_canvas(self.budget.less(board.memory_used()))?;
        let leaves = canvas.leaf_count();
        let tree = life.tree_mut();
        canvas.plant(tree, BigInt::ZERO, BigInt::ZERO)?;
        tree.store.budget = self.budget;
        tree.store.simd = self.simd;
        *board = Board::Tree(life);
        Ok(Some(leaves))
    }
}
