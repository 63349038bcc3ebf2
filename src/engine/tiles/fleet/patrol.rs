//! Launching ships, and landing them before anything can touch them.
//!
//! Tiles cannot say what they will do, so a ship is kept from them in one of two ways.
//!
//! A **cruising** ship is out of reach of every district that has tiles, and is due when it gets
//! to the first on its lane. A district that gains its first tile *warns* the ships that are coming.
//! It warns only the first cruising ship of each lane, since the others get there later. A ship
//! that stops cruising passes the warning on, to be heeded at the same place.
//!
//! A **close** ship measures the gap to the nearest live cell. No change travels faster than a
//! cell a generation, so it is due when light could cross that gap. Cells that appear out of turn,
//! by a landing or an edit, *disturb* the close ships in sight of them.
//!
//! When the gap is small the ship lands, since tiles are cheaper than looking at every step. In a
//! dense stream that would leave the next ship a small gap too, and so land the whole stream. An
//! *escorted* ship therefore tries out each step on a bitmap, and lands only on contact.

use super::agenda::Agenda;
use super::catalogue::Sighting;
use super::roster::Roster;
use super::ship::{Ship, ShipId, Watch};
use crate::engine::tiles::district::District;
use crate::engine::tiles::field::Field;
use crate::engine::tiles::layout::MARGIN;
use crate::engine::tiles::survey::SIGHT;
use crate::error::Result;
use crate::flight::{Course, FOREVER, Onward, REACH, Time, Traffic, Velocity, Zone};
use crate::memory::Budget;

/// The longest step.
const STEP: Time = MARGIN as Time;

/// A ship without an escort lands when it is safe for less than this.
const SHORTEST_HOP: Time = 2 * STEP;

/// Ships this near could land each other, even at the speed of light.
const ESCORT_RANGE: i128 = 2 * SHORTEST_HOP;

/// Ships fly only where their frames and surveys are well within `i64`.
const AIRSPACE: Zone = {
    let farthest = i64::MAX as i128 - 256;
    Zone { min: (-farthest, -farthest), max: (farthest, farthest) }
};

/// What the looks at a ship cost, in visits to a tile.
const SURVEY_COST: u64 = 6;
const SEARCH_COST: u64 = 30;

#[derive(Clone, Default)]
pub(crate) struct Fleet {
    pub(crate) roster: Roster,
    agenda: Agenda,
    /// The districts that had tiles when last heard of. They are kept from the first launch on.
    districts: Option<Traffic<()>>,
    /// The work of the patrols so far, in visits to a tile.
    pub(crate) work: u64,
}

impl Fleet {
    /// Adds a ship to the fleet if it can fly. The caller takes its cells off the tiles.
    pub(crate) fn launch(&mut self, sighting: Sighting, field: &mut Field, budget: Budget) -> bool {
        let (now, roster) = (self.roster.time, &mut self.roster);
        let voyage = roster.voyage_of(sighting);
        let course = roster.course(voyage);
        let memory =
            field.map.memory_used() + roster.memory_used() + roster.most_memory_for(voyage);
        if course.zone_at(now).distance(AIRSPACE) > -SIGHT || budget.check(memory).is_err() {
            return false;
        }
        let escorts = roster.companions(course.inflated(ESCORT_RANGE));
        let is_in_reach = |other: &_| roster.course(*other).times_near(course, 0..=0).is_some();
        let in_reach: Vec<_> = escorts.iter().map(|&(_, it)| it).filter(is_in_reach).collect();
        if !roster.can_join(voyage, &in_reach, field) {
            return false;
        }
        for &(id, _) in &escorts {
            roster.get_mut(id).into_iter().for_each(|ship| ship.is_escorted = true);
        }
        let (watch, is_escorted) = (Watch::Close, !escorts.is_empty());
        let id = roster.add(Ship { voyage, meeting: now, inspection: now, watch, is_escorted });
        self.agenda.add(id, now, now);
        true
    }

    /// Until this time no ship needs a look. It holds after a whole patrol.
    pub(crate) fn calm_until(&self) -> Time {
        self.agenda.next(self.roster.time)
    }

    /// Looks at up to `most` ships, and returns whether all can now fly the longest step.
    pub(crate) fn patrol(&mut self, field: &mut Field, most: usize) -> Result<bool> {
        let now = self.roster.time;
        for _ in 0..most {
            if !field.map.changed_districts.is_empty() {
                self.hear_of_districts(field);
            }
            let Some(id) = self.agenda.take(now, now + STEP) else { return Ok(true) };
            let Some(&ship) = self.roster.get(id).filter(|ship| ship.due() < now + STEP) else {
                continue;
            };
            match self.inspect(ship, field) {
                Some(cleared) => {
                    self.update(id, cleared);
                    self.agenda.add(id, cleared.due(), now);
                    self.tidy_agenda();
                }
                None => self.land(id, field).inspect_err(|_| self.agenda.add(id, now, now))?,
            }
        }
        Ok(false)
    }

    /// The ship with its next times due, or nothing if it must land.
    fn inspect(&mut self, mut ship: Ship, field: &mut Field) -> Option<Ship> {
        let (now, course) = (self.roster.time, self.roster.course(ship.voyage));
        if ship.meeting < now + STEP {
            self.work += SEARCH_COST;
            let in_airspace = course.times_near(Course::still(AIRSPACE), now..=FOREVER)?;
            ship.meeting = self.roster.traffic.first_meeting(course, now).min(*in_airspace.end());
            if ship.meeting < now + STEP {
                return None;
            }
        }
        if ship.inspection >= now + STEP {
            return Some(ship);
        }

        self.work += SURVEY_COST;
        let gap = field.clearance(course.zone_at(now));
        if gap.is_none() {
            self.work += SEARCH_COST;
            // Each ship of a lane must judge by the same box, or one would not speak for the next.
            let districts = self.districts.get_or_insert_with(|| all_districts(field));
            let arrival = districts.first_meeting(course.standard(), now);
            if arrival >= now + STEP {
                return Some(Ship { inspection: arrival, watch: Watch::Cruising, ..ship });
            }
        }
        let safe = match safe_time(course.velocity, gap.unwrap_or(SIGHT)) {
            safe if safe >= SHORTEST_HOP || (ship.is_escorted && safe >= STEP) => safe,
            _ if ship.is_escorted => {
                self.work += SEARCH_COST;
                self.roster.grazes(ship.voyage, field).then_some(STEP)?
            }
            _ => return None,
        };
        Some(Ship { inspection: now + safe, watch: Watch::Close, ..ship })
    }

    fn update(&mut self, id: ShipId, ship: Ship) {
        let old = self.roster.get_mut(id).map(|old| std::mem::replace(old, ship));
        if ship.watch == Watch::Close && old.is_some_and(|old| old.watch == Watch::Cruising) {
            self.pass_warning_on(ship);
        }
    }

    fn pass_warning_on(&mut self, ship: Ship) {
        self.warn(self.roster.course(ship.voyage).standard().zone_at(self.roster.time));
    }

    /// Has the cruising ships look at the tiles when they get to a place.
    fn warn(&mut self, place: Zone) {
        self.work += SEARCH_COST;
        let now = self.roster.time;
        let (traffic, ships) = self.roster.split();
        traffic.meetings(Course::still(place), now..=FOREVER, |id, arrival| {
            let Some(ship) = ships[id.0 as usize].as_mut().filter(|it| it.watch == Watch::Cruising)
            else {
                return Onward::AlongLane;
            };
            hasten(ship, id, arrival, now, &mut self.agenda);
            // One that is there already may be on its way out, and so pass nothing on.
            if arrival < now + STEP { Onward::AlongLane } else { Onward::ToNextLane }
        });
    }

    fn hear_of_districts(&mut self, field: &mut Field) {
        while let Some(district) = field.map.changed_districts.pop() {
            let Some(districts) = &mut self.districts else { continue };
            if field.map.residents(district).is_none() {
                districts.remove(course_of(district), ());
            } else if districts.insert(course_of(district), ()) {
                self.warn(district.sphere());
            }
        }
    }

    /// Tells the close ships of cells that have changed out of turn.
    pub(crate) fn disturb(&mut self, zone: Zone) {
        let now = self.roster.time;
        for id in self.roster.near(zone.inflated(SIGHT)) {
            let close = self.roster.get(id).filter(|ship| ship.watch == Watch::Close);
            let Some(course) = close.map(|ship| self.roster.course(ship.voyage)) else { continue };
            let due = now + safe_time(course.velocity, course.zone_at(now).distance(zone));
            if let Some(ship) = self.roster.get_mut(id) {
                hasten(ship, id, due, now, &mut self.agenda);
            }
        }
    }

    /// Lands the ships that may have cells in a box.
    pub(crate) fn clear(&mut self, zone: Zone, field: &mut Field) -> Result<()> {
        self.roster.near(zone).into_iter().try_for_each(|id| self.land(id, field))
    }

    /// On failure the ship is still in the fleet, and not on the tiles.
    fn land(&mut self, id: ShipId, field: &mut Field) -> Result<()> {
        let Some(&ship) = self.roster.get(id) else { return Ok(()) };
        self.work += 2 * SEARCH_COST;
        let patch = self.roster.patch_at(ship.voyage, self.roster.time);
        field.reserve(patch)?;
        field.draw(patch)?;
        let zone = patch.zone();
        self.roster.remove(id);
        if ship.watch == Watch::Cruising {
            self.pass_warning_on(ship);
        }
        zone.into_iter().for_each(|zone| self.disturb(zone));
        Ok(())
    }

    /// Drops the entries that no longer hold, when they have become most of the agenda.
    fn tidy_agenda(&mut self) {
        if self.agenda.backlog() > 2 * self.roster.len() + 64 {
            self.agenda = Agenda::default();
            for (id, ship) in self.roster.iter() {
                self.agenda.add(id, ship.due(), self.roster.time);
            }
        }
    }
}

/// For how many generations a ship is safe from cells that are `gap` away.
fn safe_time(velocity: Velocity, gap: i128) -> Time {
    velocity.time_to_close(gap - REACH - 1) + 1
}

fn hasten(ship: &mut Ship, id: ShipId, inspection: Time, now: Time, agenda: &mut Agenda) {
    if inspection < ship.due() {
        agenda.add(id, inspection, now);
    }
    ship.inspection = ship.inspection.min(inspection);
}

fn course_of(district: District) -> Course {
    Course::still(district.sphere())
}

fn all_districts(field: &Field) -> Traffic<()> {
    let mut districts = Traffic::default();
    field.map.districts().for_each(|district| _ = districts.insert(course_of(district), ()));
    districts
}
