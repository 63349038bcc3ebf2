//! When each ship is next due to be looked at.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ship::ShipId;
use crate::flight::{FOREVER, Time};

/// Ships among tiles are due often, so each generation of the near future has a list.
const SOON: usize = 512;

/// Entries are never withdrawn, so whoever takes one must check that it still holds. Time must
/// not pass an entry.
#[derive(Clone, Default)]
pub(super) struct Agenda {
    /// The lists for the times to come, by their remainders, and how many entries they have.
    soon: Vec<Vec<ShipId>>,
    soon_len: usize,
    later: BinaryHeap<Reverse<(Time, ShipId)>>,
}

impl Agenda {
    pub(super) fn add(&mut self, ship: ShipId, due: Time, now: Time) {
        if due - now < SOON as Time {
            if self.soon.is_empty() {
                self.soon.resize_with(SOON, Vec::new);
            }
            self.soon[due.max(now) as usize % SOON].push(ship);
            self.soon_len += 1;
        } else if due < FOREVER {
            self.later.push(Reverse((due, ship)));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.soon_len + self.later.len()
    }

    /// The time of the first entry.
    pub(super) fn next(&self, now: Time) -> Time {
        let later = self.later.peek().map_or(FOREVER, |Reverse((due, _))| *due);
        self.wait(now, SOON).map_or(later, |wait| later.min(now + wait as Time))
    }

    /// How long it is until the first list with an entry, if less than `longest`.
    #[inline]
    fn wait(&self, now: Time, longest: usize) -> Option<usize> {
        let is_due =
            |wait: &usize| !self.soon[(now as usize).wrapping_add(*wait) % SOON].is_empty();
        if self.soon_len == 0 { None } else { (0..longest).find(is_due) }
    }

    /// Takes an entry that is due in less than so many generations.
    #[inline]
    pub(super) fn take(&mut self, now: Time, generations: usize) -> Option<ShipId> {
        if let Some(wait) = self.wait(now, generations) {
            self.soon_len -= 1;
            return self.soon[(now as usize).wrapping_add(wait) % SOON].pop();
        }
        self.later.peek().filter(|Reverse((due, _))| *due < now + generations as Time)?;
        self.later.pop().map(|Reverse((_, ship))| ship)
    }
}
