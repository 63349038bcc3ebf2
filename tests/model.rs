//! Checks the index of the node tables in every interleaving of its threads, with `loom`.

#[allow(dead_code)]
#[path = "../src/quadtree/index.rs"]
mod index;

use std::sync::atomic::Ordering::Relaxed;

use loom::cell::UnsafeCell;
use loom::sync::Arc;

use self::index::{Entries, Index};
use self::sync::{AtomicU64, Bucket, BucketReader};

/// What the index takes from the module above it.
mod sync {
    pub use loom::sync::atomic::AtomicU64;

    pub type Bucket = [AtomicU64; 8];

    #[derive(Clone, Copy)]
    pub struct BucketReader;

    impl BucketReader {
        pub fn is_alone(self) -> bool {
            false
        }

        pub fn of(self, bucket: &Bucket) -> [u32; 16] {
            bytemuck::cast(bucket.each_ref().map(|word| word.load(super::Relaxed)))
        }
    }
}

/// Every key has the same home and tag, which is the worst case.
const HASH: u64 = 0xAB00_0000;
const TAG_BITS: u32 = 0xFF00_0000;

struct Table {
    buckets: [Bucket; 2],
    keys: Vec<UnsafeCell<char>>,
}

/// A thread's view, with the next entry of its lease.
struct Shelf<'a>(&'a Table, usize);

// `loom` fails the test if any of these accesses could race with another.
#[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
impl Entries for Shelf<'_> {
    type Key = char;

    fn has(&self, number: u32, key: &char) -> bool {
        self.0.keys[number as usize].with(|stored| unsafe { *stored == *key })
    }

    fn draft(&mut self, key: &char) -> u32 {
        self.0.keys[self.1].with_mut(|stored| unsafe { *stored = *key });
        self.1 as u32
    }

    fn commit(&mut self) {
        self.1 += 1;
    }
}

fn intern(table: &Table, thread: usize, keys: &str) -> Vec<(char, u32)> {
    let index = Index { buckets: &table.buckets, tag_bits: TAG_BITS, reader: BucketReader };
    let (simd, mut shelf) = (fearless_simd::Fallback::new(), Shelf(table, 1 + 4 * thread));
    keys.chars().map(|key| (key, index.find_or_add(simd, &mut shelf, &key, HASH))).collect()
}

/// Lets each thread add its keys, when so many slots are taken already by keys with other tags.
fn check(taken: usize, keys: &'static [&'static str]) {
    loom::model(move || {
        let slot = |at: usize| if at < taken { 0x0100_0000u32 } else { 0 };
        let word = |at: usize| AtomicU64::new(bytemuck::cast([slot(2 * at), slot(2 * at + 1)]));
        let table = Arc::new(Table {
            buckets: [0, 8].map(|first| std::array::from_fn(|at| word(first + at))),
            keys: (0..16).map(|_| UnsafeCell::new('\0')).collect(),
        });
        let spawn = |thread: usize| {
            let table = table.clone();
            loom::thread::spawn(move || intern(&table, thread, keys[thread]))
        };
        let others: Vec<_> = (1..keys.len()).map(spawn).collect();
        let mut numbers = intern(&table, 0, keys[0]);
        numbers.extend(others.into_iter().flat_map(|thread| thread.join().unwrap()));
        numbers.extend(intern(&table, 3, &keys.concat()));
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            assert_eq!(a.0 == b.0, a.1 == b.1, "{numbers:?}");
        }
    });
}

#[test]
fn two_threads_agree_on_keys_that_they_add_in_opposite_orders() {
    check(0, &["ab", "ba"]);
}

#[test]
fn two_threads_agree_when_a_bucket_overflows() {
    check(15, &["ab", "b"]);
}

#[test]
fn three_threads_agree_on_one_key() {
    check(1, &["a", "a", "a"]);
}
