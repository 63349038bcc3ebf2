//! Ships in open space: taking off, looking ahead for others, and landing.

use super::bitmap::Bitmap;
use super::memo::{StateId, TrackId};
use super::squares::SignalId;
use super::{AIRSPACE, Signals, meetings};
use crate::engine::ships::{KindId, Roster, Ship, ShipId, Voyage};
use crate::flight::{Course, FOREVER, Onward, Time};

/// A flight shorter than this would take longer to arrange than its legs do.
pub(super) const SHORTEST_FLIGHT: u64 = 129;

/// Most ships have met their end so many generations after landing.
const APPROACH: Time = 512;
const LONGEST_FLIGHT: Time = 1 << 62;

/// What things cost, in visits to a tile.
const SEARCH_COST: u64 = 50;
const RECALL_COST: u64 = 4;

impl Signals {
    /// The path of a state that is a ship, from now on.
    fn voyage_of(&self, state: StateId) -> Voyage {
        let seen = self.memo.cells(state).sighting(&self.roster.catalogue);
        self.roster.voyage_of(seen.expect("it is a ship"))
    }

    pub(super) fn start_or_fly(
        &mut self,
        state: StateId,
        ship: Option<ShipId>,
        was: Option<KindId>,
    ) {
        let flight = match self.memo[state].flight {
            _ if !self.memo[state].is_ship => 0,
            Some((flight, epoch)) if epoch == self.squares.epoch => flight,
            // Heat only shortens a flight.
            Some((..SHORTEST_FLIGHT, epoch)) if epoch >= self.squares.epoch_after_cooling => 0,
            _ => {
                let flight = self.flight(self.voyage_of(state));
                self.memo[state].flight = Some((flight, self.squares.epoch));
                flight
            }
        };
        if flight < SHORTEST_FLIGHT {
            return self.start(state, ship, was);
        }
        let landing = self.roster.time + Time::from(flight);
        let ship = ship.unwrap_or_else(|| self.enrol(self.voyage_of(state), landing));
        self.plan(ship, None, landing);
    }

    /// The generations until a ship's last cut before it comes to a hot square, or to the end of
    /// the airspace.
    pub(super) fn flight(&mut self, voyage: Voyage) -> u64 {
        self.work += SEARCH_COST / 2;
        let (now, course) = (self.roster.time, self.roster.course(voyage));
        let airspace = Course::still(AIRSPACE);
        let exit =
            course.times_near(airspace, now..=now + LONGEST_FLIGHT).map_or(now, |it| *it.end());
        let arrival = self.squares.arrival(course, now).min(exit);
        (self.roster.catalogue.cuts_around(voyage, arrival).0 - now).max(0) as u64
    }

    /// Enters the ship of a leg that starts now in the roster. It needs a plan next.
    pub(super) fn enrol_on_leg(&mut self, leg: TrackId) -> ShipId {
        self.enrol(self.voyage_of(self.memo[leg].start), self.likely_landing(leg))
    }

    /// A guess at when a ship that starts a leg will next land, from what others have done.
    fn likely_landing(&self, leg: TrackId) -> Time {
        let (mut time, mut track) = (self.roster.time, Some(leg));
        for _ in 0..3 {
            let Some(leg) = track.map(|it| &self.memo[it]).filter(|it| it.is_leg()) else {
                break;
            };
            let next = &self.memo[self.memo.successors[leg.successors.start as usize]];
            let flight = next.flight.map(|(flight, _)| flight).filter(|&it| it >= SHORTEST_FLIGHT);
            time += Time::from(leg.length) + Time::from(flight.unwrap_or(0));
            track = next.track.filter(|_| flight.is_none());
        }
        time
    }

    /// Enters a ship in the roster, where ships in flight can find it. It needs a plan next.
    pub(super) fn enrol(&mut self, voyage: Voyage, landing: Time) -> ShipId {
        let id = self.roster.add(Ship {
            voyage,
            meeting: FOREVER,
            inspection: self.roster.time,
            watch: None,
        });
        self.look_ahead(id, landing);
        id
    }

    /// Notes a ship's signal if it is on a leg, and otherwise when it lands.
    pub(super) fn plan(&mut self, id: ShipId, signal: Option<SignalId>, landing: Time) {
        let (now, ship) = (self.roster.time, self.roster.get_mut(id));
        let before = ship.due();
        (ship.watch, ship.inspection) = (signal, landing);
        if before == now || before != ship.due() {
            self.agenda.add(id, ship.due(), now);
        }
    }

    /// Sets when a ship next looks for others, and returns the one that it touches now, if any.
    fn look_ahead(&mut self, id: ShipId, landing: Time) -> Option<ShipId> {
        self.work += SEARCH_COST;
        let (time, other) = meetings::next_meeting(&mut self.roster, id, landing + APPROACH);
        self.roster.get_mut(id).meeting = time;
        other.filter(|_| time == self.roster.time)
    }

    pub(super) fn tend(&mut self, id: ShipId) {
        let now = self.roster.time;
        let Some(&Ship { voyage, meeting, inspection, watch }) =
            self.roster.get(id).filter(|it| it.due() == now)
        else {
            return;
        };
        let landing = if watch.is_some() { now } else { inspection };
        let cells_of = |this: &Self, voyage| {
            Bitmap::of_ship(this.roster.catalogue.patch_at(voyage, now)).into_owned()
        };
        if meeting == now
            && let Some(other) = self.look_ahead(id, landing)
        {
            let [a, b] = [id, other].map(|id| {
                let ship = *self.roster.get(id).expect("it was just found");
                ship.watch.into_iter().for_each(|signal| _ = self.withdraw(signal));
                self.roster.remove(id);
                cells_of(self, ship.voyage)
            });
            let state = self.memo.intern(&a.union(&b), &self.roster.catalogue);
            self.start(state, None, None);
        } else if inspection == now {
            let ships = &self.roster.catalogue;
            let state = self.memo.intern(&Bitmap::of_ship(ships.patch_at(voyage, now)), ships);
            self.start(state, Some(id), None);
        } else {
            self.agenda.add(id, self.roster.get_mut(id).due(), now);
        }
    }

    /// Makes the squares of a track hot, and has the ships in flight land before they get there.
    #[cold]
    pub(super) fn heat(&mut self, track: TrackId) {
        let Roster { traffic, ships, catalogue, time: now, .. } = &mut self.roster;
        let squares = self.memo.footprint(track).iter();
        for place in squares.filter_map(|&(square, _)| self.squares.heat(square)) {
            self.recalls += SEARCH_COST;
            traffic.meetings(place, *now..=FOREVER, |id, arrival| {
                let ship = ships[id.0 as usize].as_mut().expect("it is on a lane");
                if ship.watch.is_none() && arrival < ship.inspection {
                    let landing = catalogue.cuts_around(ship.voyage, arrival).0.max(*now);
                    if ship.hasten(landing) {
                        self.agenda.add(id, landing, *now);
                    }
                }
                self.recalls += RECALL_COST;
                Onward::AlongLane
            });
        }
    }
}
