//! Identifying a pattern, beside simply running it.

use criterion::{Criterion, Throughput};
use lifeplane::analysis::Identity;
use lifeplane::{Engine, Universe};

use crate::support::{built_in, soup};

/// The methuselah 52513M, found by Dylan Chen.
const M52513: &str = "\
    3o2b2obob2ob3o$2obob3o4bobo$bo2bo2bobob3obo$2bo2b2o3bo2bo$2bo5bobo3b2o\
    $o4b2o3b3obo$3b2o2bo2bobo2bo$2b4obo2bob2o$2ob2o2b2o5b2o$ob4obo4b3o$o3b\
    4o2b3o$b10o2b3o$2o3bob3obob3o$b2ob6o3bobo$obo5b4obo$3obobob2o5bo!";

pub fn identify(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("identify");
    group.throughput(Throughput::Elements(1));
    for (name, start, engine, generations) in [
        ("lidka", Universe::from(built_in("lidka")), Engine::Auto, 29_055),
        ("52513M", M52513.parse().unwrap(), Engine::Auto, 52_513),
        ("gun", built_in("gosper-gun").into(), Engine::Tiles, 20_000),
    ] {
        group.bench_function(format!("{name}/identify"), |bencher| {
            bencher
                .iter(|| assert!(!matches!(start.identify().unwrap(), Identity::Undecided { .. })));
        });
        group.bench_function(format!("{name}/run"), |bencher| {
            bencher.iter(|| {
                let mut universe = start.clone();
                universe.set_engine(engine).and_then(|()| universe.advance(generations)).unwrap();
            });
        });
    }

    let soups: Vec<Universe> = (0..100).map(|seed| soup(seed, 16).into()).collect();
    group.throughput(Throughput::Elements(soups.len() as u64));
    group.bench_function("16x16 soups", |bencher| {
        bencher.iter(|| soups.iter().map(|soup| soup.identify().unwrap()).collect::<Vec<_>>());
    });
}
