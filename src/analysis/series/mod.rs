//! Population against time, from a closed form as soon as one is proved.

mod forecast;
pub(super) mod growth_code;
pub(super) mod sampling;

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use self::forecast::Forecast;
use self::sampling::Sampling;
use crate::engine::Engine;
use crate::error::{Result, Stop};
use crate::platform;
use crate::universe::{Control, Universe};

/// How long the universe runs, within a gap between rows, before the search is offered a turn.
const SLICE: Duration = Duration::from_millis(20);

/// Rows from a closed form cost less than a look at the clock.
const ROWS_PER_POLL: u32 = 1024;

/// The population at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
}

impl Sample {
    pub(crate) fn of(universe: &Universe) -> Self {
        Self { generation: universe.generation(), population: universe.population() }
    }
}

/// The populations of a universe as it advances: see [`Universe::series`].
#[must_use = "iterators are lazy"]
pub struct Series<'a> {
    universe: &'a mut Universe,
    sampling: Sampling,
    end: BigUint,
    next: Option<BigUint>,
    /// The generation of the latest sample.
    latest: BigUint,
    forecast: Forecast,
    rows_since_poll: u32,
}

impl Universe {
    /// Advances to the generation `end`, with a sample now, at each multiple of `every`, and at
    /// the end. With `every` 0 there are only the first and the last.
    ///
    /// Once the pattern is [identified](Self::identify), samples come from the closed form and the
    /// universe catches up at the end. The sparse engine, as the reference, computes them all.
    ///
    /// ```
    /// use lifeplane::Universe;
    ///
    /// let mut diehard: Universe = "6bo$2o$bo3b3o!".parse()?;
    /// let mut rows = Vec::new();
    /// for sample in diehard.series(&50u8.into(), &130u8.into())? {
    ///     let sample = sample?;
    ///     rows.push(format!("{},{}", sample.generation, sample.population));
    /// }
    /// assert_eq!(rows, ["0,7", "50,24", "100,23", "130,0"]);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::PastGeneration`](crate::Error::PastGeneration), or
    /// [`Limit::Generations`](crate::Limit::Generations).
    pub fn series(&mut self, every: &BigUint, end: &BigUint) -> Result<Series<'_>> {
        self.series_by(
            Sampling::Every(if every.is_zero() { end + 1u8 } else { every.clone() }),
            end,
        )
    }

    pub(crate) fn series_by(&mut self, sampling: Sampling, end: &BigUint) -> Result<Series<'_>> {
        self.distance_to(end)?;
        // The universe has to reach the end in any case, so only the rows between can be saved.
        let computes_all = self.engine() == Engine::Sparse || self.check_for_analysis().is_err();
        let rows =
            if computes_all { BigUint::ZERO } else { sampling.count(&self.generation(), end) };
        Ok(Series {
            sampling,
            end: end.clone(),
            next: Some(self.generation()),
            latest: self.generation(),
            forecast: Forecast::new(rows.to_u32().unwrap_or(u32::MAX)),
            rows_since_poll: 0,
            universe: self,
        })
    }
}

impl Series<'_> {
    /// Gives the series an earlier state of the same run, such as the pattern that a checkpoint
    /// came from. A gun that has run for long is too large to prove, but its start is not.
    ///
    /// Its closed form is used only once it has been run, and has become this universe cell for
    /// cell, so a wrong ancestor changes no sample. Give it before taking any.
    ///
    /// ```
    /// use lifeplane::{Universe, catalog};
    ///
    /// let start: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let mut late = start.clone();
    /// late.advance(3_000_000_000)?;
    /// let series = late.series(&1u8.into(), &3_000_030_000u64.into())?.with_ancestor(start);
    /// assert_eq!(series.last().expect("it has rows")?.population, 500_005_036u32.into());
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn with_ancestor(mut self, ancestor: Universe) -> Self {
        self.forecast.offer(ancestor, self.universe);
        self
    }

    /// The universe. It lags behind the samples while they come from a closed form.
    pub fn universe(&self) -> &Universe {
        self.universe
    }

    /// The next sample, or why there is none: [`Stop::Finished`] once the last has been given,
    /// though the universe may then still have to [catch up](Self::catch_up).
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn next_with(&mut self, control: &mut Control<'_>) -> Result<ControlFlow<Stop, Sample>> {
        let Some(generation) = self.next.clone() else {
            return Ok(ControlFlow::Break(Stop::Finished));
        };
        let flow = match self.forecast.population_at(&generation) {
            Some(population) => {
                self.rows_since_poll = (self.rows_since_poll + 1) % ROWS_PER_POLL;
                let stop = (self.rows_since_poll == 0).then(|| control.poll(self.universe).err());
                stop.flatten().map_or(ControlFlow::Continue(population), ControlFlow::Break)
            }
            None => self.work_towards(&generation, control)?,
        };
        Ok(flow.map_continue(|population| {
            let next = Some(self.sampling.after(&generation)).filter(|next| *next < self.end);
            self.next = next.or_else(|| (generation < self.end).then(|| self.end.clone()));
            self.latest.clone_from(&generation);
            Sample { generation, population }
        }))
    }

    /// The population at a generation, from the universe or the search, whichever has it first.
    fn work_towards(
        &mut self,
        generation: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<ControlFlow<Stop, BigUint>> {
        while self.forecast.is_open() && self.universe.generation() < *generation {
            if let Err(stop) = control.poll(self.universe) {
                return Ok(ControlFlow::Break(stop));
            }
            self.forecast.take_turn(self.universe, control);
            if let Some(population) = self.forecast.population_at(generation) {
                return Ok(ControlFlow::Continue(population));
            }
            self.run_slice(generation, control)?;
        }
        Ok(match self.universe.run_to(generation, control)? {
            Stop::Finished => ControlFlow::Continue(self.universe.population()),
            stop => ControlFlow::Break(stop),
        })
    }

    fn run_slice(&mut self, target: &BigUint, control: &Control<'_>) -> Result<()> {
        let slice = control.brake.until(platform::now() + SLICE);
        self.universe.run_to(target, &mut slice.into()).map(drop)
    }

    /// Advances the universe to the end, and counts no cells on the way.
    pub(crate) fn run_unsampled(&mut self, control: &mut Control<'_>) -> Result<Stop> {
        self.universe.run_to(&self.end, control)
    }

    /// Advances the universe to the latest sample, if it is behind.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn catch_up(&mut self, control: &mut Control<'_>) -> Result<Stop> {
        let target = self.universe.generation().max(self.latest.clone());
        self.universe.run_to(&target, control)
    }
}

impl Iterator for Series<'_> {
    type Item = Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        let control = &mut Control::new();
        let sample = self.next_with(control).and_then(|flow| match flow {
            ControlFlow::Continue(sample) if self.next.is_none() => {
                self.catch_up(control).map(|_| Some(sample))
            }
            flow => Ok(flow.continue_value()),
        });
        sample.inspect_err(|_| self.next = None).transpose()
    }
}

impl FusedIterator for Series<'_> {}

impl fmt::Debug for Series<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Series")
            .field("next", &self.next)
            .field("sampling", &self.sampling)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::built_in;
    use crate::geometry::Symmetry;

    /// Holds the next rows to the sparse engine's, once the search has proved a closed form.
    /// Returns how many of them came from that.
    fn foreseen_rows(mut universe: Universe, ancestor: Option<Universe>, rows: u64) -> usize {
        let (mut cells, end) = (universe.to_pattern().unwrap(), universe.generation() + rows);
        let mut series = universe.series(&1u8.into(), &end).unwrap();
        if let Some(ancestor) = ancestor {
            series = series.with_ancestor(ancestor);
        }
        series.forecast.finish(series.universe);
        let mut foreseen = 0;
        while let ControlFlow::Continue(sample) = series.next_with(&mut Control::new()).unwrap() {
            assert_eq!(sample.population, cells.population().into(), "at {}", sample.generation);
            foreseen += usize::from(series.universe.generation() < sample.generation);
            cells.step().unwrap();
        }
        foreseen
    }

    #[test]
    fn closed_forms_give_the_sparse_engines_rows() {
        let gun = built_in("gosper-gun", 0, 0);
        let oncoming = built_in("glider", -200, -197).transformed(Symmetry::Rotate180).unwrap();
        for pattern in [
            gun.clone(),
            built_in("simkin-gun", 0, 0),
            &gun | built_in("block", 114, 100),
            &gun | oncoming,
            built_in("r-pentomino", 0, 0),
        ] {
            assert!(foreseen_rows(pattern.clone().into(), None, 6000) > 0, "{pattern}");
        }
    }

    #[test]
    fn only_a_true_ancestor_passes_its_closed_form_on() {
        let start = Universe::from(built_in("gosper-gun", 0, 0));
        let late = start.after(3000u32).unwrap();
        assert_eq!(foreseen_rows(late.clone(), Some(start.clone()), 100), 100);

        // With one of its blocks moved, it has the population that the closed form gives.
        let moved_block = built_in("block", 0, 4) | built_in("block", -50, 4);
        let broken = (&late ^ &moved_block.into()).unwrap();
        assert_eq!(broken.population(), late.population());
        foreseen_rows(broken, Some(start), 600);
    }
}
