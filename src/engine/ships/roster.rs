//! The ships in flight: where they are, and what cells they have.

use super::catalogue::{Catalogue, KindId, Sighting, Sprite, Voyage};
use super::ship::{Ship, ShipId};
use crate::error::Result;
use crate::flight::{Course, Time, Traffic};
use crate::geometry::Zone;
use crate::quadtree::Patch;

#[derive(Clone)]
pub(crate) struct Roster<W> {
    pub(crate) catalogue: Catalogue,
    /// The generations so far.
    pub(crate) time: Time,
    pub(crate) ships: Vec<Option<Ship<W>>>,
    free: Vec<ShipId>,
    pub(crate) traffic: Traffic<ShipId>,
    /// How many ships there are of each kind and lead.
    counts: Vec<Vec<u64>>,
}

impl<W> Default for Roster<W> {
    fn default() -> Self {
        let (catalogue, ships, free, traffic, counts) = Default::default();
        Self { catalogue, time: 0, ships, free, traffic, counts }
    }
}

impl<W: Copy> Roster<W> {
    /// Its record, and a few entries in an agenda.
    const BYTES_PER_SHIP: u64 = size_of::<Option<Ship<W>>>() as u64 + 32;

    /// What one takes once it has been approached from one direction.
    pub(crate) const LIKELY_BYTES_PER_SHIP: u64 =
        Self::BYTES_PER_SHIP + 2 * Traffic::<ShipId>::BYTES_PER_ENTRY;

    pub(crate) fn len(&self) -> usize {
        self.ships.len() - self.free.len()
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.ships.len() as u64 * Self::BYTES_PER_SHIP
            + self.traffic.entries() as u64 * Traffic::<ShipId>::BYTES_PER_ENTRY
    }

    /// What one more ship can add. A new velocity approaches all the others from a new direction.
    pub(crate) fn most_memory_for(&self, voyage: Voyage) -> u64 {
        let course = self.course(voyage);
        Self::BYTES_PER_SHIP
            + self.traffic.most_entries_for(course) as u64 * Traffic::<ShipId>::BYTES_PER_ENTRY
    }

    pub(crate) fn get(&self, id: ShipId) -> Option<&Ship<W>> {
        self.ships[id.0 as usize].as_ref()
    }

    /// A ship that is known to be on the roster.
    pub(crate) fn get_mut(&mut self, id: ShipId) -> &mut Ship<W> {
        self.ships[id.0 as usize].as_mut().expect("it is on the roster")
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ShipId, &Ship<W>)> {
        (0..).zip(&self.ships).filter_map(|(id, ship)| Some((ShipId(id), ship.as_ref()?)))
    }

    /// The path of a ship that is seen now.
    pub(crate) fn voyage_of(&self, sighting: Sighting) -> Voyage {
        self.catalogue.voyage_of(sighting, self.time)
    }

    pub(crate) fn course(&self, voyage: Voyage) -> Course {
        self.catalogue.course(voyage)
    }

    pub(crate) fn add(&mut self, ship: Ship<W>) -> ShipId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.ships.push(None);
            ShipId(self.ships.len() as u32 - 1)
        });
        self.ships[id.0 as usize] = Some(ship);
        self.traffic.insert(self.course(ship.voyage), id);
        *self.count_mut(ship.voyage) += 1;
        id
    }

    pub(crate) fn remove(&mut self, id: ShipId) {
        if let Some(Ship { voyage, .. }) = self.ships[id.0 as usize].take() {
            self.free.push(id);
            self.traffic.remove(self.course(voyage), id);
            *self.count_mut(voyage) -= 1;
        }
    }

    fn count_mut(&mut self, Voyage { kind, lead, .. }: Voyage) -> &mut u64 {
        while self.counts.len() <= kind.0.into() {
            let next = KindId(self.counts.len() as u8);
            self.counts.push(vec![0; self.catalogue.kind(next).period()]);
        }
        &mut self.counts[usize::from(kind.0)][usize::from(lead)]
    }

    /// The ships that may be within reach of a box.
    pub(crate) fn near(&self, zone: Zone) -> Vec<ShipId> {
        let mut found = Vec::new();
        self.traffic.near(zone, self.time, |id| found.push(id));
        found
    }

    /// The ships of its velocity that may be within reach of a course.
    pub(crate) fn companions(&self, course: Course) -> Vec<Voyage> {
        let mut found = Vec::new();
        self.traffic.companions(course, |id| found.extend(self.get(id).map(|it| it.voyage)));
        found
    }

    pub(crate) fn population(&self) -> u64 {
        self.sum(|sprite| sprite.population)
    }

    /// The cells that were alive a generation ago too.
    pub(crate) fn survivors(&self) -> u64 {
        self.sum(|sprite| sprite.survivors)
    }

    fn sum(&self, measure: impl Fn(&Sprite) -> u64) -> u64 {
        let of_kind = |(id, counts): (u8, &Vec<u64>)| -> u64 {
            let kind = self.catalogue.kind(KindId(id));
            let each = |time| measure(kind.sprite_at(time).1);
            (self.time..).zip(counts).map(|(time, count)| count * each(time)).sum()
        };
        (0..).zip(&self.counts).map(of_kind).sum()
    }

    /// Visits at least the ships in `window`, or all of them.
    pub(crate) fn for_each_ship(
        &self,
        window: Option<Zone>,
        mut visit: impl FnMut(&Ship<W>, Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        let visit = |ship: &Ship<W>| visit(ship, self.catalogue.patch_at(ship.voyage, self.time));
        match window {
            Some(zone) => {
                self.near(zone).into_iter().filter_map(|id| self.get(id)).try_for_each(visit)
            }
            None => self.ships.iter().flatten().try_for_each(visit),
        }
    }
}
