//! The close ships, by district, so that a change there finds those that it concerns.

use crate::engine::ships::ShipId;
use crate::engine::tiles::district::District;
use crate::engine::tiles::survey::Bearing;
use crate::flight::{Leg, Time};
use crate::hash::HashMap;

/// A ship's wish to hear of changes. It may outlast the ship, whose number then goes to another,
/// and its clock wraps round. Either way some ship only looks at the tiles sooner than it need.
#[derive(Clone, Copy)]
pub(super) struct Observer {
    pub(super) ship: ShipId,
    /// The ship's way, from the district's corner.
    pub(super) leg: Leg,
    start: u32,
    length: u32,
}

impl Observer {
    /// How much of the leg is over, unless all of it is.
    fn age(&self, now: Time) -> Option<i32> {
        let age = (now as u32).wrapping_sub(self.start);
        (age < self.length).then_some(age as i32)
    }
}

#[derive(Clone, Default)]
pub(super) struct Observers {
    by_district: HashMap<District, Vec<Observer>>,
    /// The number of districts at which those with no observer left are next dropped.
    next_pruning: usize,
}

impl Observers {
    pub(super) fn is_empty(&self) -> bool {
        self.by_district.is_empty()
    }

    pub(super) fn add(&mut self, ship: ShipId, bearing: Bearing, now: Time, length: i32) {
        let Bearing { district, leg } = bearing;
        let is_current = |observer: &Observer| observer.age(now).is_some();
        if self.by_district.len() >= self.next_pruning {
            self.by_district.retain(|_, observers| observers.iter().any(is_current));
            self.next_pruning = 2 * self.by_district.len() + 4096;
        }
        let observers = self.by_district.entry(district).or_default();
        if observers.len() == observers.capacity() {
            observers.retain(is_current);
            observers.reserve(observers.len() / 4);
        }
        observers.push(Observer { ship, leg, start: now as u32, length: length as u32 });
    }

    /// The observers of a district, and how much of each one's leg is over.
    pub(super) fn at(
        &self,
        district: District,
        now: Time,
    ) -> impl Iterator<Item = (&Observer, i32)> {
        let observers = self.by_district.get(&district).map_or(&[][..], Vec::as_slice);
        observers.iter().filter_map(move |observer| Some((observer, observer.age(now)?)))
    }
}
