//! A copy of the cells that runs ahead for a proof.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::Simulation;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::platform::Effort;

/// How far a scout may run, and to what population.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) generations: u64,
    pub(crate) population: u64,
}

/// Its cells must be far from the ends of `i64`.
#[derive(Clone)]
pub(crate) struct Scout {
    pub(crate) simulation: Simulation,
    /// The generations that it has run.
    pub(crate) time: u64,
    pub(super) reach: Reach,
}

impl Scout {
    pub(crate) fn new(simulation: Simulation, reach: Reach) -> Self {
        Self { simulation, time: 0, reach }
    }

    /// Runs to a later time, if that is within reach, and returns the population.
    pub(super) fn run_to(&mut self, time: u64, effort: &Effort<'_>) -> Result<Option<u64>> {
        if time > self.reach.generations {
            return Ok(None);
        }
        loop {
            if effort.brake.is_on_at(self.simulation.board.work()[0]) {
                return effort.check().map(|()| None);
            }
            // A pattern that is not what it seems may explode, so it is looked at on the way.
            let stretch = (time - self.time).min(self.time.max(1024));
            let mut remaining = BigUint::from(stretch);
            self.simulation.advance(&mut remaining, effort.brake)?;
            self.time += stretch - remaining.to_u64().expect("it counts down");
            let cells = self.simulation.board.population().to_u64().filter(|&cells| {
                cells <= self.reach.population
                    && effort.budget.check(Pattern::bytes_for(3 * cells)).is_ok()
            });
            if cells.is_none() || self.time == time {
                return Ok(cells);
            }
        }
    }

    /// The cells at a later time, if that is within reach.
    pub(super) fn picture(
        &mut self,
        time: u64,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Pattern>> {
        let cells = self.run_to(time, effort)?;
        let Simulation { board, .. } = &self.simulation;
        let cells = cells.and_then(|cells| effort.spend(cells as usize));
        cells.map(|()| board.to_pattern(Rect::EVERYTHING, self.simulation.budget())).transpose()
    }
}
