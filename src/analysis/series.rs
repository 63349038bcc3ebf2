//! Population against time, from a closed form as soon as one is proved.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::identity::Identity;
use super::search::Search;
use crate::engine::Engine;
use crate::error::Result;
use crate::stop::Stop;
use crate::universe::{Control, Universe};

/// The search for a closed form gets one part in so many of the time.
const PARTS: u32 = 6;

/// A proof that is cut off is lost, so it may overrun its turn by this much. Later turns repay it.
const GRACE: Duration = Duration::from_millis(20);

/// The search is kept to patterns whose copies are small beside the memory budget.
const BYTES_PER_SEARCHED_CELL: u64 = 8192;
const LARGEST_SEARCH: u64 = 200_000;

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

enum Prover {
    NotStarted,
    /// A search that began at this generation.
    Searching(BigUint, Box<Search>),
    Proved(BigUint, Box<Identity>),
    GaveUp,
}

/// The populations of a universe as it advances: see [`Universe::series`].
#[must_use = "iterators are lazy"]
pub struct Series<'a> {
    universe: &'a mut Universe,
    every: BigUint,
    end: BigUint,
    next: Option<BigUint>,
    /// The generation of the latest sample.
    latest: BigUint,
    prover: Prover,
    started: Instant,
    searched_for: Duration,
    rows_since_poll: u32,
}

impl Universe {
    /// Advances to the generation `end`, with a sample now, at each multiple of `every`, and at
    /// the end. With `every` 0 there are only the first and the last.
    ///
    /// Once the pattern is proved a gun or settled, samples come from the closed form and the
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
        self.distance_to(end)?;
        Ok(Series {
            every: if every.is_zero() { end + 1u8 } else { every.clone() },
            end: end.clone(),
            next: Some(self.generation()),
            latest: self.generation(),
            prover: if self.engine() == Engine::Sparse {
                Prover::GaveUp
            } else {
                Prover::NotStarted
            },
            started: Instant::now(),
            searched_for: Duration::ZERO,
            rows_since_poll: 0,
            universe: self,
        })
    }
}

impl Series<'_> {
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
        let predicted = match &self.prover {
            Prover::Proved(origin, identity) => identity.population_at(&(&generation - origin)),
            _ => None,
        };
        let stop = if predicted.is_some() {
            self.rows_since_poll = (self.rows_since_poll + 1) % ROWS_PER_POLL;
            (self.rows_since_poll == 0).then(|| control.poll(self.universe).err()).flatten()
        } else {
            self.seek_closed_form(control);
            Some(self.universe.run_to(&generation, control)?).filter(|&stop| stop != Stop::Finished)
        };
        if let Some(stop) = stop {
            return Ok(ControlFlow::Break(stop));
        }
        let following =
            || (&generation - &generation % &self.every + &self.every).min(self.end.clone());
        self.next = (generation < self.end).then(following);
        self.latest.clone_from(&generation);
        let population = predicted.unwrap_or_else(|| self.universe.population());
        Ok(ControlFlow::Continue(Sample { generation, population }))
    }

    /// Advances the universe to the latest sample, if it is behind.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn catch_up(&mut self, control: &mut Control<'_>) -> Result<Stop> {
        self.universe.run_to(&self.universe.generation().max(self.latest.clone()), control)
    }

    /// Gives the search a turn, once its share of the time has grown by half.
    fn seek_closed_form(&mut self, control: &Control<'_>) {
        if matches!(self.prover, Prover::Proved(..) | Prover::GaveUp) {
            return;
        }
        let now = Instant::now();
        let turn = ((now - self.started) / PARTS).saturating_sub(self.searched_for);
        if turn < (self.searched_for / 2).max(Duration::from_micros(200)) {
            return;
        }
        if let Prover::NotStarted = self.prover {
            let largest = (self.universe.memory_limit() / BYTES_PER_SEARCHED_CELL)
                .clamp(2000, LARGEST_SEARCH);
            let search = Search::new(self.universe, u64::MAX, largest).ok().flatten();
            self.prover = search.map_or(Prover::GaveUp, |search| {
                Prover::Searching(self.universe.generation(), search.into())
            });
        }
        if let Prover::Searching(origin, search) = &mut self.prover {
            let brake = control.brake().until(now + turn).extended(GRACE);
            match search.run(Some(now + turn), &mut brake.into()) {
                Ok(None) => {}
                // The search is only a short cut, so its failure is not the series'.
                Ok(Some(Identity::Undecided { .. })) | Err(_) => self.prover = Prover::GaveUp,
                Ok(Some(identity)) => self.prover = Prover::Proved(origin.clone(), identity.into()),
            }
        }
        self.searched_for += now.elapsed();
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
            .field("every", &self.every)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}
