//! The sparse engine over Lidka's first 1,000 generations, in generations a second.

use std::hash::{BuildHasher, RandomState};

use criterion::{Criterion, Throughput};
use lifeplane::{Cell, Pattern};
use rustc_hash::FxBuildHasher;

use crate::support::built_in;

const GENERATIONS: u64 = 1000;

const AROUND: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

fn ours(start: &Pattern) -> usize {
    let mut pattern = start.clone();
    (0..GENERATIONS).for_each(|_| pattern.step().unwrap());
    pattern.population()
}

/// The standard set, and a new map for each generation.
fn textbook(start: &Pattern) -> usize {
    use std::collections::{HashMap, HashSet};

    let mut cells: HashSet<(i64, i64)> = start.iter().map(Into::into).collect();
    for _ in 0..GENERATIONS {
        let mut counts = HashMap::<_, u8>::new();
        for (x, y) in &cells {
            AROUND.iter().for_each(|(dx, dy)| *counts.entry((x + dx, y + dy)).or_default() += 1);
        }
        let lives = |(cell, count): &(_, u8)| *count == 3 || (*count == 2 && cells.contains(cell));
        cells = counts.into_iter().filter(lives).map(|(cell, _)| cell).collect();
    }
    cells.len()
}

/// One reused map with an entry for each cell, under any hasher. That of `Pattern` is fixed.
fn hashed_by<S: BuildHasher + Default>(start: &Pattern) -> usize {
    let mut cells: hashbrown::HashSet<Cell, S> = start.iter().collect();
    let mut counts = hashbrown::HashMap::<Cell, u8, S>::default();
    for _ in 0..GENERATIONS {
        for Cell { x, y } in cells.drain() {
            *counts.entry(Cell::new(x, y)).or_default() += 1;
            for (dx, dy) in AROUND {
                *counts.entry(Cell::new(x + dx, y + dy)).or_default() += 2;
            }
        }
        cells.extend(
            counts.drain().filter(|(_, count)| (5..=7).contains(count)).map(|(cell, _)| cell),
        );
    }
    cells.len()
}

pub fn hashers(criterion: &mut Criterion) {
    let lidka = built_in("lidka");
    let expected = textbook(&lidka);
    let mut group = criterion.benchmark_group("sparse");
    group.throughput(Throughput::Elements(GENERATIONS));
    for (name, method) in [
        ("textbook", textbook as fn(&Pattern) -> usize),
        ("Pattern::step", ours),
        ("rustc-hash", hashed_by::<FxBuildHasher>),
        ("hashbrown's hasher", hashed_by::<hashbrown::DefaultHashBuilder>),
        ("standard hasher", hashed_by::<RandomState>),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(method(&lidka), expected)));
    }
}
