//! [`Universe`]: a pattern of any size, with its rule, its generation and an engine.

mod ahead;
mod algebra;
mod checkpoint;
mod control;
mod files;
mod find;
mod history;
mod matrix;
mod options;
mod patterns;
mod streaming;
mod variants;

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use self::algebra::Edit;
pub use self::checkpoint::Origin;
pub use self::control::Control;
pub use self::files::save_file;
pub(crate) use self::files::write_for;
pub use self::find::{Match, Matches};
pub use self::matrix::Matrix;
pub use self::options::Options;
use crate::engine::{Board, Engine, Simulation};
use crate::error::{Error, Limit, Result};
use crate::format::{Metadata, Warning};
use crate::geometry::{BigRect, Cell, Rect};
use crate::pattern::{Pattern, picture};
use crate::platform::Budget;
use crate::rule::Rule;

/// A pattern of any size, at any distance in time.
///
/// A universe runs on the fast engines, loads and saves files, and can be read and edited between
/// steps. A clone is an independent snapshot.
///
/// ```
/// use lifeplane::{BigUint, Universe, catalog};
///
/// let mut gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
/// gun.advance(1_000_000_000_000_000_000)?;
/// assert_eq!(gun.population(), BigUint::from(166_666_666_666_666_713u64));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    simulation: Simulation,
    generation: BigUint,
    metadata: Metadata,
    warnings: Vec<Warning>,
    /// Whether it came from a file with states that it has not kept, and that a save so loses.
    is_flattened: bool,
}

impl Universe {
    /// A universe at generation 0, with the default [`Options`].
    pub fn new(pattern: Pattern, rule: Rule) -> Self {
        let options = Options::new();
        Self::of(Simulation::new(pattern, rule, options.budget(), options.thread_limit()))
    }

    /// Like [`new`](Self::new), with options.
    ///
    /// # Errors
    ///
    /// As for [`set_engine`](Self::set_engine).
    pub fn new_with(pattern: Pattern, rule: Rule, options: Options) -> Result<Self> {
        let rule = options.rule.unwrap_or(rule);
        let mut simulation =
            Simulation::new(pattern, rule, options.budget(), options.thread_limit());
        simulation.choose(options.engine)?;
        let mut universe = Self::of(simulation);
        universe.set_history(options.keeps_history).map(|()| universe)
    }

    pub(crate) fn of(simulation: Simulation) -> Self {
        Self {
            simulation,
            generation: BigUint::ZERO,
            metadata: Metadata::default(),
            warnings: Vec::new(),
            is_flattened: false,
        }
    }

    /// The rule as it is in this generation, for stepping cells that are taken out.
    pub(crate) fn present_rule(&self) -> Rule {
        self.simulation.present_rule()
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub(crate) fn board(&self) -> &Board {
        &self.simulation.board
    }

    /// The options that give its memory and threads.
    pub(crate) fn resources(&self) -> Options {
        let threads = self.simulation.threads().map_or(0, usize::from);
        Options::new().memory(self.memory_limit()).threads(threads)
    }

    pub(crate) fn budget(&self) -> Budget {
        self.simulation.budget()
    }

    /// The same cells and rule at generation 0, with a budget of their own. There must be no walls.
    pub(crate) fn restarted(&self, budget: Budget) -> Self {
        let mut universe = self.restarted_with_layers(budget);
        universe.simulation.drop_layers();
        universe
    }

    pub(crate) fn restarted_with_layers(&self, budget: Budget) -> Self {
        let mut simulation = self.simulation.clone();
        simulation.set_budget(budget);
        simulation.forget_cycles();
        Self::of(simulation)
    }

    /// The same, with other cells.
    pub(crate) fn restarted_with(&self, cells: Pattern, budget: Budget) -> Self {
        let mut universe = self.restarted(budget);
        universe.simulation.board = Board::Sparse(cells);
        universe
    }

    /// The number of live cells, or `u64::MAX` if there are more.
    pub(crate) fn small_population(&self) -> u64 {
        self.population().to_u64().unwrap_or(u64::MAX)
    }

    /// The present generation.
    pub fn generation(&self) -> BigUint {
        self.generation.clone()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.board().population()
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<BigRect> {
        self.board().bounds()
    }

    /// A 64-bit fingerprint of the live cells and their positions.
    ///
    /// It is the same on every engine, on every machine and in every release, and does not depend
    /// on the rule or the generation. It guards against mistakes, not against forgery.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] if the system refuses the memory to work it out.
    pub fn digest(&self) -> Result<u64> {
        Ok(self.board().as_tree()?.digest())
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        *self.simulation.rule()
    }

    /// Changes the rule from now on. Cells outside a bounded grid vanish at the next step.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], or as [`set_engine`](Self::set_engine) if the engine cannot run it.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let is_change = rule != self.rule();
        self.simulation.set_rule(rule)?;
        if is_change {
            self.forget_past();
        }
        Ok(())
    }

    /// Drops all that held only while the universe was left to evolve.
    fn forget_past(&mut self) {
        self.forget_origin();
        self.simulation.forget_cycles();
    }

    /// The engine that was chosen.
    pub fn engine(&self) -> Engine {
        self.simulation.choice
    }

    /// Chooses the engine. The cells move over at the next step.
    ///
    /// # Errors
    ///
    /// [`Error::BoundedHashLife`] or [`Error::Rule`] if the engine cannot run the rule,
    /// [`Error::History`] if it cannot obey walls or record history,
    /// or [`Error::CoordinateOverflow`] if the cells lie beyond its reach.
    pub fn set_engine(&mut self, engine: Engine) -> Result<()> {
        self.simulation.choose(engine)
    }

    /// The engines that have run, each once, with the latest last. `Auto` is never among them, and
    /// a skip to the end of a run counts as HashLife.
    pub fn engines_used(&self) -> &[Engine] {
        &self.simulation.used
    }

    /// About how many bytes the engine's tables take at present.
    pub fn memory_used(&self) -> u64 {
        self.simulation.memory_used()
    }

    /// The most bytes that its storage may take.
    pub fn memory_limit(&self) -> u64 {
        self.simulation.budget().bytes()
    }

    /// The name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The name, author and comments, for changing.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        &mut self.metadata
    }

    /// Whether the cell is alive.
    pub fn get(&self, cell: impl Into<Cell>) -> bool {
        self.board().get(cell.into())
    }

    /// Brings a cell to life, or kills it.
    ///
    /// # Errors
    ///
    /// As for [`paste`](Self::paste).
    pub fn set(&mut self, cell: impl Into<Cell>, alive: bool) -> Result<()> {
        let cell = cell.into();
        if alive {
            self.add(std::iter::once(cell))
        } else {
            self.change_cells(|board| board.kill(cell))
        }
    }

    /// Brings a pattern's cells to life, with its cell `(0, 0)` placed at `origin`. Cells that
    /// are alive already stay so.
    ///
    /// # Errors
    ///
    /// [`Error::OutsideGrid`], [`Error::CoordinateOverflow`] or [`Error::OutOfMemory`], with no
    /// cell changed.
    pub fn paste(&mut self, pattern: &Pattern, origin: impl Into<Cell>) -> Result<()> {
        let origin = origin.into();
        self.add(pattern.translated(origin.x, origin.y)?.iter())
    }

    fn add(&mut self, cells: impl ExactSizeIterator<Item = Cell> + Clone) -> Result<()> {
        let (grid, budget) = (self.rule().topology(), self.simulation.budget());
        match cells.clone().find(|&cell| !grid.contains(cell)) {
            Some(outside) => Err(Error::OutsideGrid(outside)),
            None => self.change_cells(|board| board.paste(cells, budget)),
        }
    }

    /// Changes the live cells in place, and leaves the layers as they are.
    fn change_cells(&mut self, change: impl FnOnce(&mut Board) -> Result<()>) -> Result<()> {
        if self.simulation.has_layers() {
            let mut changed = self.simulation.clone();
            change(changed.editable()?)?;
            changed.set_layers(&self.simulation.layers()?, self.has_history())?;
            self.simulation = changed;
        } else {
            change(self.simulation.editable()?)?;
        }
        self.forget_past();
        Ok(())
    }

    /// The live cells inside a rectangle, where they lie. It costs what the window holds.
    ///
    /// # Errors
    ///
    /// [`Limit::OutputSize`] if they would not fit in the memory budget.
    pub fn window(&self, window: Rect) -> Result<Pattern> {
        self.board().to_pattern(window, self.simulation.budget())
    }

    /// The live cells inside a rectangle that may lie beyond `i64`, moved so that the rectangle's
    /// corner is `(0, 0)`.
    ///
    /// # Errors
    ///
    /// As for [`window`](Self::window), or [`Error::CoordinateOverflow`] if a side is longer than
    /// `i64::MAX`.
    pub fn window_big(&self, window: &BigRect) -> Result<Pattern> {
        window.width.to_i64().zip(window.height.to_i64()).ok_or(Error::CoordinateOverflow)?;
        self.board().crop(window, Cell::default(), self.simulation.budget())
    }

    /// All the live cells.
    ///
    /// # Errors
    ///
    /// [`Limit::OutputSize`] if they would not fit in the memory budget, or
    /// [`Error::CoordinateOverflow`] if some lie beyond `i64`.
    pub fn to_pattern(&self) -> Result<Pattern> {
        if Pattern::bytes_for(self.small_population()) > self.memory_limit() {
            return Err(Limit::OutputSize.into());
        }
        self.board().check_within_i64()?;
        self.board().few_cells().map_or_else(|| self.window(Rect::EVERYTHING), Ok)
    }
}

impl Default for Universe {
    /// An empty universe under Conway's rule.
    fn default() -> Self {
        Pattern::new().into()
    }
}

impl From<Pattern> for Universe {
    /// A universe under Conway's rule.
    fn from(pattern: Pattern) -> Self {
        Self::new(pattern, Rule::LIFE)
    }
}

/// Draws the same picture as [`Pattern`] does: the top left 80 columns and 40 rows
/// of the bounding box, or as many as `{:120.60}` asks for. Only those cells are listed, so the
/// universe may be of any size.
///
/// ```
/// let glider: lifeplane::Universe = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.to_string(), ".O.\n..O\nOOO");
/// assert_eq!(format!("{glider:2.1}"), ".O\n(cropped from 3 x 3)");
/// # Ok::<(), lifeplane::Error>(())
/// ```
impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        let (columns, rows) = picture::size_shown(&bounds, f);
        let window = BigRect::new(bounds.x.clone(), bounds.y.clone(), columns, rows);
        // A full budget must not make `to_string` panic.
        let cells = self.board().crop(&window, Cell::default(), Budget::UNLIMITED);
        picture::draw(&cells.map_err(|_| fmt::Error)?, Cell::default(), &bounds, f)
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule())
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
