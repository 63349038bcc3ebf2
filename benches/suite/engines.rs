//! The engines side by side, conversion included.

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, Throughput};
use lifeplane::Engine::{self, Auto, HashLife, Sparse, Tiles};
use lifeplane::{Pattern, Universe};

use crate::support::{built_in, soup};

fn run(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    start: &Universe,
    engine: Engine,
    generations: u64,
) {
    let mut start = start.clone();
    start.set_engine(engine).unwrap();
    group.bench_function(format!("{name}/{engine}"), |bencher| {
        let advance = |universe: &mut Universe| universe.advance(generations).unwrap();
        bencher.iter_batched_ref(|| start.clone(), advance, BatchSize::PerIteration);
    });
}

/// In generations a second. An engine sits out where it would take minutes.
pub fn from_glider_to_soup(criterion: &mut Criterion) {
    let all = &[Sparse, Tiles, HashLife, Auto][..];
    let mut group = criterion.benchmark_group("engines");
    for (name, pattern, generations, engines) in [
        ("glider, 1 generation", built_in("glider"), 1, all),
        ("glider", built_in("glider"), 100_000, all),
        ("acorn", built_in("acorn"), 5206, all),
        ("gun", built_in("gosper-gun"), 5000, all),
        ("gun, far", built_in("gosper-gun"), 10u64.pow(18), &all[2..]),
        ("soup of 128", soup(1, 128), 1000, all),
        ("soup of 1024", soup(1, 1024), 1000, &all[1..]),
    ] {
        group.throughput(Throughput::Elements(generations));
        let start = pattern.into();
        engines.iter().for_each(|&engine| run(&mut group, name, &start, engine, generations));
    }
}

/// A soup that stays busy, in cell updates a second.
pub fn rules(criterion: &mut Criterion) {
    let cells = soup(1, 1024).translated(-512, -512).unwrap();
    let mut group = criterion.benchmark_group("rules");
    group.throughput(Throughput::Elements(1024 * 1024 * 512));
    for rule in ["B3/S23", "B3/S23:T1024,1024", "B36/S23", "B3/S2-i34q"] {
        let mut start = Universe::new(cells.clone(), rule.parse().unwrap());
        start.set_engine(Tiles).unwrap();
        start.advance(4).unwrap();
        run(&mut group, &rule.replace('/', ""), &start, Tiles, 512);
    }
}

/// The same work on ten times the cells, in cell updates a second: level figures mean linear time.
pub fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("growth");
    for (engine, side, generations) in [(Sparse, 100, 64), (Tiles, 500, 512), (HashLife, 250, 512)]
    {
        for copies in [1, 10] {
            let strip = |i: i64| soup(i as u64, side).translated(i * side, 0).unwrap();
            let start = (0..copies).flat_map(strip).collect::<Pattern>().into();
            group.throughput(Throughput::Elements((copies * side * side) as u64 * generations));
            run(&mut group, &format!("x{copies}"), &start, engine, generations);
        }
    }
}
