//! Series against the sparse engine, row for row, wherever the clock lets a closed form take over.
//! The closed forms themselves are tested beside their source, with no clock.

use lifeplane::{Engine, Pattern, Symmetry};

use crate::support::{built_in, moved, on, soup};

fn rows(engine: Engine, pattern: Pattern, every: u64, end: u64) -> (Vec<(u64, u64)>, u64) {
    let mut universe = on(engine, pattern);
    let series = universe.series(&every.into(), &end.into()).unwrap().map(Result::unwrap);
    let rows =
        series.map(|row| (row.generation.try_into().unwrap(), row.population.try_into().unwrap()));
    (rows.collect(), universe.digest().unwrap())
}

#[test]
fn guns_and_what_only_looks_like_one_give_the_sparse_engines_rows() {
    let gun = built_in("gosper-gun");
    let oncoming = built_in("glider").transformed(Symmetry::Rotate180).unwrap();
    let patterns = [
        gun.clone(),
        built_in("simkin-gun"),
        &gun | moved("block", 314, 300),
        &gun | oncoming.translated(500, 497).unwrap(),
        soup(10, 16),
    ];
    for pattern in patterns {
        let expected = rows(Engine::Sparse, pattern.clone(), 1, 3000);
        for engine in [Engine::Auto, Engine::Tiles] {
            assert!(rows(engine, pattern.clone(), 1, 3000) == expected, "{engine} on\n{pattern}");
        }
    }
}

#[test]
fn rows_are_the_start_each_multiple_and_the_end() {
    let mut universe = on(Engine::Auto, built_in("blinker"));
    universe.advance(7).unwrap();
    let series = universe.series(&10u8.into(), &33u8.into()).unwrap();
    let generations: Vec<_> = series.map(|row| row.unwrap().generation.to_string()).collect();
    assert_eq!(generations, ["7", "10", "20", "30", "33"]);
    assert_eq!(universe.generation(), 33u8.into());
}

#[test]
fn an_ancestor_from_another_run_changes_no_row() {
    let rows = |ancestor: Option<&str>| {
        let mut late = on(Engine::Auto, built_in("gosper-gun"));
        late.advance(6000).unwrap();
        let mut series = late.series(&7u8.into(), &200_000u32.into()).unwrap();
        if let Some(name) = ancestor {
            series = series.with_ancestor(on(Engine::Auto, built_in(name)));
        }
        series.map(Result::unwrap).collect::<Vec<_>>()
    };
    let expected = rows(None);
    for name in ["gosper-gun", "simkin-gun", "diehard"] {
        assert!(rows(Some(name)) == expected, "{name}");
    }
}
