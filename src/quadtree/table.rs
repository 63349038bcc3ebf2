//! A table that stores each distinct key once, and numbers the entries.
//!
//! Entries lie in one array, with an [`Index`] beside it. Entry 0 is the all-zero key. Any other
//! entry with that key is a blank that a thread left unused, and is in no index.
//!
//! A look-up costs two cache misses, so [`TableView::intern_all`] takes many keys and overlaps them.

use std::hint::select_unpredictable;
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};

use super::entry::{TableEntry, same};
use super::index::{Entries, Index, home};
use super::lease::Lease;
use super::node::Node;
use super::sync::{Buckets, EntryView, Keys, Slots};
use crate::platform::{Buffer, Threads, dispatch, prefetch};

/// A bucket then overflows about one time in seven, and only just before the table grows.
const ENTRIES_PER_BUCKET: usize = 12;

/// How many look-ups are in flight at once.
const WAVE: usize = 64;

/// How many entries a thread takes for itself at a time. It so touches the shared count once in
/// some 50 µs.
const LEASE: usize = 512;

/// With fewer entries than this to index, a thread takes longer to wake than it saves.
const ENTRIES_PER_THREAD: usize = 1 << 14;

pub(super) struct NodeTable<E> {
    entries: Buffer<E>,
    len: AtomicUsize,
    buckets: Buffer<Slots>,
}

impl<E: TableEntry> NodeTable<E> {
    /// What each unit of capacity costs, rounded up.
    pub(super) const BYTES_PER_ENTRY: usize =
        size_of::<E>() + size_of::<Slots>().div_ceil(ENTRIES_PER_BUCKET);

    pub(super) fn new() -> Self {
        Self::holding(vec![E::zeroed()])
    }

    /// A full table, which needs no index until it is resized.
    pub(super) fn holding(entries: Vec<E>) -> Self {
        Self { len: entries.len().into(), entries: Buffer::Heap(entries), buckets: Buffer::new() }
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries[..self.len()]
    }

    #[inline(always)]
    pub(super) fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries[..*self.len.get_mut()]
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// How many more keys can be looked up, all of them perhaps new.
    pub(super) fn room(&self) -> usize {
        if self.buckets.is_empty() { 0 } else { self.capacity() - self.len() }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.entries.bytes() + self.buckets.bytes()
    }

    /// Keeps only the first entries, which may have been moved. There is no room until a resize.
    pub(super) fn truncate(&mut self, len: usize) {
        (self.len, self.buckets) = (len.into(), Buffer::new());
    }

    /// Changes the capacity and builds the index anew. On failure there is no room.
    ///
    /// Each thread reads all the entries, and fills its own part of the index. Hashing them takes
    /// little time beside that.
    pub(super) fn resize(
        &mut self,
        simd: Level,
        threads: &Threads,
        capacity: usize,
    ) -> io::Result<()> {
        self.buckets = Buffer::new();
        self.entries.resize(capacity)?;
        self.buckets = Buffer::zeroed(capacity.div_ceil(ENTRIES_PER_BUCKET))?;
        let (entries, tag_bits) = (&self.entries[..*self.len.get_mut()], tag_bits(capacity));
        let all = self.buckets.len();
        let part = all.div_ceil(threads.for_work(entries.len(), ENTRIES_PER_THREAD)).max(1);
        let mut spills = vec![Vec::new(); all.div_ceil(part)];
        let parts = (0..).step_by(part).zip(self.buckets.chunks_mut(part)).zip(&mut spills);
        threads.share(parts, |((first, buckets), spill)| {
            dispatch!(simd, simd => index_part(simd, entries, tag_bits, (first, all), buckets, spill));
        });
        for (end, spill) in (1..).map(|index| (index * part).min(all)).zip(spills) {
            let mut later = (end..end + all).map(|bucket| bucket % all).peekable();
            for slot in spill {
                dispatch!(simd, simd => {
                    while later.next_if(|&at| !try_insert(simd, &mut self.buckets[at], slot)).is_some() {}
                });
            }
        }
        Ok(())
    }

    /// A view for each of so many threads.
    #[inline(always)]
    pub(super) fn views(&mut self, threads: usize) -> impl Iterator<Item = TableView<'_, E>> {
        let tag_bits = tag_bits(self.capacity());
        let (len, buckets) = (&self.len, Buckets::split(&mut self.buckets, threads));
        buckets.zip(EntryView::split(&mut self.entries, threads)).map(move |(buckets, entries)| {
            TableView {
                index: Index { buckets, tag_bits },
                leased: Leased { entries, lease: Lease::new(len, threads == 1) },
            }
        })
    }

    /// Finds or adds one key. There must be room for it.
    #[inline(always)]
    pub(super) fn intern<S: Simd>(&mut self, simd: S, key: &E::Key) -> Node {
        self.views(1).next().expect("one was asked for").intern(simd, key)
    }
}

fn tag_bits(capacity: usize) -> u32 {
    !(capacity.next_power_of_two() - 1) as u32
}

/// Fills the first free slot of a bucket, if it has one.
#[inline(always)]
fn try_insert<S: Simd>(simd: S, Slots(slots): &mut Slots, value: u32) -> bool {
    let free = u32x16::load_array_ref(simd, slots).simd_eq(0).to_bitmask();
    slots.get_mut(free.trailing_zeros() as usize).map(|slot| *slot = value).is_some()
}

/// Indexes the entries whose homes are in some buckets, which start at the `first` of them `all`.
/// What runs over their end goes to `spill`.
#[inline(always)]
fn index_part<S: Simd, E: TableEntry>(
    simd: S,
    entries: &[E],
    tag_bits: u32,
    (first, all): (usize, usize),
    buckets: &mut [Slots],
    spill: &mut Vec<u32>,
) {
    const CHUNK: usize = 2 * WAVE;
    let mut own = [(0, 0); CHUNK];
    for (start, chunk) in (0..).step_by(CHUNK).zip(entries.chunks(CHUNK)) {
        let mut count = 0;
        for (number, entry) in (start..).zip(chunk) {
            let hash = E::hash(entry.key());
            let bucket = home(hash, all).wrapping_sub(first);
            let is_own = (bucket < buckets.len()) & !same(entry.key(), &E::Key::zeroed());
            prefetch(buckets, select_unpredictable(is_own, bucket, 0));
            own[count % CHUNK] = (bucket as u32, hash as u32 & tag_bits | number);
            count += usize::from(is_own);
        }
        for &(bucket, slot) in &own[..count] {
            let mut bucket = bucket as usize;
            while bucket < buckets.len() && !try_insert(simd, &mut buckets[bucket], slot) {
                bucket += 1;
            }
            if bucket == buckets.len() {
                spill.push(slot);
            }
        }
    }
}

/// The room that lets each of so many threads add so many keys.
pub(super) fn room_for(keys: usize, threads: usize) -> usize {
    if threads == 1 { keys } else { threads * (keys + LEASE) }
}

/// The state of the look-ups in flight. It is kept, since most batches are too small to pay for
/// clearing it.
pub(super) struct Wave {
    hashes: [u64; WAVE],
    guesses: [u32; WAVE],
    missed: [u8; WAVE],
}

impl Wave {
    pub(super) const EMPTY: Self = Self { hashes: [0; _], guesses: [0; _], missed: [0; _] };
}

/// One thread's access to a table.
pub(super) struct TableView<'a, E: TableEntry> {
    index: Index<'a>,
    pub(super) leased: Leased<'a, E>,
}

impl<E: TableEntry> TableView<'_, E> {
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        if self.index.buckets.len() == 0 {
            0
        } else {
            self.leased.entries.capacity() - self.leased.len()
        }
    }

    /// Finds or adds every key, and writes its handle. There must be room for all of them.
    #[inline(always)]
    pub(super) fn intern_all<S: Simd>(
        &mut self,
        simd: S,
        wave: &mut Wave,
        keys: &[E::Key],
        handles: &mut [Node],
    ) {
        // The loops are compiled twice, so that neither case pays for the other.
        #[allow(clippy::if_same_then_else)]
        if self.index.buckets.is_alone() && self.leased.entries.is_alone() {
            self.intern_in_waves(simd, wave, keys, handles);
        } else {
            self.intern_in_waves(simd, wave, keys, handles);
        }
    }

    /// Finds or adds one key, in a view that is alone. There must be room for it.
    #[inline(always)]
    pub(super) fn intern<S: Simd>(&mut self, simd: S, key: &E::Key) -> Node {
        // It spares the search all its other tests of that.
        assert!(self.index.buckets.is_alone() && self.leased.entries.is_alone());
        if same(key, &E::Key::zeroed()) {
            return Node::EMPTY;
        }
        E::handle(self.index.find_or_add(simd, &mut self.leased, key, E::hash(key)))
    }

    #[inline(always)]
    fn intern_in_waves<S: Simd>(
        &mut self,
        simd: S,
        Wave { hashes, guesses, missed }: &mut Wave,
        keys: &[E::Key],
        handles: &mut [Node],
    ) {
        let index = Index { buckets: self.index.buckets.reborrow(), ..self.index };
        for (keys, handles) in keys.chunks(WAVE).zip(handles.chunks_mut(WAVE)) {
            let stored = self.leased.keys();
            for (hash, key) in hashes.iter_mut().zip(keys) {
                *hash = E::hash(key);
                index.buckets.prefetch(index.home(*hash));
            }
            for ((guess, &hash), key) in guesses.iter_mut().zip(&*hashes).zip(keys) {
                let bucket = index.home(hash);
                let matches = index.matches(simd, bucket, hash);
                let found = (matches != 0) & !same(key, &E::Key::zeroed());
                *guess = select_unpredictable(found, index.first(bucket, matches), 0);
                stored.prefetch(*guess as usize);
            }
            // Hits and misses come in no order that a processor could predict, so they are
            // sorted without a branch.
            let mut misses = 0;
            for (at, ((key, handle), &guess)) in
                (0..).zip(keys.iter().zip(&mut *handles).zip(&*guesses))
            {
                *handle = E::handle(guess);
                missed[misses % WAVE] = at;
                misses += usize::from(!same(&stored.get(guess as usize), key));
            }
            for at in missed[..misses].iter().map(|&at| usize::from(at)) {
                let number = index.find_or_add(simd, &mut self.leased, &keys[at], hashes[at]);
                handles[at] = E::handle(number);
            }
        }
    }
}

/// One thread's view of the entries, and those that it may write.
pub(super) struct Leased<'a, E: TableEntry> {
    entries: EntryView<'a, E>,
    lease: Lease<'a, LEASE>,
}

impl<E: TableEntry> Leased<'_, E> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.lease.taken()
    }

    #[inline(always)]
    pub(super) fn keys(&self) -> Keys<'_, E> {
        self.entries.keys()
    }
}

impl<E: TableEntry> Entries for Leased<'_, E> {
    type Key = E::Key;

    #[inline(always)]
    fn has(&self, number: u32, key: &E::Key) -> bool {
        same(&self.keys().get(number as usize), key)
    }

    #[inline(always)]
    fn draft(&mut self, key: &E::Key) -> u32 {
        let number = self.lease.next();
        self.entries.write(number, E::new(*key));
        number as u32
    }

    #[inline(always)]
    fn commit(&mut self) {
        self.lease.commit();
    }
}

impl<E: TableEntry> Drop for Leased<'_, E> {
    #[inline(always)]
    fn drop(&mut self) {
        self.lease.give_back().for_each(|number| self.entries.write(number, E::zeroed()));
    }
}
