//! [`Pattern`]: the live cells, in a hash set.
//!
//! The whole idea is a set, a map of counts and a filter:
//!
//! ```
//! use std::collections::{HashMap, HashSet};
//!
//! fn step(live: &HashSet<(i64, i64)>) -> HashSet<(i64, i64)> {
//!     let mut counts = HashMap::new();
//!     for (x, y) in live {
//!         for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
//!             *counts.entry((x + dx, y + dy)).or_insert(0) += 1;
//!         }
//!     }
//!     counts.retain(|cell, count| *count == 3 || (*count == 2 && live.contains(cell)));
//!     counts.into_keys().collect()
//! }
//!
//! let glider = HashSet::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
//! let mut pattern = lifeplane::Pattern::from_iter(glider.clone());
//! pattern.step()?;
//! assert_eq!(pattern, step(&glider).into_iter().collect());
//! # Ok::<(), lifeplane::Error>(())
//! ```
//!
//! [`Pattern::step`] does just that, under any rule. It keeps its map between generations, and four
//! cells share each entry.

mod counts;
mod iter;
mod ops;
pub(crate) mod picture;
mod shape;
mod step;

use std::fmt;
use std::hash::{Hash, Hasher};

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use self::counts::NeighbourCounts;
pub use self::iter::{Cells, Generations, IntoCells};
use crate::error::{Error, Result};
use crate::geometry::{Cell, Rect, Symmetry};
use crate::rule::Rule;

/// A set of live cells on the infinite board.
///
/// Time and memory follow the number of live cells, however far apart they lie. A pattern
/// behaves like a standard collection, combines with `|`, `&`, `^` and `-`, and displays as a
/// picture. For long runs and for files, see [`Universe`](crate::Universe).
///
/// ```
/// use lifeplane::Pattern;
///
/// let glider = Pattern::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// let mut later = glider.clone();
/// for _ in 0..4 {
///     later.step()?;
/// }
/// assert_eq!(later, glider.translated(1, 1)?);
/// assert_eq!(later.to_string(), ".O.\n..O\nOOO");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Default)]
pub struct Pattern {
    cells: HashSet<Cell, FxBuildHasher>,
    /// Scratch space, kept so that a step need not allocate.
    counts: NeighbourCounts,
}

impl Pattern {
    /// So few cells are quickest to edit, and smallest to keep, in a hash set.
    pub(crate) const FEW_CELLS: usize = 512;

    /// A pattern with no live cells.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_capacity(cells: usize) -> Self {
        Self { cells: HashSet::with_capacity_and_hasher(cells, FxBuildHasher), ..Self::new() }
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// Whether every cell is dead.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether the cell is alive.
    pub fn contains(&self, cell: impl Into<Cell>) -> bool {
        self.cells.contains(&cell.into())
    }

    /// Brings the cell to life, and returns whether it was dead.
    pub fn insert(&mut self, cell: impl Into<Cell>) -> bool {
        self.cells.insert(cell.into())
    }

    /// Kills the cell, and returns whether it was alive.
    pub fn remove(&mut self, cell: impl Into<Cell>) -> bool {
        self.cells.remove(&cell.into())
    }

    /// Kills every cell for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.cells.retain(|&cell| keep(cell));
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Whether every live cell is alive in `other` too.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.cells.is_subset(&other.cells)
    }

    /// The live cells, in no particular order.
    pub fn iter(&self) -> Cells<'_> {
        Cells(self.cells.iter())
    }

    pub(crate) fn in_reading_order(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.iter().collect();
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<Rect> {
        Rect::enclosing(self)
    }

    /// A copy moved `dx` cells rightwards and `dy` downwards.
    ///
    /// # Errors
    ///
    /// [`Error::CoordinateOverflow`] if a cell would leave the range of `i64`.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Self> {
        self.mapped(|cell| cell.offset(dx, dy))
    }

    /// A copy rotated or reflected about the cell `(0, 0)`.
    ///
    /// # Errors
    ///
    /// [`Error::CoordinateOverflow`] if a coordinate of `i64::MIN` would be negated.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.mapped(|cell| symmetry.apply(cell))
    }

    fn mapped(&self, image: impl Fn(Cell) -> Option<Cell>) -> Result<Self> {
        let mut mapped = Self::with_capacity(self.population());
        for cell in self {
            let Some(cell) = image(cell) else { return Err(Error::CoordinateOverflow) };
            mapped.insert(cell);
        }
        Ok(mapped)
    }

    /// This pattern and then each generation after it under `rule`.
    ///
    /// ```
    /// use lifeplane::{Pattern, Rule};
    ///
    /// let r_pentomino = Pattern::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
    /// let populations: Vec<_> =
    ///     r_pentomino.generations(Rule::LIFE).take(4).flatten().map(|p| p.population()).collect();
    /// assert_eq!(populations, [5, 6, 7, 9]);
    /// ```
    pub fn generations(&self, rule: Rule) -> Generations {
        Generations { pattern: Some(self.clone()), rule, started: false }
    }
}

impl Clone for Pattern {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), counts: NeighbourCounts::default() }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Eq for Pattern {}

/// Equal patterns hash alike, in whatever order their cells were added.
impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.in_reading_order().hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.in_reading_order();
        f.debug_set().entries(cells.iter().map(|cell| (cell.x, cell.y))).finish()
    }
}
