//! What a [`Pattern`] does by way of a universe: being parsed, and looking ahead.

use std::str::FromStr;

use super::Universe;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::rule::Rule;

impl Pattern {
    /// Whether so many generations would not repay moving the cells to tiles and back.
    pub(super) fn is_quicker_in_place(&self, generations: u64) -> bool {
        const FEW_GENERATIONS: u64 = 2;
        const FEW_CELL_GENERATIONS: u64 = 64;
        generations <= FEW_GENERATIONS.max(FEW_CELL_GENERATIONS / self.population().max(1) as u64)
    }

    /// A copy advanced by so many generations of Conway's Life. Long runs use the fast engines.
    ///
    /// ```
    /// use lifeplane::Pattern;
    ///
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.after(4_000_000)?, glider.translated(1_000_000, 1_000_000)?);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`] and [`Universe::to_pattern`].
    pub fn after(&self, generations: u64) -> Result<Self> {
        self.after_with(generations, &Rule::LIFE)
    }

    /// Like [`after`](Self::after), under any rule. On a bounded grid, cells outside it count as
    /// dead.
    ///
    /// # Errors
    ///
    /// As for [`after`](Self::after).
    pub fn after_with(&self, generations: u64, rule: &Rule) -> Result<Self> {
        let mut pattern = self.clone();
        if self.is_quicker_in_place(generations) {
            let step = |time| pattern.step_within(&rule.after(time), Budget::UNLIMITED);
            // A clone has none of the scratch space.
            return (0..generations).try_for_each(step).map(|()| pattern.clone());
        }
        let mut universe = Universe::new(pattern, *rule);
        universe.advance(generations)?;
        universe.to_pattern()
    }

    /// Every cell that is alive now or in any of the next so many generations of Conway's Life.
    ///
    /// ```
    /// let blinker: lifeplane::Pattern = "3o!".parse()?;
    /// assert_eq!(blinker.envelope(2)?.population(), 5);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Universe::envelope`], which takes any rule.
    pub fn envelope(&self, generations: u64) -> Result<Self> {
        Universe::from(self.clone()).envelope(generations)?.to_pattern()
    }
}

/// Reads the cells from any text that a [`Universe`] reads, and places them as that does. The
/// rule, the generation, the comments and any walls are dropped.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<Universe>()?.to_pattern()
    }
}
