//! Running a soup in an arena until it is proved to have settled.
//!
//! **Ships** are lifted out once they are on their own, since they would keep the arena awake and
//! soon reach its rim. The soup is then the arena together with the ships, for as long as no ship is
//! within reach of another or of a cell in the arena. A ship that would ever meet one that has been
//! lifted is left where it is. As for the arena, nothing in it spreads faster than a cell in each
//! generation, so a clear space round a ship vouches for some rounds. After those it is looked at
//! again, and put back if the space is no longer clear.
//!
//! **The proof** is that of `identify`. The arena is recorded for a period, and must be as it was.
//! Cells that stayed out of each other's reach throughout cannot have affected each other, so each
//! group of the recording repeats on its own, and is separated into objects as if it were alone.
//! Lastly no ship may ever come within reach of a group.
//!
//! An arena that sleeps has the period of a round. Any other period is only suggested by a hash.

use crate::analysis::{DEFAULT_LIMIT, Flotilla, ObjectCache, ObjectId};
use crate::engine::Arena;
use crate::error::Result;
use crate::flight::{Course, FOREVER, REACH, Time};
use crate::geometry::{Cell, Zone};
use crate::platform::Brake;
use crate::rule::Rule;

const ROUND: u64 = Arena::ROUND;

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
    /// It has filled much of the arena.
    Exploded,
    /// It reached the rim or the limit in generations.
    Unproved,
}

struct Flight {
    flotilla: Flotilla,
    /// Its whole way in a round lies within this much of where it starts.
    stride: Zone<i32>,
    /// It is out of reach of the arena's cells before this generation.
    safe_until: u64,
}

impl Flight {
    fn new(flotilla: Flotilla) -> Self {
        let point = Zone::new([0; 2], [0; 2]);
        let end = Course { hull: point.map(i128::from), ..flotilla.course }.zone_at(ROUND.into());
        Self { flotilla, stride: point.union(end.map(|at| at as i32)), safe_until: 0 }
    }

    /// For how many rounds from `time` nothing in the arena can affect it, as far as a quick look
    /// shows.
    fn safe_rounds(&self, arena: &Arena, time: u64) -> u64 {
        let start = self.flotilla.course.zone_at(time.into()).map(|at| at as i32);
        let way = start.moved(self.stride.min).union(start.moved(self.stride.max));
        let distance = arena.used_zone().map_or(i32::MAX, |used| used.distance(way));
        if distance > SAFE_DISTANCE {
            // In each further round, both may come nearer at the speed of light.
            1 + (distance - SAFE_DISTANCE - 1) as u64 / (2 * ROUND)
        } else {
            arena.is_empty_within(way.inflated(SAFE_DISTANCE)).into()
        }
    }
}

pub(super) struct SoupRun {
    arena: Arena,
    time: u64,
    flights: Vec<Flight>,
    /// What each survey saw.
    hashes: Vec<u64>,
    loners: Vec<Zone<i32>>,
    cells: Vec<Cell>,
}

impl SoupRun {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            arena: Arena::new(rule),
            time: 0,
            flights: Vec::new(),
            hashes: Vec::new(),
            loners: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Runs a soup that lies near the origin. If it settles, `found` has its objects.
    pub(super) fn settle(
        &mut self,
        soup: &[Cell],
        cache: &mut ObjectCache,
        found: &mut Vec<ObjectId>,
        brake: Brake<'_>,
    ) -> Result<Ending> {
        self.arena.clear();
        self.arena
            .set(soup.iter().map(|it| Cell::new(it.x + Arena::MIDDLE, it.y + Arena::MIDDLE)), true);
        self.flights.clear();
        self.hashes.clear();
        self.time = 0;
        let (mut next_proof, mut meter) = (0, brake.every(32));
        while self.time < DEFAULT_LIMIT {
            meter.spend(1)?;
            let survey = (self.time + 1).next_multiple_of(SURVEY_INTERVAL);
            self.run_to(survey, Arena::run);
            if self.arena.has_overflowed() {
                break;
            }
            let period = if self.arena.is_asleep() { Some(ROUND) } else { self.survey(cache) };
            if let Some(period) = period.filter(|_| self.time >= next_proof) {
                match self.prove(period, cache, found, brake) {
                    Ok(()) => return Ok(Ending::Settled),
                    Err(Some(retry_at)) => next_proof = retry_at,
                    Err(None) => break,
                }
                // The proof has left a gap in them.
                self.hashes.clear();
            }
        }
        Ok(if self.arena.is_crowded() { Ending::Exploded } else { Ending::Unproved })
    }

    /// Runs to a generation, or until the arena falls asleep or overflows. Returns whether the ships
    /// all stayed out of it.
    fn run_to(&mut self, end: u64, run: impl Fn(&mut Arena, u64) -> u64) -> bool {
        let ships = self.flights.len();
        loop {
            let until = self.check_flights().min(end);
            self.time += ROUND * run(&mut self.arena, (until - self.time) / ROUND);
            if self.time == end || self.arena.is_asleep() || self.arena.has_overflowed() {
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
                flight.safe_until = self.time + ROUND * flight.safe_rounds(&self.arena, self.time);
            }
            if flight.safe_until > self.time {
                (index, safe_until) = (index + 1, safe_until.min(flight.safe_until));
                continue;
            }
            self.arena.set(self.flights.swap_remove(index).flotilla.cells_at(self.time), true);
            // These cells have come from nowhere, as far as the others' safety was reckoned.
            self.flights.iter_mut().for_each(|flight| flight.safe_until = 0);
            (index, safe_until) = (0, u64::MAX);
        }
        safe_until
    }

    /// Lifts the ships that are on their own, and returns a period if the arena seems to have one.
    fn survey(&mut self, cache: &mut ObjectCache) -> Option<u64> {
        let hash = self.arena.survey(CLEARANCE, &mut self.loners);
        while let Some(zone) = self.loners.pop() {
            self.lift(zone, cache);
        }
        let lag = self.hashes.iter().rev().take(LONGEST_LAG).position(|&earlier| earlier == hash);
        self.hashes.push(hash);
        lag.map(|lag| (lag as u64 + 1) * SURVEY_INTERVAL)
    }

    fn lift(&mut self, zone: Zone<i32>, cache: &mut ObjectCache) -> Option<()> {
        self.arena.list_within(zone, &mut self.cells);
        let is_likely = |cells: &[Cell]| self.arena.may_be_a_ship(cells);
        let flotilla =
            cache.flotilla(&mut self.cells, self.time, Arena::LONGEST_PERIOD, is_likely)?;
        let meets = |other: &Flight| {
            flotilla.course.times_near(other.flotilla.course, self.time.into()..=FOREVER).is_some()
        };
        (!self.flights.iter().any(meets)).then(|| {
            self.arena.set(flotilla.cells_at(self.time), false);
            self.flights.push(Flight::new(flotilla));
        })
    }

    /// Runs for a period, and tries to prove that the soup has settled. If it cannot, it says when
    /// to try again, if ever.
    fn prove(
        &mut self,
        period: u64,
        cache: &mut ObjectCache,
        found: &mut Vec<ObjectId>,
        brake: Brake<'_>,
    ) -> Result<(), Option<u64>> {
        let start = self.time;
        self.arena.start_recording();
        let is_undisturbed = self.run_to(start + period, Arena::run_recording);
        if self.arena.has_overflowed() {
            return Err(None);
        } else if !is_undisturbed || !self.arena.has_recurred() {
            return Err(Some(self.time + period));
        }
        found.clear();
        let (period, from_now) = (self.time - start, Time::from(self.time)..=FOREVER);
        let (mut last_meeting, mut is_separated) = (None, true);
        self.arena.for_each_group(|cells, zone| {
            is_separated &= cache.separate(cells, period, found, brake).is_some();
            for Flight { flotilla, .. } in &self.flights {
                let near = flotilla
                    .course
                    .times_near(Course::still(zone.map(i128::from)), from_now.clone());
                last_meeting = last_meeting.max(near.map(|near| *near.end() as u64));
            }
        });
        if last_meeting.is_some() || !is_separated {
            return Err(last_meeting.filter(|_| is_separated));
        }
        self.flights.iter().try_for_each(|it| cache.separate_ships(&it.flotilla, found)).ok_or(None)
    }
}

#[cfg(test)]
mod tests;
