//! What is due when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::catalogue::Catalogue;
use super::roster::Roster;
use super::ship::{Ship, ShipId};
use crate::flight::{Course, FOREVER, Onward, Time};

/// Most entries are due soon, so each generation of the near future has a list.
const SOON: usize = 512;

/// Entries are never withdrawn, so whoever takes one must check that it still holds. Time must
/// not pass an entry.
#[derive(Clone)]
pub(crate) struct Agenda<E> {
    /// The lists for the times to come, by their remainders, and how many entries they have.
    soon: Vec<Vec<E>>,
    soon_len: usize,
    /// A bit for each list that has an entry.
    occupied: [u64; SOON / 64],
    /// The ships that are due later, each as its time and then 32 bits of its number.
    later: BinaryHeap<Reverse<Time>>,
}

impl<E> Default for Agenda<E> {
    fn default() -> Self {
        Self { soon: Vec::new(), soon_len: 0, occupied: [0; _], later: BinaryHeap::new() }
    }
}

impl<E: From<ShipId>> Agenda<E> {
    #[inline]
    pub(crate) fn add(&mut self, ship: ShipId, due: Time, now: Time) {
        if due - now < SOON as Time {
            self.add_soon(ship.into(), (due - now).max(0) as u16, now);
        } else if due < FOREVER {
            self.later.push(Reverse(due << 32 | Time::from(ship.0)));
        }
    }

    /// Brings forward the inspection of each ship that will come to a place, to the time that
    /// `landing` gives for its arrival. It returns how many there are.
    pub(crate) fn recall<W: Copy>(
        &mut self,
        roster: &mut Roster<W>,
        place: Course,
        landing: impl Fn(&Catalogue, &Ship<W>, Time) -> Option<Time>,
    ) -> u64 {
        let (Roster { traffic, ships, catalogue, time: now, .. }, mut count) = (roster, 0);
        traffic.meetings(place, *now..=FOREVER, |id, arrival| {
            let ship = ships[id.0 as usize].as_mut().expect("it is on a lane");
            if let Some(time) = landing(catalogue, ship, arrival).map(|time| time.max(*now)) {
                if time < ship.due() {
                    self.add(id, time, *now);
                }
                ship.inspection = ship.inspection.min(time);
            }
            count += 1;
            Onward::AlongLane
        });
        count
    }

    /// Adds an entry that is due in less than [`SOON`] generations.
    #[inline]
    pub(crate) fn add_soon(&mut self, entry: E, wait: u16, now: Time) {
        if self.soon.is_empty() {
            self.soon.resize_with(SOON, Vec::new);
        }
        let list = (now as usize).wrapping_add(wait.into()) % SOON;
        self.soon[list].push(entry);
        self.occupied[list / 64] |= 1 << (list % 64);
        self.soon_len += 1;
    }

    pub(crate) fn len(&self) -> usize {
        self.soon_len + self.later.len()
    }

    pub(crate) fn memory_used(&self) -> u64 {
        (2 * self.soon_len * size_of::<E>() + self.later.capacity() * size_of::<Time>()) as u64
    }

    /// Drops the entries for later that no longer hold, when they have become most of the agenda.
    #[inline]
    pub(crate) fn tidy<W: Copy>(&mut self, roster: &Roster<W>) {
        if self.later.len() > 2 * roster.len() + 256 {
            self.later.clear();
            roster.iter().for_each(|(id, ship)| self.add(id, ship.due(), roster.time));
        }
    }

    /// The time of the first entry.
    #[inline]
    pub(crate) fn next(&self, now: Time) -> Time {
        let later = self.later.peek().map_or(FOREVER, |Reverse(entry)| entry >> 32);
        self.wait(now, SOON).map_or(later, |wait| later.min(now + wait as Time))
    }

    /// How long it is until the first list with an entry, if less than `longest`.
    #[inline]
    fn wait(&self, now: Time, longest: usize) -> Option<usize> {
        let mut wait = 0;
        while wait < longest && self.soon_len > 0 {
            let list = (now as usize).wrapping_add(wait) % SOON;
            match self.occupied[list / 64] >> (list % 64) {
                0 => wait += 64 - list % 64,
                lists => {
                    return Some(wait + lists.trailing_zeros() as usize).filter(|&it| it < longest);
                }
            }
        }
        None
    }

    /// Takes an entry that is due in less than so many generations.
    #[inline]
    pub(crate) fn take(&mut self, now: Time, generations: usize) -> Option<E> {
        if let Some(wait) = self.wait(now, generations) {
            let list = (now as usize).wrapping_add(wait) % SOON;
            self.soon_len -= 1;
            self.occupied[list / 64] ^= u64::from(self.soon[list].len() == 1) << (list % 64);
            return self.soon[list].pop();
        }
        self.later.peek().filter(|Reverse(entry)| entry >> 32 < now + generations as Time)?;
        self.later.pop().map(|Reverse(entry)| ShipId(entry as u32).into())
    }
}
