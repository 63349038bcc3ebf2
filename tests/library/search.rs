//! How a search finds repeats, and what it says when it proves nothing.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use lifeplane::analysis::{Identity, Observed, Reason};
use lifeplane::{Control, Options, Pattern, Rule, Symmetry, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, cells, moved, rule, seeded, soup, stepped, ten_to};

fn undecided(universe: &Universe, limit: u64, mut control: Control<'_>) -> (u64, Reason, Observed) {
    match universe.identify_with(limit, &mut control).unwrap() {
        Identity::Undecided { searched, reason, observed, .. } => (searched, reason, observed),
        other => panic!("{other:?}"),
    }
}

/// Compares the heat with that of the reference engine, and returns the period.
fn check_heat(pattern: Pattern, rule: Rule) -> u64 {
    let identity = Universe::new(pattern.clone(), rule).identify().unwrap();
    let (Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle)) =
        identity
    else {
        panic!("{identity:?}")
    };
    let (mut before, mut changes) = (pattern, 0);
    for _ in 0..cycle.period {
        let now = stepped(before.clone(), rule, 1);
        changes += (now.clone() ^ before).population();
        before = now;
    }
    assert_eq!(cycle.heat, changes as f64 / cycle.period as f64);
    cycle.period
}

/// A Gosper gun whose gliders are eaten so far along their diagonal.
fn gun_and_eater(distance: i64) -> Pattern {
    let eater = cells("2o$obo$2bo$2b2o!").translated(distance + 14, distance).unwrap();
    built_in("gosper-gun") | eater
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn heat_is_exact_across_the_edges_of_tiles(
        name in select(&["glider", "lwss", "pulsar", "pentadecathlon", "block"]),
        (x, y) in (-30..30i64, -30..30i64),
    ) {
        check_heat(moved(name, x, y), Rule::LIFE);
    }

    #[test]
    fn heat_is_exact_across_seams(width in 7..30u32, height in select(&[7u32, 26, 0])) {
        check_heat(built_in("glider"), rule(&format!("B3/S23:T{width},{height}")));
    }

    #[test]
    fn a_soup_on_a_torus_keeps_to_its_law(seed: u64, later in 0..50u64) {
        let mut universe = Universe::new(soup(seed, 9), rule("B3/S23:T20,22"));
        let identity = universe.identify().unwrap();
        universe.advance(20_000 + later).unwrap();
        prop_assert_eq!(identity.population_at(&universe.generation()), Some(universe.population()));
    }
}

#[test]
fn an_oscillator_that_is_too_costly_to_trace_settles_once_it_has_come_round() {
    let far = moved("pentadecathlon", -200, 0) | cells("2ob2o$2ob2o!").translated(0, -99).unwrap();
    let guns = (0..40).map(|gun| gun_and_eater(300).translated(100 * gun, 0).unwrap());
    let pattern = guns.fold(far, |all, gun| all | gun);
    let mut universe = Universe::from(pattern);
    let identity = universe.identify().unwrap();
    let Identity::Settles(ash) = &identity else { panic!("{identity:?}") };
    let count = |period| ash.objects.iter().filter(|object| object.period == period).count();
    assert_eq!([count(30), count(15), count(1)], [40, 1, 2]);

    let at = |time| {
        let mut then = universe.clone();
        then.advance(time).unwrap();
        then.to_pattern().unwrap()
    };
    assert_ne!(at(ash.lifespan - 1), at(ash.lifespan + 29));
    let rebuilt: Pattern = ash.objects.iter().flat_map(|object| &object.cells).collect();
    assert!(rebuilt == at(ash.lifespan) && rebuilt == at(ash.lifespan + 30));
    universe.advance_big(&(ten_to(4) + 7u8)).unwrap();
    assert_eq!(identity.population_at(&universe.generation()), Some(universe.population()));
}

#[test]
fn a_pattern_of_constant_population_and_size_is_not_taken_to_repeat() {
    let glider = built_in("glider").transformed(Symmetry::Rotate180).unwrap();
    let pattern = glider | moved("block", -9000, -9000) | moved("block", 9000, 9000);
    let found = undecided(&pattern.into(), 3000, Control::new());
    assert_eq!(found, (3000, Reason::Limit, Observed::Bounded));
}

#[test]
fn quadratic_growth_is_given_up_early() {
    let explosion = Universe::new(soup(1, 16), rule("B34/S234"));
    let (searched, reason, observed) = undecided(&explosion, 20_000, Control::new());
    assert_eq!((reason, observed), (Reason::Size, Observed::Quadratic));
    assert!(searched <= 2048);
}

#[test]
fn lack_of_memory_is_a_reason_and_no_error() {
    for bytes in [1 << 14, 1 << 16, 1 << 18] {
        let explosion =
            Universe::new_with(soup(1, 16), rule("B34/S234"), Options::new().memory(bytes));
        assert_eq!(undecided(&explosion.unwrap(), 1 << 30, Control::new()).1, Reason::Memory);
    }
}

#[test]
fn a_search_that_is_stopped_says_by_what() {
    let (acorn, flag) = (Universe::from(built_in("acorn")), AtomicBool::new(true));
    assert_eq!(undecided(&acorn, 9999, Control::new().cancel_flag(&flag)).1, Reason::Cancelled);
    assert_eq!(undecided(&acorn, 9999, Control::new().deadline(Instant::now())).1, Reason::Time);
}

#[test]
fn matches_can_cross_threads_and_a_caught_panic() {
    fn count<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>(
        it: T,
        count: fn(&T) -> lifeplane::BigUint,
    ) -> lifeplane::BigUint {
        std::panic::catch_unwind(|| count(&it)).unwrap()
    }
    let block = built_in("block");
    let matches = Universe::from(block.clone()).find(&block, &Control::new()).unwrap();
    assert_eq!(count(matches, lifeplane::Matches::count), 1u8.into());
}
