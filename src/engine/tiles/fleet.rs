//! Ships that have got clear of the tiles, and fly by arithmetic.
//!
//! The board is the cells on tiles together with the ships, and each part evolves as if it were
//! alone. A ship is *launched* on sight, without any care. All the care is in the *patrol* before
//! each step, which *lands* every ship that might touch anything during it.
//!
//! A ship is due when it comes to another, as [`crate::flight`] explains, or to an *occupied*
//! district: one whose tiles may have live cells. A district that becomes occupied *recalls* the
//! ships that are coming, by making them due when they get there. Empty tiles are *watched* for that.
//!
//! So a ship that escapes from chaos costs nothing. A dense stream stays on tiles, since each ship
//! that lands occupies the district of the next. Those are for [`crate::engine::signals`].

use super::district::District;
use super::field::Field;
use super::layout::MARGIN;
use crate::engine::ships::{Agenda, LONGEST_SIDE, Roster, Ship, ShipId, Sighting};
use crate::error::Result;
use crate::flight::{Course, FOREVER, Time, Traffic};
use crate::geometry::Zone;
use crate::platform::Budget;

/// Ships fly only where their districts are well within `i64`.
const AIRSPACE: Zone = {
    let farthest = i64::MAX as i128 - 256;
    Zone { min: (-farthest, -farthest), max: (farthest, farthest) }
};

/// What things cost, in visits to a tile.
const SEARCH_COST: u64 = 50;
const LANDING_COST: u64 = 200;

#[derive(Clone)]
pub(super) struct Fleet {
    pub(super) roster: Roster<()>,
    agenda: Agenda<ShipId>,
    /// Kept up only while there are ships. It may have districts that have since been vacated.
    occupied: Traffic<District>,
    /// How many have been added since the last survey.
    newly_occupied: usize,
    /// The work of the patrols so far, in visits to a tile, and the part that went on landings.
    pub(super) work: u64,
    pub(super) landings: u64,
    /// The memory for the ships and the tiles together.
    pub(super) budget: Budget,
}

impl Fleet {
    pub(super) fn new(budget: Budget) -> Self {
        let (roster, agenda, occupied) = Default::default();
        Self { roster, agenda, occupied, newly_occupied: 0, work: 0, landings: 0, budget }
    }

    /// Leaves the tiles whatever the ships do not take.
    pub(super) fn share_budget(&self, field: &mut Field) {
        field.map.budget = self.budget.less(self.roster.memory_used());
    }

    /// Adds a ship to the fleet if it can fly. The caller takes its cells off the tiles.
    pub(super) fn launch(&mut self, sighting: Sighting, field: &mut Field) -> bool {
        if self.roster.len() == 0 {
            self.survey(field);
        }
        let (now, roster) = (self.roster.time, &mut self.roster);
        let voyage = roster.voyage_of(sighting);
        let course = roster.course(voyage);
        let memory =
            field.map.memory_used() + roster.memory_used() + roster.most_memory_for(voyage);
        let mut can_fly = course.zone_at(now).distance(AIRSPACE) <= -2 * LONGEST_SIDE
            && self.budget.check(memory).is_ok();
        roster.traffic.companions(course, |_| can_fly = false);
        if can_fly {
            let id = roster.add(Ship { voyage, meeting: now, inspection: now, watch: () });
            self.agenda.add(id, now, now);
            self.share_budget(field);
        }
        can_fly
    }

    /// Follows a step of the tiles.
    pub(super) fn advance(&mut self, generations: u32, field: &mut Field) {
        self.roster.time += Time::from(generations);
        if self.roster.len() > 0 {
            field.take_newly_occupied(|district| self.occupy(district));
            if self.newly_occupied > field.map.len() + 64 {
                self.survey(field);
            }
        }
    }

    fn survey(&mut self, field: &mut Field) {
        (self.occupied, self.newly_occupied) = Default::default();
        for district in Vec::from_iter(field.map.districts()) {
            if !field.watch_if_vacant(district) {
                self.occupied.insert(district.course(), district);
            }
        }
        self.work += field.map.len() as u64;
    }

    /// When a ship comes to an occupied district. Those that it is at are looked at afresh.
    fn arrival(&mut self, course: Course, field: &mut Field) -> Time {
        let (now, mut near) = (self.roster.time, Vec::new());
        self.occupied.near(course.zone_at(now).inflated(MARGIN.into()), now, |it| near.push(it));
        for district in near.into_iter().filter(|&district| field.watch_if_vacant(district)) {
            self.occupied.remove(district.course(), district);
        }
        self.occupied.first_meeting(course, now)
    }

    /// Until this time no ship needs a look. It holds after a whole patrol.
    pub(super) fn calm_until(&self) -> Time {
        self.agenda.next(self.roster.time)
    }

    /// Looks at up to `most` ships, and returns whether all can now fly so many generations.
    pub(super) fn patrol(
        &mut self,
        field: &mut Field,
        generations: u32,
        most: usize,
    ) -> Result<bool> {
        let (now, end) = (self.roster.time, self.roster.time + Time::from(generations));
        for _ in 0..most {
            let Some(id) = self.agenda.take(now, generations as usize) else { return Ok(true) };
            let Some(ship) = self.roster.get(id).filter(|ship| ship.due() < end) else { continue };
            let course = self.roster.course(ship.voyage);
            let exit = course.times_near(Course::still(AIRSPACE), now..=FOREVER);
            let meeting = self.roster.traffic.first_meeting(course, now);
            let inspection = self.arrival(course, field);
            let ship = self.roster.get_mut(id);
            ship.meeting = meeting.min(exit.map_or(now, |times| *times.end()));
            ship.inspection = inspection;
            self.work += 2 * SEARCH_COST;
            if ship.due() < end {
                self.land(id, field).inspect_err(|_| self.agenda.add(id, now, now))?;
            } else {
                self.agenda.add(id, ship.due(), now);
                self.agenda.tidy(&self.roster);
            }
        }
        Ok(false)
    }

    /// Prepares for the cells in a box to be changed by hand.
    pub(super) fn clear(&mut self, zone: Zone, field: &mut Field) -> Result<()> {
        self.occupy_under(zone);
        self.roster.near(zone).into_iter().try_for_each(|id| self.land(id, field))
    }

    /// On failure the ship is still in the fleet, and not on the tiles.
    fn land(&mut self, id: ShipId, field: &mut Field) -> Result<()> {
        let voyage = self.roster.get_mut(id).voyage;
        let patch = self.roster.catalogue.patch_at(voyage, self.roster.time);
        field.reserve(patch)?;
        field.draw(patch)?;
        let zone = patch.zone();
        self.roster.remove(id);
        zone.into_iter().for_each(|zone| self.occupy_under(zone));
        self.share_budget(field);
        self.work += LANDING_COST;
        self.landings += LANDING_COST;
        Ok(())
    }

    /// Occupies the districts whose tiles hold a box, in either phase.
    fn occupy_under(&mut self, zone: Zone) {
        District::under(zone.inflated(MARGIN.into())).for_each(|district| self.occupy(district));
    }

    fn occupy(&mut self, district: District) {
        if self.occupied.insert(district.course(), district) {
            self.newly_occupied += 1;
            let arrival = |_: &_, _: &_, arrival| Some(arrival);
            self.work +=
                SEARCH_COST + self.agenda.recall(&mut self.roster, district.course(), arrival);
        }
    }
}
