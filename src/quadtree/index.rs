//! The index of a table, in which any number of threads look keys up and add them without a lock.
//!
//! It has buckets of sixteen 32-bit slots, one cache line each, which a single vector comparison
//! searches. A slot holds an entry's number in its low bits and part of its hash, the *tag*, in the
//! rest; 0 is a free slot. A key goes in the first free slot from its home bucket on.
//!
//! **Why no key is added twice.** A slot never changes once it is filled. A thread tries to fill a
//! slot only after it has seen every earlier one filled with some other key, and succeeds only if
//! that slot is still free. So no other thread can have passed that slot with the same key.
//!
//! **Why no entry is read too soon.** A thread writes an entry that is its own before it fills a slot
//! with its number. That is a release, and reading a number from a slot is an acquire.
//!
//! `tests/model.rs` checks both with `loom`. It includes this file as source, so the file takes its
//! buckets from `sync` and needs nothing else of the crate.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::sync::Buckets;

/// The entries, as one thread sees them.
pub(super) trait Entries {
    type Key;

    fn has(&self, number: u32, key: &Self::Key) -> bool;
    /// Writes the key in an entry that no other thread knows of, and returns its number.
    fn draft(&mut self, key: &Self::Key) -> u32;
    /// Leaves the last draft for good, since other threads may now read it.
    fn commit(&mut self);
}

pub(super) struct Index<'a> {
    pub(super) buckets: Buckets<'a>,
    /// The bits of a slot that hold the tag.
    pub(super) tag_bits: u32,
}

/// The bucket, among so many, at which the search for a hash starts.
#[inline(always)]
pub(super) fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// Where a slot lies in its pair.
#[inline(always)]
fn shift_of(slot: usize) -> usize {
    32 * ((slot % 2) ^ usize::from(cfg!(target_endian = "big")))
}

impl Index<'_> {
    #[inline(always)]
    pub(super) fn home(&self, hash: u64) -> usize {
        home(hash, self.buckets.len())
    }

    #[inline(always)]
    fn slots<S: Simd>(&self, simd: S, bucket: usize) -> u32x16<S> {
        u32x16::load_array(simd, self.buckets.slots(bucket))
    }

    /// One bit for each of the slots whose tag fits the hash.
    #[inline(always)]
    fn fitting<S: Simd>(&self, slots: u32x16<S>, hash: u64) -> u64 {
        (slots & self.tag_bits).simd_eq(hash as u32 & self.tag_bits).to_bitmask()
    }

    /// One bit for each slot of a bucket whose tag fits the hash.
    #[inline(always)]
    pub(super) fn matches<S: Simd>(&self, simd: S, bucket: usize, hash: u64) -> u64 {
        self.fitting(self.slots(simd, bucket), hash)
    }

    /// The entry in the first slot among `matches`. With none, it is some other entry or 0.
    #[inline(always)]
    pub(super) fn first(&self, bucket: usize, matches: u64) -> u32 {
        let slot = (matches | 1 << 15).trailing_zeros() as usize;
        (self.buckets.load(bucket, slot / 2, Acquire) >> shift_of(slot)) as u32 & !self.tag_bits
    }

    /// Fills a slot, unless another thread has.
    #[inline(always)]
    fn fill(&self, bucket: usize, slot: usize, value: u32) -> bool {
        let (before, shift) = (self.buckets.load(bucket, slot / 2, Relaxed), shift_of(slot));
        let after = before | u64::from(value) << shift;
        (before >> shift) as u32 == 0
            && self.buckets.replace(bucket, slot / 2, [before, after], Release)
    }

    /// The number of the entry with a key, which is not that of entry 0.
    #[inline(always)]
    pub(super) fn find_or_add<S: Simd, E: Entries>(
        &self,
        simd: S,
        entries: &mut E,
        key: &E::Key,
        hash: u64,
    ) -> u32 {
        let mut bucket = self.home(hash);
        loop {
            let slots = self.slots(simd, bucket);
            let mut matches = self.fitting(slots, hash);
            while matches != 0 {
                let number = self.first(bucket, matches);
                if entries.has(number, key) {
                    return number;
                }
                matches &= matches - 1;
            }
            let free = slots.simd_eq(0).to_bitmask() as u16;
            if free == 0 {
                bucket = if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 };
                continue;
            }
            let number = entries.draft(key);
            if self.fill(
                bucket,
                free.trailing_zeros() as usize,
                hash as u32 & self.tag_bits | number,
            ) {
                entries.commit();
                return number;
            }
        }
    }
}
