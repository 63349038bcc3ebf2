//! What is due when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::flight::{FOREVER, Time};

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
    later: BinaryHeap<Reverse<(Time, E)>>,
}

impl<E: Ord> Default for Agenda<E> {
    fn default() -> Self {
        Self { soon: Vec::new(), soon_len: 0, occupied: [0; _], later: BinaryHeap::new() }
    }
}

impl<E: Ord> Agenda<E> {
    #[inline]
    pub(crate) fn add(&mut self, entry: E, due: Time, now: Time) {
        if due - now < SOON as Time {
            if self.soon.is_empty() {
                self.soon.resize_with(SOON, Vec::new);
            }
            let list = due.max(now) as usize % SOON;
            self.soon[list].push(entry);
            self.occupied[list / 64] |= 1 << (list % 64);
            self.soon_len += 1;
        } else if due < FOREVER {
            self.later.push(Reverse((due, entry)));
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.soon_len + self.later.len()
    }

    /// The time of the first entry.
    #[inline]
    pub(crate) fn next(&self, now: Time) -> Time {
        let later = self.later.peek().map_or(FOREVER, |Reverse((due, _))| *due);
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
        self.later.peek().filter(|Reverse((due, _))| *due < now + generations as Time)?;
        self.later.pop().map(|Reverse((_, entry))| entry)
    }
}
