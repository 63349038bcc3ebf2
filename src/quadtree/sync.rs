//! Views of a table's memory that several threads can hold at once. All the `unsafe` code that
//! sharing a store takes is here.
//!
//! A view that shares its memory makes only atomic accesses, each place always at one width. A view
//! that is alone makes plain ones, which are faster, and no two threads can use it at once. So
//! nothing that a caller does is a data race. That what it reads is also *complete* is for the
//! index and the leases to ensure.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
pub(super) use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::{Pod, Zeroable};

use super::entry::TableEntry;
use super::node::Branch;
use crate::platform::{prefetch, prefetch_at};

/// A bucket at rest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Slots(pub(super) [u32; 16]);

/// One thread's view of the buckets. Their slots go in pairs, which halves the loads that it takes
/// to read one.
pub(super) struct Buckets<'a> {
    pairs: &'a [[AtomicU64; 8]],
    is_alone: bool,
    not_sync: PhantomData<Cell<()>>,
}

impl<'a> Buckets<'a> {
    #[inline(always)]
    pub(super) fn split(slots: &'a mut [Slots], views: usize) -> impl Iterator<Item = Self> {
        // SAFETY: the sizes are equal, the alignment is less, and the borrow is exclusive.
        let pairs = unsafe { std::slice::from_raw_parts(slots.as_mut_ptr().cast(), slots.len()) };
        (0..views).map(move |_| Self { pairs, is_alone: views == 1, not_sync: PhantomData })
    }

    /// The same view, which a loop can keep in registers across atomic loads.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Buckets<'_> {
        Buckets { ..*self }
    }

    #[inline(always)]
    pub(super) fn is_alone(&self) -> bool {
        self.is_alone
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, bucket: usize) {
        prefetch(self.pairs, bucket);
    }

    /// All the slots of a bucket, with no ordering.
    #[inline(always)]
    pub(super) fn slots(&self, bucket: usize) -> [u32; 16] {
        let pairs = &self.pairs[bucket];
        if self.is_alone {
            // SAFETY: this is the only view, and it is not `Sync`, so nothing writes meanwhile.
            return unsafe { std::ptr::from_ref(pairs).cast::<[u32; 16]>().read() };
        }
        let [a, b, c, d, e, f, g, h] = pairs;
        let load = |pair: &AtomicU64| pair.load(Relaxed);
        bytemuck::cast([load(a), load(b), load(c), load(d), load(e), load(f), load(g), load(h)])
    }

    #[inline(always)]
    pub(super) fn load(&self, bucket: usize, pair: usize, order: Ordering) -> u64 {
        self.pairs[bucket][pair].load(order)
    }

    /// Changes a pair of slots, unless another thread has since it held `old`.
    #[inline(always)]
    pub(super) fn replace(
        &self,
        bucket: usize,
        pair: usize,
        [old, new]: [u64; 2],
        order: Ordering,
    ) -> bool {
        let pair = &self.pairs[bucket][pair];
        if self.is_alone {
            pair.store(new, Relaxed);
            return true;
        }
        pair.compare_exchange(old, new, order, Relaxed).is_ok()
    }
}

/// One thread's view of the entries.
pub(super) struct EntryView<'a, E> {
    first: *mut E,
    capacity: usize,
    is_alone: bool,
    entries: PhantomData<&'a mut [E]>,
}

// SAFETY: views that share their entries make only atomic accesses, and none is `Sync`.
unsafe impl<E: TableEntry> Send for EntryView<'_, E> {}

impl<'a, E: TableEntry> EntryView<'a, E> {
    #[inline(always)]
    pub(super) fn split(entries: &'a mut [E], views: usize) -> impl Iterator<Item = Self> {
        let (first, capacity) = (entries.as_mut_ptr(), entries.len());
        let is_alone = views == 1;
        (0..views).map(move |_| Self { first, capacity, is_alone, entries: PhantomData })
    }

    #[inline(always)]
    pub(super) fn is_alone(&self) -> bool {
        self.is_alone
    }

    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub(super) fn keys(&self) -> Keys<'_, E> {
        let Self { first, capacity, is_alone, .. } = *self;
        Keys { first, capacity, is_alone, view: PhantomData }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, number: usize, entry: E) {
        if self.is_alone {
            // SAFETY: it is in bounds, and this is the only view, with nothing borrowed from it.
            return unsafe { self.keys().entry(number).write(entry) };
        }
        let bytes = bytemuck::bytes_of(&entry);
        match self.keys().words(number) {
            Words::Short(words) => (words.iter().zip(bytes.as_chunks().0))
                .for_each(|(word, &bytes)| word.store(u32::from_ne_bytes(bytes), Relaxed)),
            Words::Long(words) => (words.iter().zip(bytes.as_chunks().0))
                .for_each(|(word, &bytes)| word.store(u64::from_ne_bytes(bytes), Relaxed)),
        }
    }
}

/// A view for reading. It is a copy, so that a loop can keep it in registers across atomic loads.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a, E> {
    first: *mut E,
    capacity: usize,
    is_alone: bool,
    view: PhantomData<&'a E>,
}

/// An entry in the widest words that its alignment allows.
enum Words<'a> {
    Short(&'a [AtomicU32]),
    Long(&'a [AtomicU64]),
}

impl<'a, E: TableEntry> Keys<'a, E> {
    #[inline(always)]
    fn entry(self, number: usize) -> *mut E {
        assert!(number < self.capacity);
        self.first.wrapping_add(number)
    }

    #[inline(always)]
    fn words(self, number: usize) -> Words<'a> {
        const { assert!(align_of::<E>() >= align_of::<AtomicU32>()) };
        let (entry, bytes) = (self.entry(number), size_of::<E>());
        // SAFETY: it is in bounds and aligned, and an entry is plain data with no padding.
        unsafe {
            if align_of::<E>() >= align_of::<AtomicU64>() {
                Words::Long(std::slice::from_raw_parts(entry.cast(), bytes / 8))
            } else {
                Words::Short(std::slice::from_raw_parts(entry.cast(), bytes / 4))
            }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(self, number: usize) {
        prefetch_at(self.first.wrapping_add(number));
    }

    #[inline(always)]
    pub(super) fn get(self, number: usize) -> E::Key {
        const { assert!(size_of::<E::Key>() <= size_of::<E>()) };
        if self.is_alone {
            // SAFETY: it lies within an entry, any bytes are a key, and the only view is borrowed.
            return unsafe { self.entry(number).cast::<E::Key>().read_unaligned() };
        }
        let mut key = E::Key::zeroed();
        let bytes = bytemuck::bytes_of_mut(&mut key);
        match self.words(number) {
            Words::Short(words) => (words.iter().zip(bytes.as_chunks_mut().0))
                .for_each(|(word, bytes)| *bytes = word.load(Relaxed).to_ne_bytes()),
            Words::Long(words) => (words.iter().zip(bytes.as_chunks_mut().0))
                .for_each(|(word, bytes)| *bytes = word.load(Relaxed).to_ne_bytes()),
        }
        key
    }
}

impl<'a> Keys<'a, Branch> {
    #[inline(always)]
    pub(super) fn memo(self, number: usize) -> &'a AtomicU32 {
        // SAFETY: it is in bounds, is one of a branch's short words, and is no part of its key.
        unsafe { AtomicU32::from_ptr((&raw mut (*self.entry(number)).memo).cast()) }
    }
}
