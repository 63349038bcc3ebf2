//! The close ships, by district, so that a change there finds those that it concerns.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::ship::ShipId;
use crate::engine::tiles::district::District;
use crate::flight::{Leg, Time};

/// A ship's wish to hear of changes. It may outlast the ship, whose number then goes to another,
/// and its clock wraps round. Either way some ship only looks at the tiles sooner than it need.
#[derive(Clone, Copy)]
pub(super) struct Lookout {
    pub(super) ship: ShipId,
    /// The ship's way, from the district's corner.
    pub(super) leg: Leg,
    start: u32,
    length: u32,
}

impl Lookout {
    pub(super) fn new(ship: ShipId, leg: Leg, start: Time, length: i32) -> Self {
        Self { ship, leg, start: start as u32, length: length as u32 }
    }

    /// How much of the leg is over, unless all of it is.
    fn age(&self, now: Time) -> Option<i32> {
        let age = (now as u32).wrapping_sub(self.start);
        (age < self.length).then_some(age as i32)
    }
}

#[derive(Clone, Default)]
pub(super) struct Lookouts {
    posts: HashMap<District, Vec<Lookout>, FxBuildHasher>,
    /// The number of districts at which those with no lookout left are next dropped.
    next_pruning: usize,
}

impl Lookouts {
    pub(super) fn is_empty(&self) -> bool {
        self.posts.is_empty()
    }

    pub(super) fn post(&mut self, district: District, lookout: Lookout, now: Time) {
        let is_current = |lookout: &Lookout| lookout.age(now).is_some();
        if self.posts.len() >= self.next_pruning {
            self.posts.retain(|_, lookouts| lookouts.iter().any(is_current));
            self.next_pruning = 2 * self.posts.len() + 4096;
        }
        let lookouts = self.posts.entry(district).or_default();
        if lookouts.len() == lookouts.capacity() {
            lookouts.retain(is_current);
            lookouts.reserve(lookouts.len() / 4);
        }
        lookouts.push(lookout);
    }

    /// The lookouts of a district, and how much of each one's leg is over.
    pub(super) fn at(
        &self,
        district: District,
        now: Time,
    ) -> impl Iterator<Item = (&Lookout, i32)> {
        let lookouts = self.posts.get(&district).map_or(&[][..], Vec::as_slice);
        lookouts.iter().filter_map(move |lookout| Some((lookout, lookout.age(now)?)))
    }
}
