//! Patterns that repeat as a whole, of any size.

use super::likeness::{Earlier, outline};
use crate::analysis::answers::identity::{Cycle, Identity};
use crate::analysis::answers::law::Law;
use crate::analysis::answers::names;
use crate::error::Result;
use crate::flight::{self, Shape};
use crate::platform::{Budget, Effort};
use crate::universe::{Control, Universe};

/// The population of each of the next generations, the present one first.
pub(crate) fn populations(
    mut universe: Universe,
    count: u64,
    effort: &Effort<'_>,
) -> Result<Vec<u64>> {
    let next = |_| {
        let now = universe.small_population();
        universe.advance_under(1, effort.brake).map(|()| now)
    };
    (0..count).map(next).collect()
}

/// A pattern on its way round, one generation at a time, until it first repeats.
pub(crate) struct Lap {
    start: Universe,
    earlier: Earlier,
    now: Universe,
    /// One for each generation, from the start to the present.
    populations: Vec<u64>,
    changes: u64,
    /// How far it has moved, once it has come round.
    displacement: Option<(i64, i64)>,
}

impl Lap {
    pub(crate) fn new(start: &Universe) -> Self {
        Self {
            start: start.clone(),
            earlier: Earlier::of(start),
            now: start.clone(),
            populations: vec![start.small_population()],
            changes: 0,
            displacement: None,
        }
    }

    /// The generations so far, which in the end are the period.
    pub(crate) fn length(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    /// The population of each generation before the present one.
    pub(crate) fn populations(&self) -> &[u64] {
        &self.populations[..self.populations.len() - 1]
    }

    /// Goes on until it has come round, and returns how far it moved, or until it is `longest`
    /// generations long. If stopped, it can be run again.
    pub(crate) fn run(
        &mut self,
        longest: u64,
        control: &mut Control<'_>,
        budget: Budget,
    ) -> Result<Option<(i64, i64)>> {
        let effort = &Effort::new(control.brake, budget);
        loop {
            // A comparison that was stopped is made again.
            let now = self.populations[self.length() as usize];
            if self.displacement.is_none()
                && self.length() > 0
                && now == self.populations[0]
                && self.length().is_multiple_of(self.start.rule().beat())
            {
                let now = (&self.now, outline(&self.now));
                self.displacement = self.earlier.shift_to(|| Ok(&self.start), now, effort)?;
            }
            if self.displacement.is_some() || self.length() >= longest {
                return Ok(self.displacement);
            }
            control.poll(&self.now)?;
            let survivors = self.now.step_counting_survivors(effort.brake)?;
            let next = self.now.small_population();
            self.changes += now + next - 2 * survivors;
            self.populations.push(next);
        }
    }

    /// What the pattern is, if it has come round.
    pub(crate) fn identity(&self, effort: &mut Effort<'_>) -> Result<Option<Identity>> {
        let Some(displacement) = self.displacement else { return Ok(None) };
        let (rule, period, populations) =
            (self.start.present_rule(), self.length(), self.populations());
        let area = self.earlier.outline.width() * self.earlier.outline.height();
        let is_small = area.saturating_mul(period.into()) <= (4 * names::LARGEST_AREA).into();
        let cells = is_small.then(|| self.start.to_pattern()).transpose()?;
        let shape = cells.and_then(|cells| Shape::of(flight::sorted(cells), &rule, period, effort));
        // A shape that was cut short must not pass for one that is too large to name.
        effort.check()?;
        let apgcode = shape.and_then(|shape| names::apgcode(&shape, &rule));
        let cycle = Cycle {
            period,
            displacement,
            name: apgcode.as_deref().and_then(|code| names::common_name(code, &rule)),
            apgcode,
            population: *populations.iter().min().unwrap_or(&0)
                ..=*populations.iter().max().unwrap_or(&0),
            heat: self.changes as f64 / period as f64,
            law: Law::periodic(0, populations),
        };
        Ok(Some(match (period, displacement) {
            (1, (0, 0)) => Identity::StillLife(cycle),
            (_, (0, 0)) => Identity::Oscillator(cycle),
            _ => Identity::Spaceship(cycle),
        }))
    }
}

/// Runs a pattern until it first repeats, for at most `longest` generations.
pub(crate) fn identify(
    start: &Universe,
    longest: u64,
    control: &mut Control<'_>,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let mut lap = Lap::new(start);
    lap.run(longest, control, effort.budget)?;
    lap.identity(effort)
}
