//! Launching ships, and landing them before anything can touch them.
//!
//! Tiles cannot say what they will do, so a ship is kept from them in one of two ways.
//!
//! A **cruising** ship is out of reach of every district that has tiles, and is due when it gets
//! to the first on its lane. A district that gains its first tile *warns* the ships that are coming.
//! It warns only the first cruising ship of each lane, since the others get there later. A ship
//! that stops cruising passes the warning on, to be heeded at the same place.
//!
//! A **close** ship looks at the tiles on the next leg of its path. Those that are asleep keep
//! their cells until they get a visit, so it is due when it gets to those cells or to a tile that
//! is awake. It is an *observer* meanwhile, which brings that forward if another tile is visited.
//!
//! Once it is there, it measures the gap to the nearest live cell. No change travels faster than a
//! cell a generation, so it is due when light could cross that gap. Cells that appear out of turn,
//! by a landing or an edit, *disturb* the close ships in sight of them.
//!
//! When the gap is small the ship lands, since tiles are cheaper than looking at every step. In a
//! dense stream that would leave the next ship a small gap too, and so land the whole stream. Such
//! a ship therefore tries out each step on a bitmap, and lands only on contact.

use super::observers::{Observer, Observers};
use crate::engine::ships::{Agenda, LONGEST_SIDE, Roster, Ship, ShipId, Sighting, Voyage};
use crate::engine::tiles::district::{self, District};
use crate::engine::tiles::field::Field;
use crate::engine::tiles::layout::{MARGIN, SPREAD};
use crate::engine::tiles::survey::{Bearing, Clearance, SIGHT};
use crate::error::Result;
use crate::flight::{Course, FOREVER, Onward, REACH, Time, Traffic};
use crate::geometry::Zone;
use crate::platform::Budget;

/// The longest step.
const STEP: Time = MARGIN as Time;

/// Looking ahead is of no use if it gives less time than this.
const SHORTEST_LEG: i32 = 2 * MARGIN as i32;

/// A gap as wide as this is safe for a step, even for a ship at the speed of light.
const LANDING_GAP: i128 = 2 * STEP + REACH;

/// How many cells ahead a close ship looks.
const LEG: i32 = 96;

/// A ship is not worth launching if it would come to something within so many cells.
const SHORTEST_FLIGHT: i32 = 120;

/// Ships fly only where their frames and surveys are well within `i64`.
const AIRSPACE: Zone = {
    let farthest = i64::MAX as i128 - 256;
    Zone { min: (-farthest, -farthest), max: (farthest, farthest) }
};

/// What the looks at a ship cost, in visits to a tile.
const SURVEY_COST: u64 = 10;
const SEARCH_COST: u64 = 30;

/// How a ship is kept from the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// It relies on warnings, and on knowing the first district in its way.
    Cruising,
    /// It looks at the tiles ahead of it.
    Close,
    /// It is close, and so near to a change that it looks only at the cells round it.
    Wary,
}

#[derive(Clone)]
pub(crate) struct Fleet {
    pub(crate) roster: Roster<Watch>,
    agenda: Agenda<ShipId>,
    observers: Observers,
    /// The districts that had tiles when last heard of. They are kept from the first launch on.
    districts: Option<Traffic<()>>,
    /// The work of the patrols so far, in visits to a tile.
    pub(crate) work: u64,
    /// The memory for the ships and the tiles together.
    pub(crate) budget: Budget,
}

impl Fleet {
    pub(crate) fn new(budget: Budget) -> Self {
        let (roster, agenda, observers) = Default::default();
        Self { roster, agenda, observers, districts: None, work: 0, budget }
    }

    /// Leaves the tiles whatever the ships do not take.
    pub(crate) fn share_budget(&self, field: &mut Field) {
        field.map.budget = self.budget.less(self.roster.memory_used());
    }

    /// Adds a ship to the fleet if it can fly. The caller takes its cells off the tiles.
    pub(crate) fn launch(&mut self, sighting: Sighting, field: &mut Field) -> bool {
        let (now, roster) = (self.roster.time, &mut self.roster);
        let voyage = roster.voyage_of(sighting);
        let course = roster.course(voyage);
        let memory =
            field.map.memory_used() + roster.memory_used() + roster.most_memory_for(voyage);
        if course.zone_at(now).distance(AIRSPACE) > -2 * LONGEST_SIDE
            || self.budget.check(memory).is_err()
        {
            return false;
        }
        let companions = roster.companions(course);
        if !roster.can_join(voyage, &companions, field) {
            return false;
        }
        let id = roster.add(Ship { voyage, meeting: now, inspection: now, watch: Watch::Close });
        self.agenda.add(id, now, now);
        true
    }

    /// Whether a ship has enough open space ahead to repay its launch.
    pub(crate) fn has_room(&self, sighting: Sighting, field: &Field) -> bool {
        let course = self.roster.course(self.roster.voyage_of(sighting));
        !field.is_in_the_way(Bearing::of(course, self.roster.time), SHORTEST_FLIGHT)
    }

    /// Follows a step of the tiles.
    pub(crate) fn advance(&mut self, generations: u32, field: &mut Field) {
        self.roster.time += Time::from(generations);
        if self.observers.is_empty() {
            return;
        }
        let now = self.roster.time;
        field.take_alarms(|position| {
            let (district, address) = District::of(position);
            for (observer, age) in self.observers.at(district, now) {
                if let Some(arrival) = observer.leg.arrival(district::sphere_of(address), age) {
                    let time = now + Time::from(arrival - age);
                    self.agenda.hasten(&mut self.roster, observer.ship, time);
                }
            }
        });
    }

    /// Until this time no ship needs a look. It holds after a whole patrol.
    pub(crate) fn calm_until(&self) -> Time {
        self.agenda.next(self.roster.time)
    }

    /// Looks at up to `most` ships, and returns whether all can now fly so many generations.
    pub(crate) fn patrol(
        &mut self,
        field: &mut Field,
        generations: u32,
        most: usize,
    ) -> Result<bool> {
        let now = self.roster.time;
        for _ in 0..most {
            if !field.map.changed_districts.is_empty() {
                self.hear_of_districts(field);
            }
            let Some(id) = self.agenda.take(now, generations as usize) else { return Ok(true) };
            let Some(&ship) =
                self.roster.get(id).filter(|ship| ship.due() < now + Time::from(generations))
            else {
                continue;
            };
            match self.inspect(id, ship, field) {
                Some(cleared) => {
                    self.roster.ships[id.0 as usize] = Some(cleared);
                    if ship.watch == Watch::Cruising && cleared.watch != Watch::Cruising {
                        self.pass_warning_on(cleared);
                    }
                    self.agenda.add(id, cleared.due(), now);
                    self.agenda.tidy(&self.roster);
                }
                None => self.land(id, field).inspect_err(|_| self.agenda.add(id, now, now))?,
            }
        }
        Ok(false)
    }

    /// The ship with its next times due, or nothing if it must land.
    fn inspect(
        &mut self,
        id: ShipId,
        mut ship: Ship<Watch>,
        field: &mut Field,
    ) -> Option<Ship<Watch>> {
        let (now, course) = (self.roster.time, self.roster.course(ship.voyage));
        if ship.meeting < now + STEP {
            self.work += SEARCH_COST;
            let in_airspace = course.times_near(Course::still(AIRSPACE), now..=FOREVER)?;
            ship.meeting = self.roster.traffic.first_meeting(course, now).min(*in_airspace.end());
            if ship.meeting < now + STEP {
                return None;
            }
        }
        if ship.inspection < now + STEP {
            let bearing = Bearing::of(course, now);
            let is_wary = ship.watch == Watch::Wary;
            let promise = if is_wary { None } else { self.look_ahead(id, course, bearing, field) };
            (ship.inspection, ship.watch) =
                promise.or_else(|| self.look_closely(id, ship.voyage, bearing, field))?;
        }
        Some(ship)
    }

    /// When a ship next comes to a district or, among tiles, to any that could matter. There is no
    /// answer if it is nearly there.
    fn look_ahead(
        &mut self,
        id: ShipId,
        course: Course,
        bearing: Bearing,
        field: &mut Field,
    ) -> Option<(Time, Watch)> {
        self.work += SURVEY_COST;
        let (now, mut is_among_tiles) = (self.roster.time, false);
        let mut length = bearing.leg.time_to_go(LEG);
        for part in bearing.along(LEG) {
            if let Some(clear) = field.outlook(part, length) {
                (length, is_among_tiles) = (Some(clear).filter(|&it| it >= SHORTEST_LEG)?, true);
            }
        }
        let due = now + Time::from(length);
        if !is_among_tiles {
            self.work += SEARCH_COST;
            // Each ship of a lane must judge by the same box, or one would not speak for the next.
            let districts = self.districts.get_or_insert_with(|| all_districts(field));
            let arrival = districts.first_meeting(course.standard(), now);
            if arrival >= due {
                return Some((arrival, Watch::Cruising));
            }
        }
        for part in bearing.along(LEG) {
            if part.leg.arrival(District::SPHERE, 0).is_some_and(|arrival| arrival < length) {
                self.observers.add(id, part, now, length);
            }
        }
        Some((due, Watch::Close))
    }

    /// Until when a ship is safe from the cells round it, or nothing if it must land.
    fn look_closely(
        &mut self,
        id: ShipId,
        voyage: Voyage,
        bearing: Bearing,
        field: &mut Field,
    ) -> Option<(Time, Watch)> {
        self.work += SURVEY_COST;
        let Clearance { gap, is_busy } = field.clearance(bearing);
        let mut safe = bearing.leg.safe_time(gap);
        if safe < MARGIN as i32 {
            let flies = self.is_in_a_stream(self.roster.course(voyage)) && {
                self.work += 2 * SEARCH_COST;
                self.roster.grazes(voyage, field)
            };
            safe = flies.then_some(MARGIN as i32)?;
        }
        let now = self.roster.time;
        self.observers.add(id, bearing, now, safe);
        Some((now + Time::from(safe), if is_busy { Watch::Wary } else { Watch::Close }))
    }

    /// Whether landing a ship could land the next, and so on.
    fn is_in_a_stream(&mut self, course: Course) -> bool {
        self.work += SEARCH_COST / 2;
        let ships_within = |range| self.roster.companions(course.inflated(range)).len();
        ships_within(LANDING_GAP) >= 2 && ships_within(3 * LANDING_GAP + course.hull.side()) >= 4
    }

    /// Has the next cruising ship on a lane look at the tiles when it gets to where this one is.
    fn pass_warning_on(&mut self, ship: Ship<Watch>) {
        let (now, course) = (self.roster.time, self.roster.course(ship.voyage));
        let is_cruising =
            |id: &ShipId| self.roster.get(*id).is_some_and(|it| it.watch == Watch::Cruising);
        let follower = self.roster.traffic.followers(course).find(is_cruising);
        let place = Course::still(course.standard().zone_at(now));
        if let Some((id, follower)) = follower.and_then(|id| Some((id, self.roster.get(id)?)))
            && let Some(near) =
                self.roster.course(follower.voyage).standard().times_near(place, now..=FOREVER)
        {
            self.agenda.hasten(&mut self.roster, id, *near.start());
        }
    }

    /// Has the cruising ships look at the tiles when they get to a place.
    fn warn(&mut self, place: Zone) {
        self.work += SEARCH_COST;
        let now = self.roster.time;
        let Roster { traffic, ships, .. } = &mut self.roster;
        traffic.meetings(Course::still(place), now..=FOREVER, |id, arrival| {
            let Some(ship) = ships[id.0 as usize].as_mut().filter(|it| it.watch == Watch::Cruising)
            else {
                return Onward::AlongLane;
            };
            if ship.hasten(arrival) {
                self.agenda.add(id, arrival, now);
            }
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

    /// Tells the close ships of a few cells that have changed out of turn.
    pub(crate) fn disturb(&mut self, zone: Zone) {
        let (now, (home, min)) = (self.roster.time, District::at(zone.min));
        let size = [zone.max.0 - zone.min.0, zone.max.1 - zone.min.1].map(|it| it as i32);
        let zone = Zone::new([0, 0], size).moved(min);
        // A ship that looked closely observes where its corner was, and relies on no cell out of
        // its sight. One that looked ahead hears of the change after the coming step.
        for (district, by) in home.around(zone.inflated(SIGHT + LONGEST_SIDE as i32)) {
            let zone = zone.moved(by);
            for (&Observer { ship, leg, .. }, age) in self.observers.at(district, now) {
                let gap = leg.zone.distance(zone);
                let is_imminent = |arrival| arrival < age + MARGIN as i32;
                if gap < SIGHT {
                    let safe = leg.safe_time(gap - age).max(0);
                    self.agenda.hasten(&mut self.roster, ship, now + Time::from(safe));
                } else if leg.arrival(zone.inflated(SPREAD), age).is_some_and(is_imminent) {
                    self.agenda.hasten(&mut self.roster, ship, now);
                }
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
        let patch = self.roster.catalogue.patch_at(ship.voyage, self.roster.time);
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
}

fn course_of(district: District) -> Course {
    Course::still(district.sphere())
}

fn all_districts(field: &Field) -> Traffic<()> {
    let mut districts = Traffic::default();
    field.map.districts().for_each(|district| _ = districts.insert(course_of(district), ()));
    districts
}
