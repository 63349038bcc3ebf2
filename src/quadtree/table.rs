//! A table that stores each distinct key once, and numbers the entries in order of arrival.
//!
//! Entries lie in one array. The index beside it has buckets of sixteen 32-bit slots, one cache
//! line each, which a single vector comparison searches. A slot holds an entry's number in its
//! low bits and part of its hash in the rest; 0 is a free slot. Entry 0 is the all-zero key.
//!
//! A look-up costs two cache misses, so [`Table::intern_all`] takes many keys and overlaps them.

use std::io;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u32x16};

use super::node::{Branch, Leaf, Node, Quad};
use crate::memory::{Buffer, prefetch};

/// A bucket then overflows about one time in seven, and only just before the table grows.
const ENTRIES_PER_BUCKET: usize = 12;

/// How many look-ups are in flight at once.
const WAVE: usize = 64;

pub(super) trait Entry: Pod {
    type Key: Pod;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
    fn handle(index: u32) -> Node;
}

impl Entry for Branch {
    type Key = Quad;

    #[inline(always)]
    fn new(children: Quad) -> Self {
        Self { children, memo: Node::UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn hash(children: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*children);
        mix(north, south)
    }

    #[inline(always)]
    fn handle(index: u32) -> Node {
        Node::branch(index)
    }
}

impl Entry for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(leaf: Self) -> Self {
        leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let &[a, b, c, d] = leaf.words();
        mix(mix(a, b), mix(c, d))
    }

    #[inline(always)]
    fn handle(index: u32) -> Node {
        Node::leaf(index)
    }
}

/// Whether two keys are equal. Unlike `==`, it does not branch on each part.
#[inline(always)]
fn same<K: Pod>(a: &K, b: &K) -> bool {
    let words = |key| bytemuck::bytes_of(key).as_chunks().0.iter().copied().map(u64::from_ne_bytes);
    words(a).zip(words(b)).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
}

/// A folded multiplication. The constants are the fractions of the golden ratio and of √3.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xBB67_AE85_84CA_A73B);
    product as u64 ^ (product >> 64) as u64
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket([u32; 16]);

/// The buckets, borrowed for the length of a hot loop.
struct Index<'a> {
    buckets: &'a mut [Bucket],
    /// The bits of a slot that hold hash rather than number.
    tag_bits: u32,
}

impl Index<'_> {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// One bit for each slot of the bucket whose tag fits the hash.
    #[inline(always)]
    fn matches<S: Simd>(&self, simd: S, bucket: usize, hash: u64) -> u64 {
        let slots = u32x16::load_array_ref(simd, &self.buckets[bucket].0);
        (slots & self.tag_bits).simd_eq(hash as u32 & self.tag_bits).to_bitmask()
    }

    /// The entry in the first slot among `matches`. With none, it is some other entry or 0.
    #[inline(always)]
    fn first(&self, bucket: usize, matches: u64) -> u32 {
        self.buckets[bucket].0[(matches | 1 << 15).trailing_zeros() as usize] & !self.tag_bits
    }

    /// Puts the entry in a free slot of the bucket, if it has one.
    #[inline(always)]
    fn try_insert<S: Simd>(&mut self, simd: S, bucket: usize, hash: u64, entry: u32) -> bool {
        let slots = &mut self.buckets[bucket].0;
        let free = u32x16::load_array_ref(simd, slots).simd_eq(0).to_bitmask();
        let slot = slots.get_mut(free.trailing_zeros() as usize);
        slot.map(|slot| *slot = (hash as u32 & self.tag_bits) | entry).is_some()
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }
}

pub(super) struct Table<E> {
    entries: Buffer<E>,
    len: usize,
    buckets: Buffer<Bucket>,
}

impl<E: Entry> Table<E> {
    /// What each unit of capacity costs, rounded up.
    pub(super) const BYTES_PER_ENTRY: usize =
        size_of::<E>() + size_of::<Bucket>().div_ceil(ENTRIES_PER_BUCKET);

    pub(super) fn new() -> Self {
        Self::holding(vec![E::zeroed()])
    }

    /// A full table, which needs no index until it is resized.
    pub(super) fn holding(entries: Vec<E>) -> Self {
        Self { len: entries.len(), entries: Buffer::Heap(entries), buckets: Buffer::new() }
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries[..self.len]
    }

    #[inline(always)]
    pub(super) fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries[..self.len]
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// How many more keys can be looked up, all of them perhaps new.
    pub(super) fn room(&self) -> usize {
        if self.buckets.is_empty() { 0 } else { self.capacity() - self.len }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.entries.bytes() + self.buckets.bytes()
    }

    /// Keeps only the first entries, which may have been moved. There is no room until a resize.
    pub(super) fn truncate(&mut self, len: usize) {
        (self.len, self.buckets) = (len, Buffer::new());
    }

    /// Changes the capacity and builds the index anew. On failure there is no room.
    #[inline(always)]
    pub(super) fn resize<S: Simd>(&mut self, simd: S, capacity: usize) -> io::Result<()> {
        self.buckets = Buffer::new();
        self.entries.resize(capacity)?;
        self.buckets = Buffer::zeroed(capacity.div_ceil(ENTRIES_PER_BUCKET))?;
        let mut index = Index { tag_bits: Self::tag_bits(capacity), buckets: &mut self.buckets };
        let mut hashes = [0; WAVE];
        for (first, wave) in (1..).step_by(WAVE).zip(self.entries[1..self.len].chunks(WAVE)) {
            for (hash, entry) in hashes.iter_mut().zip(wave) {
                *hash = E::hash(entry.key());
                prefetch(index.buckets, index.home(*hash));
            }
            for (number, &hash) in (first..).zip(&hashes[..wave.len()]) {
                let mut bucket = index.home(hash);
                while !index.try_insert(simd, bucket, hash, number) {
                    bucket = index.after(bucket);
                }
            }
        }
        Ok(())
    }

    fn tag_bits(capacity: usize) -> u32 {
        !(capacity.next_power_of_two() - 1) as u32
    }

    /// Finds or adds every key, and writes its handle. There must be room for all of them.
    #[inline(always)]
    pub(super) fn intern_all<S: Simd>(&mut self, simd: S, keys: &[E::Key], handles: &mut [Node]) {
        let tag_bits = Self::tag_bits(self.capacity());
        let mut index = Index { tag_bits, buckets: &mut self.buckets };
        let entries = &mut *self.entries;
        let (mut hashes, mut guesses, mut missed) = ([0; WAVE], [0; WAVE], [0u8; WAVE]);
        for (keys, handles) in keys.chunks(WAVE).zip(handles.chunks_mut(WAVE)) {
            for (hash, key) in hashes.iter_mut().zip(keys) {
                *hash = E::hash(key);
                prefetch(index.buckets, index.home(*hash));
            }
            for ((guess, &hash), key) in guesses.iter_mut().zip(&hashes).zip(keys) {
                let bucket = index.home(hash);
                let matches = index.matches(simd, bucket, hash);
                let found = (matches != 0) & !same(key, &E::Key::zeroed());
                *guess = std::hint::select_unpredictable(found, index.first(bucket, matches), 0);
                prefetch(entries, *guess as usize);
            }
            // Hits and misses come in no order that a processor could predict, so they are
            // sorted without a branch.
            let mut misses = 0;
            for (at, ((key, handle), &guess)) in
                (0..).zip(keys.iter().zip(&mut *handles).zip(&guesses))
            {
                *handle = E::handle(guess);
                missed[misses % WAVE] = at;
                misses += usize::from(!same(entries[guess as usize].key(), key));
            }
            for at in missed[..misses].iter().map(|&at| usize::from(at)) {
                let (key, hash) = (&keys[at], hashes[at]);
                let number = find_or_add(simd, &mut index, entries, &mut self.len, key, hash);
                handles[at] = E::handle(number);
            }
        }
    }

    /// Finds or adds one key. There must be room for it.
    #[inline(always)]
    pub(super) fn intern<S: Simd>(&mut self, simd: S, key: &E::Key) -> Node {
        if same(key, &E::Key::zeroed()) {
            return Node::EMPTY;
        }
        let mut index =
            Index { tag_bits: Self::tag_bits(self.capacity()), buckets: &mut self.buckets };
        E::handle(find_or_add(
            simd,
            &mut index,
            &mut self.entries,
            &mut self.len,
            key,
            E::hash(key),
        ))
    }
}

#[inline(always)]
fn find_or_add<S: Simd, E: Entry>(
    simd: S,
    index: &mut Index<'_>,
    entries: &mut [E],
    len: &mut usize,
    key: &E::Key,
    hash: u64,
) -> u32 {
    let mut bucket = index.home(hash);
    loop {
        let mut matches = index.matches(simd, bucket, hash);
        while matches != 0 {
            let number = index.first(bucket, matches);
            if same(entries[number as usize].key(), key) {
                return number;
            }
            matches &= matches - 1;
        }
        let number = *len as u32;
        if index.try_insert(simd, bucket, hash, number) {
            entries[*len] = E::new(*key);
            *len += 1;
            return number;
        }
        bucket = index.after(bucket);
    }
}
