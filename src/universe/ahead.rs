//! Looking ahead on a copy: a later generation, or all of them laid on one another.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Control, Universe};
use crate::engine::Engine;
use crate::error::Result;

impl Universe {
    /// A copy that is advanced by so many generations. If it is small, it keeps only its cells and
    /// none of the engines' tables.
    ///
    /// # Errors
    ///
    /// As for [`advance_big`](Self::advance_big).
    pub fn after(&self, generations: impl Into<BigUint>) -> Result<Self> {
        self.after_controlled(generations, &mut Control::new())
    }

    /// Like [`after`](Self::after), unless `control` stops it.
    ///
    /// # Errors
    ///
    /// As for [`after`](Self::after), or [`Error::Stopped`](crate::Error::Stopped).
    pub fn after_controlled(
        &self,
        generations: impl Into<BigUint>,
        control: &mut Control<'_>,
    ) -> Result<Self> {
        let generations = generations.into();
        let (target, brief) = (&self.generation + &generations, generations.to_u64());
        let is_brief = self
            .board()
            .small_set()
            .zip(brief)
            .is_some_and(|(cells, it)| cells.is_quicker_in_place(it));
        let mut later = self.clone();
        if is_brief && self.engine() == Engine::Auto {
            // At the edge of `i64` this fails, and the other engines go on from there.
            later.simulation.choice = Engine::Sparse;
            _ = later.run_to(&target, control);
            later.simulation.choice = Engine::Auto;
        }
        later.reach(&target, control)?;
        later.simulation.shrink();
        Ok(later)
    }

    /// A copy with every cell that is alive now or in any of the next so many generations.
    ///
    /// Each generation is run on tiles, until the cells come round in place. On a bounded grid,
    /// those outside it count as dead.
    ///
    /// ```
    /// let blinker: lifeplane::Universe = "3o!".parse()?;
    /// assert_eq!(blinker.envelope(u64::MAX)?.to_string(), ".O.\nOOO\n.O.");
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory), or
    /// [`Error::CoordinateOverflow`](crate::Error::CoordinateOverflow) if a cell lies beyond `i64`.
    pub fn envelope(&self, generations: u64) -> Result<Self> {
        self.envelope_controlled(generations, &Control::new())
    }

    /// Like [`envelope`](Self::envelope), unless `control` stops it.
    ///
    /// # Errors
    ///
    /// As for [`envelope`](Self::envelope), or [`Error::Stopped`](crate::Error::Stopped).
    pub fn envelope_controlled(&self, generations: u64, control: &Control<'_>) -> Result<Self> {
        let cells = self.simulation.envelope(generations, self.working_room(), control.brake)?;
        self.derived(self.simulation.with_other_cells(cells)).with_layers_of(self)
    }
}
