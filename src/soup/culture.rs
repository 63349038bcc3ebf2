//! Running a soup in a dish until it is proved to have settled.
//!
//! **Ships** are lifted out once they are on their own, since they would keep the dish awake and
//! soon reach its rim. The soup is then the dish together with the ships, for as long as no ship is
//! within reach of another or of a cell in the dish. A ship that would ever meet one that has been
//! lifted is left where it is. As for the dish, nothing in it spreads faster than a cell in each
//! generation, so a clear space round a ship vouches for some rounds. After those it is looked at
//! again, and put back if the space is no longer clear.
//!
//! **The proof** is that of `identify`. The dish is recorded for a period, and must be as it was.
//! Cells that stayed out of each other's reach throughout cannot have affected each other, so each
//! group of the recording repeats on its own, and is separated into objects as if it were alone.
//! Lastly no ship may ever come within reach of a group.
//!
//! A dish that sleeps has the period of a round. Any other period is only suggested by a hash.

use crate::analysis::{Convoy, DEFAULT_LIMIT, Species, Specimens};
use crate::engine::Dish;
use crate::error::Result;
use crate::flight::{Course, FOREVER, Plot, REACH, Time};
use crate::geometry::Cell;
use crate::platform::Brake;
use crate::rule::Rule;

const ROUND: u64 = Dish::ROUND;

/// The generations from one look for ships and periods to the next. A glider does not cross a whole
/// number of tiles in it, so one that lies badly for a look lies otherwise for the next.
const SURVEY_INTERVAL: u64 = 11 * ROUND;

/// How many surveys back a period is looked for.
const LONGEST_LAG: usize = 64;

/// A cell further than this from everywhere that a ship goes in a round cannot affect it then.
const SAFE_DISTANCE: i32 = REACH as i32 + ROUND as i32 - 1;

/// The space that a ship needs to be lifted. With less, it would often be put straight back.
const CLEARANCE: i32 = SAFE_DISTANCE + 3;

/// How a soup ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Settled,
    /// It has filled much of the dish.
    Exploded,
    /// It reached the rim or the limit in generations.
    Unproved,
}

struct Flight {
    convoy: Convoy,
    /// Its whole way in a round lies within this much of where it starts.
    stride: Plot,
    /// It is out of reach of the dish's cells before this generation.
    safe_until: u64,
}

impl Flight {
    fn new(convoy: Convoy) -> Self {
        let point = Plot { min: [0; 2], max: [0; 2] };
        let end = Course { hull: point.zone(), ..convoy.course }.zone_at(ROUND.into());
        Self { convoy, stride: point.union(Plot::of(end)), safe_until: 0 }
    }

    /// For how many rounds from `time` nothing in the dish can affect it, as far as a quick look
    /// shows.
    fn safe_rounds(&self, dish: &Dish, time: u64) -> u64 {
        let start = Plot::of(self.convoy.course.zone_at(time.into()));
        let way = start.moved(self.stride.min).union(start.moved(self.stride.max));
        let distance = dish.used_plot().map_or(i32::MAX, |used| used.distance(way));
        if distance > SAFE_DISTANCE {
            // In each further round, both may come nearer at the speed of light.
            1 + (distance - SAFE_DISTANCE - 1) as u64 / (2 * ROUND)
        } else {
            dish.is_empty_within(way.inflated(SAFE_DISTANCE)).into()
        }
    }
}

pub(super) struct Culture {
    dish: Dish,
    time: u64,
    flights: Vec<Flight>,
    /// What each survey saw.
    hashes: Vec<u64>,
    loners: Vec<Plot>,
    cells: Vec<Cell>,
}

impl Culture {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            dish: Dish::new(rule),
            time: 0,
            flights: Vec::new(),
            hashes: Vec::new(),
            loners: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Runs a soup that lies near the origin. If it settles, `found` has its objects.
    pub(super) fn grow(
        &mut self,
        soup: &[Cell],
        specimens: &mut Specimens,
        found: &mut Vec<Species>,
        brake: Brake<'_>,
    ) -> Result<Ending> {
        self.dish.clear();
        self.dish
            .set(soup.iter().map(|it| Cell::new(it.x + Dish::MIDDLE, it.y + Dish::MIDDLE)), true);
        self.flights.clear();
        self.hashes.clear();
        self.time = 0;
        let (mut next_proof, mut meter) = (0, brake.every(32));
        while self.time < DEFAULT_LIMIT {
            meter.spend(1)?;
            let survey = (self.time + 1).next_multiple_of(SURVEY_INTERVAL);
            self.run_to(survey, Dish::run);
            if self.dish.has_overflowed() {
                break;
            }
            let period = if self.dish.is_asleep() { Some(ROUND) } else { self.survey(specimens) };
            if let Some(period) = period.filter(|_| self.time >= next_proof) {
                match self.prove(period, specimens, found, brake) {
                    Ok(()) => return Ok(Ending::Settled),
                    Err(Some(retry_at)) => next_proof = retry_at,
                    Err(None) => break,
                }
                // The proof has left a gap in them.
                self.hashes.clear();
            }
        }
        Ok(if self.dish.is_crowded() { Ending::Exploded } else { Ending::Unproved })
    }

    /// Runs to a generation, or until the dish falls asleep or overflows. Returns whether the ships
    /// all stayed out of it.
    fn run_to(&mut self, end: u64, run: impl Fn(&mut Dish, u64) -> u64) -> bool {
        let ships = self.flights.len();
        loop {
            let until = self.check_flights().min(end);
            self.time += ROUND * run(&mut self.dish, (until - self.time) / ROUND);
            if self.time == end || self.dish.is_asleep() || self.dish.has_overflowed() {
                return self.flights.len() == ships;
            }
        }
    }

    /// Puts back the ships that might be affected in the next round. Returns the generation until
    /// which the others are safe.
    fn check_flights(&mut self) -> u64 {
        let (mut index, mut safe_until) = (0, u64::MAX);
        while let Some(flight) = self.flights.get_mut(index) {
            if flight.safe_until <= self.time {
                flight.safe_until = self.time + ROUND * flight.safe_rounds(&self.dish, self.time);
            }
            if flight.safe_until > self.time {
                (index, safe_until) = (index + 1, safe_until.min(flight.safe_until));
                continue;
            }
            self.dish.set(self.flights.swap_remove(index).convoy.cells_at(self.time), true);
            // These cells have come from nowhere, as far as the others' safety was reckoned.
            self.flights.iter_mut().for_each(|flight| flight.safe_until = 0);
            (index, safe_until) = (0, u64::MAX);
        }
        safe_until
    }

    /// Lifts the ships that are on their own, and returns a period if the dish seems to have one.
    fn survey(&mut self, specimens: &mut Specimens) -> Option<u64> {
        let hash = self.dish.survey(CLEARANCE, &mut self.loners);
        while let Some(plot) = self.loners.pop() {
            self.lift(plot, specimens);
        }
        let lag = self.hashes.iter().rev().take(LONGEST_LAG).position(|&earlier| earlier == hash);
        self.hashes.push(hash);
        lag.map(|lag| (lag as u64 + 1) * SURVEY_INTERVAL)
    }

    fn lift(&mut self, plot: Plot, specimens: &mut Specimens) -> Option<()> {
        self.dish.list_within(plot, &mut self.cells);
        let is_likely = |cells: &[Cell]| self.dish.may_be_a_ship(cells);
        let convoy =
            specimens.convoy(&mut self.cells, self.time, Dish::LONGEST_PERIOD, is_likely)?;
        let meets = |other: &Flight| {
            convoy.course.times_near(other.convoy.course, self.time.into()..=FOREVER).is_some()
        };
        (!self.flights.iter().any(meets)).then(|| {
            self.dish.set(convoy.cells_at(self.time), false);
            self.flights.push(Flight::new(convoy));
        })
    }

    /// Runs for a period, and tries to prove that the soup has settled. If it cannot, it says when
    /// to try again, if ever.
    fn prove(
        &mut self,
        period: u64,
        specimens: &mut Specimens,
        found: &mut Vec<Species>,
        brake: Brake<'_>,
    ) -> Result<(), Option<u64>> {
        let start = self.time;
        self.dish.start_recording();
        let is_undisturbed = self.run_to(start + period, Dish::run_recording);
        if self.dish.has_overflowed() {
            return Err(None);
        } else if !is_undisturbed || !self.dish.has_recurred() {
            return Err(Some(self.time + period));
        }
        found.clear();
        let (period, from_now) = (self.time - start, Time::from(self.time)..=FOREVER);
        let (mut last_meeting, mut is_separated) = (None, true);
        self.dish.for_each_group(|cells, plot| {
            is_separated &= specimens.separate(cells, period, found, brake).is_some();
            for Flight { convoy, .. } in &self.flights {
                let near = convoy.course.times_near(Course::still(plot.zone()), from_now.clone());
                last_meeting = last_meeting.max(near.map(|near| *near.end() as u64));
            }
        });
        if last_meeting.is_some() || !is_separated {
            return Err(last_meeting.filter(|_| is_separated));
        }
        found.extend(self.flights.iter().flat_map(|flight| flight.convoy.ships()));
        Ok(())
    }
}

#[cfg(test)]
mod tests;
