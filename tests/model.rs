//! Checks the index and the leases of the node tables with `loom`: in every interleaving of two
//! threads, and those of three with up to three preemptions. Only the memory is a stand-in.

#[allow(dead_code)]
#[path = "../src/quadtree/index.rs"]
mod index;
#[allow(dead_code)]
#[path = "../src/quadtree/lease.rs"]
mod lease;

use std::sync::atomic::Ordering::Relaxed;

use loom::cell::UnsafeCell;
use loom::sync::Arc;
use loom::sync::atomic::AtomicU64;

use self::index::{Entries, Index};
use self::lease::Lease;
use self::sync::{AtomicUsize, Buckets};

/// What those two take from the module above them.
mod sync {
    use std::sync::atomic::Ordering::{self, Relaxed};

    pub use loom::sync::atomic::AtomicUsize;

    pub struct Buckets<'a>(pub &'a [[super::AtomicU64; 8]]);

    impl Buckets<'_> {
        pub fn len(&self) -> usize {
            self.0.len()
        }

        pub fn slots(&self, bucket: usize) -> [u32; 16] {
            bytemuck::cast(self.0[bucket].each_ref().map(|pair| pair.load(Relaxed)))
        }

        pub fn load(&self, bucket: usize, pair: usize, order: Ordering) -> u64 {
            self.0[bucket][pair].load(order)
        }

        pub fn replace(
            &self,
            bucket: usize,
            pair: usize,
            [old, new]: [u64; 2],
            order: Ordering,
        ) -> bool {
            self.0[bucket][pair].compare_exchange(old, new, order, Relaxed).is_ok()
        }
    }
}

/// Every key has the same home and tag, which is the worst case.
const HASH: u64 = 0xAB00_0000;
const TAG_BITS: u32 = 0xFF00_0000;

const BLANK: char = ' ';

struct Table {
    buckets: [[AtomicU64; 8]; 2],
    keys: Vec<UnsafeCell<char>>,
    len: AtomicUsize,
}

// `loom` fails the test if any of these accesses is not ordered with another.
#[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
impl Table {
    fn read(&self, number: usize) -> char {
        self.keys[number].with(|stored| unsafe { *stored })
    }

    fn write(&self, number: usize, key: char) {
        self.keys[number].with_mut(|stored| unsafe { *stored = key });
    }
}

/// A thread's view.
struct Leased<'a>(&'a Table, Lease<'a, 2>);

impl Entries for Leased<'_> {
    type Key = char;

    fn has(&self, number: u32, key: &char) -> bool {
        self.0.read(number as usize) == *key
    }

    fn draft(&mut self, key: &char) -> u32 {
        let number = self.1.next();
        self.0.write(number, *key);
        number as u32
    }

    fn commit(&mut self) {
        self.1.commit();
    }
}

fn intern(table: &Table, keys: &str) -> Vec<(char, u32)> {
    let index = Index { buckets: Buckets(&table.buckets), tag_bits: TAG_BITS };
    let mut leased = Leased(table, Lease::new(&table.len, false));
    let simd = fearless_simd::Fallback::new();
    let numbers = keys.chars().map(|key| (key, index.find_or_add(simd, &mut leased, &key, HASH)));
    let numbers = numbers.collect();
    leased.1.give_back().for_each(|number| table.write(number, BLANK));
    numbers
}

/// Lets each thread add its keys, when so many slots are taken already by keys with other tags.
fn check(taken: usize, keys: &'static [&'static str]) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = (keys.len() > 2).then_some(3);
    model.check(move || {
        let slot = |at: usize| if at < taken { 0x0100_0000u32 } else { 0 };
        let word = |at: usize| AtomicU64::new(bytemuck::cast([slot(2 * at), slot(2 * at + 1)]));
        let table = Arc::new(Table {
            buckets: [0, 8].map(|first| std::array::from_fn(|at| word(first + at))),
            keys: (0..16).map(|_| UnsafeCell::new('\0')).collect(),
            len: AtomicUsize::new(1),
        });
        let spawn = |thread: usize| {
            let table = table.clone();
            loom::thread::spawn(move || intern(&table, keys[thread]))
        };
        let others: Vec<_> = (1..keys.len()).map(spawn).collect();
        let mut numbers = intern(&table, keys[0]);
        numbers.extend(others.into_iter().flat_map(|thread| thread.join().unwrap()));
        numbers.extend(intern(&table, &keys.concat()));
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            assert_eq!(a.0 == b.0, a.1 == b.1, "{numbers:?}");
        }
        // No draft that lost is left in the table.
        let stored = (1..table.len.load(Relaxed)).map(|number| (table.read(number), number as u32));
        assert!(stored.filter(|&(key, _)| key != BLANK).all(|entry| numbers.contains(&entry)));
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

/// The first thread's draft of `a` can lose, and the second then takes that entry for `c`.
#[test]
fn a_lease_that_is_given_back_with_a_draft_can_be_taken_again() {
    check(0, &["a", "abc"]);
}
