//! When each ship is next due to be looked at.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ship::ShipId;
use crate::flight::{FOREVER, Time};

/// Ships near tiles are due every few steps, so the near future has a list for each generation.
const SOON: usize = u64::BITS as usize;

/// Entries are never withdrawn, so whoever takes one must check that it still holds. Time must
/// not pass an entry.
#[derive(Clone, Default)]
pub(super) struct Agenda {
    soon: Vec<Vec<ShipId>>,
    /// Which lists of `soon` have entries.
    occupied: u64,
    later: BinaryHeap<Reverse<(Time, ShipId)>>,
}

impl Agenda {
    pub(super) fn add(&mut self, ship: ShipId, due: Time, now: Time) {
        if due - now < SOON as Time {
            let slot = due.max(now) as usize % SOON;
            self.soon.resize_with(SOON, Vec::new);
            self.soon[slot].push(ship);
            self.occupied |= 1 << slot;
        } else if due < FOREVER {
            self.later.push(Reverse((due, ship)));
        }
    }

    /// How many entries are in the far future.
    pub(super) fn backlog(&self) -> usize {
        self.later.len()
    }

    /// The time of the first entry.
    pub(super) fn next(&self, now: Time) -> Time {
        let later = self.later.peek().map_or(FOREVER, |Reverse((due, _))| *due);
        self.first_soon(now).map_or(later, |due| due.min(later))
    }

    fn first_soon(&self, now: Time) -> Option<Time> {
        let wait = self.occupied.rotate_right(now as u32 % SOON as u32).trailing_zeros();
        (self.occupied != 0).then(|| now + Time::from(wait))
    }

    /// Takes an entry that is due before `end`.
    pub(super) fn take(&mut self, now: Time, end: Time) -> Option<ShipId> {
        if let Some(due) = self.first_soon(now).filter(|&due| due < end) {
            let slot = due as usize % SOON;
            self.occupied &= !(u64::from(self.soon[slot].len() == 1) << slot);
            return self.soon[slot].pop();
        }
        self.later.peek().filter(|Reverse((due, _))| *due < end)?;
        self.later.pop().map(|Reverse((_, ship))| ship)
    }
}
