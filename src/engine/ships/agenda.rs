//! What is due when.

use std::collections::BTreeMap;

use super::roster::Roster;
use super::ship::ShipId;
use crate::flight::{FOREVER, Time};

/// Most entries are due soon, so each generation of the near future has a list.
const SOON: usize = 512;

/// The later ones wait unsorted in batches of so many generations, or in long ones if they are at
/// least two of those away.
const BATCH: Time = 1 << 8;
const LONG_BATCH: Time = 1 << 16;

/// Entries are never withdrawn, so whoever takes one must check that it still holds. Time must
/// not pass an entry.
#[derive(Clone)]
pub(crate) struct Agenda<E> {
    /// The lists for the times to come, by their remainders.
    soon: Vec<Vec<E>>,
    /// Their lengths and capacities, added up.
    soon_len: usize,
    soon_capacity: usize,
    /// A bit for each list that has an entry.
    occupied: [u64; SOON / 64],
    /// The batches by their first generations, with how long after that each ship is due.
    later: BTreeMap<Time, Vec<(ShipId, u16)>>,
    later_len: usize,
    first_batch: Time,
}

impl<E> Default for Agenda<E> {
    fn default() -> Self {
        let (soon, occupied, later) = Default::default();
        Self {
            soon,
            soon_len: 0,
            soon_capacity: 0,
            occupied,
            later,
            later_len: 0,
            first_batch: FOREVER,
        }
    }
}

impl<E: From<ShipId>> Agenda<E> {
    #[inline]
    pub(crate) fn add(&mut self, ship: ShipId, due: Time, now: Time) {
        if due - now < SOON as Time {
            self.add_soon(ship.into(), (due - now).max(0) as u16, now);
        } else if due < FOREVER {
            let batch = due & -if due - now < 2 * LONG_BATCH { BATCH } else { LONG_BATCH };
            self.later.entry(batch).or_default().push((ship, (due - batch) as u16));
            (self.later_len, self.first_batch) = (self.later_len + 1, self.first_batch.min(batch));
        }
    }

    /// Has a ship look at the cells that are not ships no later than `time`.
    pub(crate) fn hasten<W: Copy>(&mut self, roster: &mut Roster<W>, id: ShipId, time: Time) {
        if roster.ships[id.0 as usize].as_mut().is_some_and(|ship| ship.hasten(time)) {
            self.add(id, time, roster.time);
        }
    }

    /// Adds an entry that is due in less than [`SOON`] generations.
    #[inline]
    pub(crate) fn add_soon(&mut self, entry: E, wait: u16, now: Time) {
        if self.soon.is_empty() {
            self.soon.resize_with(SOON, Vec::new);
        }
        let list = (now as usize).wrapping_add(wait.into()) % SOON;
        let capacity = self.soon[list].capacity();
        self.soon[list].push(entry);
        self.soon_capacity += self.soon[list].capacity() - capacity;
        self.occupied[list / 64] |= 1 << (list % 64);
        self.soon_len += 1;
    }

    pub(crate) fn len(&self) -> usize {
        self.soon_len + self.later_len
    }

    pub(crate) fn memory_used(&self) -> u64 {
        const BYTES_PER_BATCH: usize = 128;
        let soon = self.soon_capacity * size_of::<E>();
        let later = 2 * self.later_len * size_of::<(ShipId, u16)>();
        (soon + later + self.later.len() * BYTES_PER_BATCH) as u64
    }

    /// Drops the entries for later that no longer hold, when they have become most of the agenda.
    #[inline]
    pub(crate) fn tidy<W: Copy>(&mut self, roster: &Roster<W>) {
        if self.later_len > 2 * roster.len() + 256 {
            (self.later, self.later_len, self.first_batch) = (BTreeMap::new(), 0, FOREVER);
            roster.iter().for_each(|(id, ship)| self.add(id, ship.due(), roster.time));
        }
    }

    /// The time of the first entry, or of its batch.
    #[inline]
    pub(crate) fn next(&self, now: Time) -> Time {
        self.wait(now, SOON).map_or(FOREVER, |wait| now + wait as Time).min(self.first_batch)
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

    /// Takes an entry that is due in less than a few generations.
    #[inline]
    pub(crate) fn take(&mut self, now: Time, generations: usize) -> Option<E> {
        while self.first_batch < now + generations as Time {
            self.sort_first_batch(now);
        }
        let list = (now as usize).wrapping_add(self.wait(now, generations)?) % SOON;
        self.soon_len -= 1;
        self.occupied[list / 64] ^= u64::from(self.soon[list].len() == 1) << (list % 64);
        self.soon[list].pop()
    }

    fn sort_first_batch(&mut self, now: Time) {
        let (batch, ships) = self.later.pop_first().expect("there is a first");
        self.later_len -= ships.len();
        self.first_batch = self.later.first_key_value().map_or(FOREVER, |(&next, _)| next);
        ships.into_iter().for_each(|(ship, wait)| self.add(ship, batch + Time::from(wait), now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entry_is_taken_when_it_is_due_however_far_ahead_that_was() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut agenda, mut dues, mut now) = (Agenda::<ShipId>::default(), Vec::new(), 0);
        let mut taken = 0;
        while dues.len() < 4_000 || agenda.len() > 0 {
            for _ in (dues.len()..4_000).take(rng.usize(..2)) {
                let longest = 1 << rng.u8(..22);
                dues.push(now + rng.i128(0..=longest));
                agenda.add(ShipId(dues.len() as u32 - 1), dues[dues.len() - 1], now);
            }
            match agenda.take(now, 1) {
                Some(ShipId(id)) => {
                    assert_eq!(dues[id as usize], now);
                    taken += 1;
                }
                None if agenda.len() > 0 => now = agenda.next(now),
                None => {}
            }
        }
        assert_eq!(taken, 4_000);
    }
}
