//! Views of a table's memory that several threads can hold at once. All the `unsafe` code that
//! sharing a store takes is here.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::entry::TableEntry;
use super::node::Branch;
use crate::memory::prefetch_at;

/// How many entries a thread takes for itself at a time. It so touches the shared count once in
/// some 50 µs.
pub(super) const LEASE: usize = 512;

/// Slots go in pairs, which halves the loads that it takes to read a bucket.
pub(super) type Bucket = [AtomicU64; 8];

/// A bucket at rest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Slots(pub(super) [u32; 16]);

/// The way to read a whole bucket.
#[derive(Clone, Copy)]
pub(super) struct BucketReader {
    is_alone: bool,
}

impl BucketReader {
    #[inline(always)]
    pub(super) fn is_alone(self) -> bool {
        self.is_alone
    }

    #[inline(always)]
    pub(super) fn of(self, bucket: &Bucket) -> [u32; 16] {
        if self.is_alone {
            // SAFETY: `Shelf::split` made this view as the only one, so nothing writes meanwhile.
            return unsafe { std::ptr::from_ref(bucket).cast::<[u32; 16]>().read() };
        }
        let [a, b, c, d, e, f, g, h] = bucket;
        let load = |word: &AtomicU64| word.load(Relaxed);
        bytemuck::cast([load(a), load(b), load(c), load(d), load(e), load(f), load(g), load(h)])
    }
}

/// One thread's view of the entries.
///
/// The key of an entry is written only while it is in a thread's lease, and never after its number
/// has been given out. A thread learns a number only through an acquire that follows that write,
/// from a slot or a memo, or from before the views were made. So no key is read while it is written.
pub(super) struct Shelf<'a, E: TableEntry> {
    first: *mut E,
    capacity: usize,
    /// How many entries are in use or in a lease.
    len: &'a AtomicUsize,
    lease: Range<usize>,
    is_alone: bool,
    entries: PhantomData<&'a mut [E]>,
}

// SAFETY: the views of one table race on nothing but atomics, as said above.
unsafe impl<E: TableEntry> Send for Shelf<'_, E> {}

impl<'a, E: TableEntry> Shelf<'a, E> {
    /// So many views of a table, each with its buckets.
    #[inline(always)]
    pub(super) fn split(
        entries: &'a mut [E],
        len: &'a mut AtomicUsize,
        buckets: &'a mut [Slots],
        views: usize,
    ) -> impl Iterator<Item = (Self, &'a [Bucket], BucketReader)> {
        let (first, capacity, is_alone) = (entries.as_mut_ptr(), entries.len(), views == 1);
        let lease = if is_alone { *len.get_mut()..capacity } else { 0..0 };
        // SAFETY: the sizes are equal, the alignment is less, and the borrow is exclusive.
        let buckets =
            unsafe { std::slice::from_raw_parts(buckets.as_mut_ptr().cast(), buckets.len()) };
        let len = &*len;
        (0..views).map(move |_| {
            let shelf =
                Self { first, capacity, len, lease: lease.clone(), is_alone, entries: PhantomData };
            (shelf, buckets, BucketReader { is_alone })
        })
    }

    /// How many entries are in use, or soon will be.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        if self.is_alone { self.lease.start } else { self.len.load(Relaxed) }
    }

    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub(super) fn keys(&self) -> Keys<'_, E> {
        Keys { first: self.first, capacity: self.capacity, shelf: PhantomData }
    }

    /// Writes the next entry of this thread's own. There must be room.
    #[inline(always)]
    pub(super) fn draft(&mut self, entry: E) -> usize {
        if self.lease.is_empty() {
            assert!(!self.is_alone);
            let start = self.len.fetch_add(LEASE, Relaxed);
            self.lease = start..start + LEASE;
        }
        // SAFETY: it is in bounds, leases do not overlap, and its number has not been given out.
        unsafe { self.keys().entry(self.lease.start).write(entry) };
        self.lease.start
    }

    #[inline(always)]
    pub(super) fn commit(&mut self) {
        self.lease.start += 1;
    }
}

/// The entries whose numbers have been given out. It is a copy, so that a loop can keep it in
/// registers across atomic loads.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a, E> {
    first: *mut E,
    capacity: usize,
    shelf: PhantomData<&'a E>,
}

impl<'a, E: TableEntry> Keys<'a, E> {
    #[inline(always)]
    fn entry(self, number: usize) -> *mut E {
        assert!(number < self.capacity);
        self.first.wrapping_add(number)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, number: usize) {
        prefetch_at(self.first.wrapping_add(number));
    }

    #[inline(always)]
    pub(super) fn get(self, number: usize) -> &'a E::Key {
        // SAFETY: it is in bounds, an entry starts with its key, and that is never written again.
        unsafe { &*self.entry(number).cast() }
    }
}

impl<'a> Keys<'a, Branch> {
    #[inline(always)]
    pub(super) fn memo(self, number: usize) -> &'a AtomicU32 {
        // SAFETY: it is in bounds and aligned, and once the entry's number has been given out this
        // is the only way to its memo.
        unsafe { AtomicU32::from_ptr((&raw mut (*self.entry(number)).memo).cast()) }
    }
}

impl<E: TableEntry> Drop for Shelf<'_, E> {
    /// Gives the rest of the lease back, or if others have leased beyond it, leaves it blank.
    #[inline(always)]
    fn drop(&mut self) {
        let Range { start, end } = self.lease;
        if self.is_alone {
            self.len.store(start, Relaxed);
        } else if start < end && self.len.compare_exchange(end, start, Relaxed, Relaxed).is_err() {
            for _ in start..end {
                self.draft(E::zeroed());
                self.commit();
            }
        }
    }
}
