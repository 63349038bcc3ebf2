//! The sparse engine: one generation of a hash set of cells. This is the definition of truth
//! that the faster engines are tested against. [`pattern`](super) opens with its plainest form.

use super::Pattern;
use super::counts::NeighbourCounts;
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::platform::Budget;
use crate::rule::{Neighbourhood, Rule, Topology};

impl Pattern {
    /// Advances one generation of Conway's Life.
    ///
    /// # Errors
    ///
    /// [`Error::CoordinateOverflow`] if a cell would be born beyond the range of `i64`. The
    /// pattern is then unchanged.
    pub fn step(&mut self) -> Result<()> {
        self.step_with(&Rule::LIFE)
    }

    /// Advances one generation of any rule. On a bounded grid, cells outside it count as dead.
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step), or [`Error::Rule`] if the rule [strobes](Rule): a step then
    /// depends on the generation, so use [`generations`](Self::generations) or a `Universe`.
    pub fn step_with(&mut self, rule: &Rule) -> Result<()> {
        if rule.strobes() {
            return Err(
                rule.refusal("its steps depend on the generation, which only a Universe knows")
            );
        }
        self.step_within(rule, Budget::UNLIMITED)
    }

    pub(crate) fn step_within(&mut self, rule: &Rule, budget: Budget) -> Result<()> {
        self.count_neighbours(rule, budget)?;
        self.cells.clear();
        self.counts.for_each(|cell, tally| {
            if rule.table().lives(tally) {
                self.cells.insert(cell);
            }
        });
        self.release_spare_storage();
        Ok(())
    }

    fn count_neighbours(&mut self, rule: &Rule, budget: Budget) -> Result<()> {
        self.counts.clear();
        let mut beyond_i64 = HashMap::default();
        let bounded = rule.is_bounded();
        for &cell in &self.cells {
            if self.counts.is_nearly_full() {
                // The map is about to double, and the next set may be twice as large as that.
                budget.check(8 * self.counts.bytes())?;
            }
            if bounded || cell.offset(-1, -1).and(cell.offset(1, 1)).is_none() {
                count_at_an_edge(cell, rule.topology(), &mut self.counts, &mut beyond_i64);
            } else {
                self.counts.add_around(cell);
            }
        }
        let overflows = beyond_i64.values().any(|&tally| rule.table().lives(tally));
        if overflows { Err(Error::CoordinateOverflow) } else { Ok(()) }
    }

    /// Walking a table costs its capacity, so a pattern that has died down must let go of it.
    /// The wide margin keeps oscillators from shrinking and growing by turns.
    fn release_spare_storage(&mut self) {
        let population = self.cells.len().max(16);
        if self.cells.capacity() > 8 * population {
            self.cells.shrink_to(2 * population);
        }
        if self.counts.capacity() > 32 * population {
            self.counts = NeighbourCounts::default();
        }
    }

    /// The most that a set of this many cells takes, with slack and while it grows.
    pub(crate) fn bytes_for(population: u64) -> u64 {
        population.saturating_mul(60)
    }

    /// The bytes that the set and its neighbour counts occupy.
    pub(crate) fn memory_used(&self) -> u64 {
        self.cells.allocation_size() as u64 + self.counts.bytes()
    }
}

/// The same count, for a cell whose neighbours may wrap round, or lie behind a wall or beyond
/// `i64`.
#[inline(never)]
fn count_at_an_edge(
    cell: Cell,
    grid: Topology,
    counts: &mut NeighbourCounts,
    beyond_i64: &mut HashMap<(i128, i128), Neighbourhood>,
) {
    if grid.contains(cell) {
        grid.for_each_reader(cell, |(x, y), (dx, dy)| {
            let tally = match Cell::narrowed(x, y) {
                Some(neighbour) => counts.tally_mut(neighbour),
                None => beyond_i64.entry((x, y)).or_default(),
            };
            tally.0 += Neighbourhood::only(-dx, -dy).0;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn storage_follows_a_population_that_dies_down() {
        let mut pattern: Pattern = (0..20_000).map(|i| (i * 5, 100)).collect();
        pattern.extend([(0, 0), (1, 0), (2, 0)]);
        pattern.step().unwrap();
        pattern.step().unwrap();
        assert_eq!(pattern.population(), 3);
        assert!(pattern.memory_used() < 4096, "{} bytes", pattern.memory_used());
    }
}
