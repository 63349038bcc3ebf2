//! Handing the unused entries of a table out to its threads.
//!
//! A thread takes a run of entries, its *lease*, by adding to the table's length. It writes a
//! *draft* in the first of them, and commits that only if no other thread has added the same key
//! meanwhile. So the part of a lease that is given back may have been written to. Giving it back is
//! therefore a release, and taking a lease an acquire, or the old draft could land on the new one.
//!
//! `tests/model.rs` includes this file as source, so it needs nothing of the crate but `sync`.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::AtomicUsize;

/// The entries that only one thread may write. It takes `SIZE` of them at a time.
pub(super) struct Lease<'a, const SIZE: usize> {
    /// How many entries are in use or in a lease.
    len: &'a AtomicUsize,
    own: Range<usize>,
    is_alone: bool,
}

impl<'a, const SIZE: usize> Lease<'a, SIZE> {
    /// A thread that is alone has all the rest of the table from the start.
    #[inline(always)]
    pub(super) fn new(len: &'a AtomicUsize, is_alone: bool) -> Self {
        Self { len, own: if is_alone { len.load(Relaxed)..usize::MAX } else { 0..0 }, is_alone }
    }

    /// How many entries are in use, or soon will be.
    #[inline(always)]
    pub(super) fn taken(&self) -> usize {
        if self.is_alone { self.own.start } else { self.len.load(Relaxed) }
    }

    /// The entry for the next draft.
    #[inline(always)]
    pub(super) fn next(&mut self) -> usize {
        if self.own.is_empty() {
            let start = self.len.fetch_add(SIZE, Acquire);
            self.own = start..start + SIZE;
        }
        self.own.start
    }

    #[inline(always)]
    pub(super) fn commit(&mut self) {
        self.own.start += 1;
    }

    /// Ends the lease. If others have leased beyond it, its unused entries stay in the table, and
    /// are returned to be left blank.
    #[inline(always)]
    pub(super) fn give_back(&mut self) -> Range<usize> {
        let Range { start, end } = std::mem::take(&mut self.own);
        if self.is_alone {
            self.len.store(start, Relaxed);
        } else if start < end && self.len.compare_exchange(end, start, Release, Relaxed).is_err() {
            return start..end;
        }
        0..0
    }
}
