//! The search for a closed form that runs beside a series, in turns.
//!
//! The clock decides only when a closed form takes over, and never what a row says.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use crate::analysis::answers::law::Law;
use crate::analysis::search::Search;
use crate::engine::Engine;
use crate::error::Stop;
use crate::platform::{self, Brake};
use crate::universe::{Control, Universe};

/// After its first turn, the search gets one part in so many of the time.
const PARTS: u32 = 6;

/// The first turn is about the least that it could cost to compute the rows.
const FIRST_TURN_PER_ROW: Duration = Duration::from_micros(1);
const LONGEST_FIRST_TURN: Duration = Duration::from_millis(100);
const SHORTEST_TURN: Duration = Duration::from_micros(200);

/// A proof that is cut off is lost, so it may overrun even the caller's deadline by this much.
const GRACE: Duration = Duration::from_millis(20);

/// It may overrun its turn by so many first turns, and by all the time so far. Later turns repay it.
const OVERRUN: u32 = 10;

/// The search is kept to patterns whose copies are small beside the memory budget.
const BYTES_PER_SEARCHED_CELL: u64 = 8192;
const LARGEST_SEARCH: u64 = 200_000;

/// A law, and the generation from which it counts.
#[derive(Clone)]
struct ClosedForm {
    origin: BigUint,
    law: Law,
}

impl ClosedForm {
    /// It runs for each row, and a call costs as much as the arithmetic.
    #[inline(always)]
    fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        let (Some(generation), Some(origin)) = (generation.to_u64(), self.origin.to_u64()) else {
            return self.law.population_at(&generation.checked_sub(&self.origin)?);
        };
        let population = self.law.population_at_small(generation.checked_sub(origin)?)?;
        Some(u64::try_from(population).map_or_else(|_| population.into(), BigUint::from))
    }
}

enum Stage {
    NotStarted,
    /// A search from this generation.
    Searching(BigUint, Box<Search>),
    /// Proved of an ancestor, which is being run to see that it has the universe's cells.
    Inherited(ClosedForm, Box<Universe>),
    Proved(ClosedForm),
    GaveUp,
}

pub(crate) struct Forecast {
    state: Stage,
    /// What the search starts from in place of the universe, until that fails.
    ancestor: Option<Box<Universe>>,
    first_turn: Duration,
    started: Instant,
    searched_for: Duration,
}

impl Forecast {
    /// For a series in which a closed form could save the work of so many rows.
    pub(crate) fn new(rows: u32) -> Self {
        Self {
            state: if rows == 0 { Stage::GaveUp } else { Stage::NotStarted },
            ancestor: None,
            first_turn: (FIRST_TURN_PER_ROW * rows).min(LONGEST_FIRST_TURN),
            started: platform::now(),
            searched_for: Duration::ZERO,
        }
    }

    /// Has the search start from `ancestor`, if that could be one and is the easier of the two.
    pub(crate) fn offer(&mut self, ancestor: Universe, universe: &Universe) {
        if matches!(self.state, Stage::NotStarted)
            && ancestor.rule() == universe.rule()
            && ancestor.generation() < universe.generation()
            && ancestor.population() <= universe.population()
        {
            self.ancestor = Some(ancestor.into());
        }
    }

    /// Whether further turns could change anything.
    pub(crate) fn is_open(&self) -> bool {
        !matches!(self.state, Stage::Proved(_) | Stage::GaveUp)
    }

    #[inline(always)]
    pub(crate) fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        let Stage::Proved(form) = &self.state else { return None };
        form.population_at(generation)
    }

    /// Gives the search a turn, once its share of the time has grown by half.
    pub(crate) fn take_turn(&mut self, universe: &Universe, control: &Control<'_>) {
        let now = platform::now();
        let share = self.first_turn + (now - self.started) / PARTS;
        let turn = share.saturating_sub(self.searched_for);
        if turn >= (self.searched_for / 2).max(SHORTEST_TURN) {
            let overrun = GRACE + OVERRUN * self.first_turn + self.searched_for;
            let brake = control.brake.extended(GRACE).until(now + turn + overrun);
            let pause = control.brake.until(now + turn).deadline.unwrap_or(now);
            self.search(universe, pause, brake);
            self.searched_for += platform::now() - now;
        }
    }

    fn search(&mut self, universe: &Universe, pause: Instant, brake: Brake<'_>) {
        loop {
            let next = match &mut self.state {
                Stage::NotStarted => begin(self.ancestor.as_deref().unwrap_or(universe)),
                Stage::Searching(origin, search) => {
                    let law = match search.run(Some(pause), &mut brake.into()) {
                        Ok(None) => return,
                        Ok(Some(identity)) => identity.law().map(Law::of_population),
                        // The search is only a short cut, so its failure is not the series'.
                        Err(_) => None,
                    };
                    let form = law.map(|law| ClosedForm { origin: origin.clone(), law });
                    form.and_then(|form| match &self.ancestor {
                        Some(ancestor) => inherit(form, ancestor),
                        None => Some(Stage::Proved(form)),
                    })
                }
                Stage::Inherited(form, descendant) => {
                    let age = universe.generation() - &form.origin;
                    match descendant.run_to(&age, &mut brake.until(pause).into()) {
                        Ok(Stop::Finished) if **descendant == *universe => {
                            Some(Stage::Proved(form.clone()))
                        }
                        Ok(Stop::Finished) | Err(_) => None,
                        Ok(_) => return,
                    }
                }
                Stage::Proved(_) | Stage::GaveUp => return,
            };
            // Where an ancestor fails, the universe itself may still be proved.
            let retry = || self.ancestor.take().map(|_| Stage::NotStarted);
            self.state = next.or_else(retry).unwrap_or(Stage::GaveUp);
        }
    }

    /// Searches to the end, so that a test does not depend on the clock.
    #[cfg(test)]
    pub(crate) fn finish(&mut self, universe: &Universe) {
        self.search(universe, platform::now() + Duration::from_secs(1 << 20), Brake::NONE);
    }
}

fn inherit(form: ClosedForm, ancestor: &Universe) -> Option<Stage> {
    let mut descendant = ancestor.restarted(ancestor.budget().divided_by(4));
    descendant.set_engine(Engine::Auto).ok()?;
    Some(Stage::Inherited(form, descendant.into()))
}

fn begin(start: &Universe) -> Option<Stage> {
    let largest = (start.memory_limit() / BYTES_PER_SEARCHED_CELL).clamp(2000, LARGEST_SEARCH);
    let search = Search::new(start, u64::MAX, largest).ok()??;
    Some(Stage::Searching(start.generation(), search.into()))
}
