//! The walls of a History rule, as the engines look them up.

use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::rule::{Neighbourhood, Rule};

pub(super) struct Walls {
    /// No cell is born here.
    pub(super) cells: Pattern,
    /// No cell survives here: on a wall, or with one among its neighbours.
    pub(super) fatal: Pattern,
}

impl Walls {
    pub(super) fn new(cells: Pattern, rule: &Rule, budget: Budget) -> Result<Self> {
        let (grid, neighbourhood, mut fatal) =
            (rule.topology(), rule.neighbourhood(), Pattern::new());
        for wall in cells.iter().filter(|&wall| grid.contains(wall)) {
            budget.check(Pattern::bytes_for((cells.population() + fatal.population()) as u64))?;
            grid.for_each_reader(wall, |(x, y), (dx, dy)| {
                if neighbourhood.has(Neighbourhood::only(-dx, -dy)) {
                    fatal.extend(Cell::narrowed(x, y));
                }
            });
        }
        Ok(Self { cells, fatal })
    }

    pub(super) fn memory_used(&self) -> u64 {
        self.cells.memory_used() + self.fatal.memory_used()
    }

    /// Takes out of a generation the cells that the walls do not allow after the one before.
    pub(super) fn apply(&self, before: &Pattern, after: &mut Pattern) {
        let is_barred = |&cell: &Cell| {
            self.fatal.contains(cell) && (before.contains(cell) || self.cells.contains(cell))
        };
        let barred = Vec::from_iter(after.iter().filter(is_barred));
        barred.into_iter().for_each(|cell| _ = after.remove(cell));
    }
}
