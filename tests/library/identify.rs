//! What patterns are proved to be.

use std::sync::atomic::AtomicBool;

use lifeplane::analysis::{self, Identity};
use lifeplane::{Control, Engine, Options, Pattern, Rule, Symmetry, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, cells, moved, on, rule, seeded, soup, stepped, ten_to};

fn identify(pattern: Pattern) -> Identity {
    Universe::from(pattern).identify().unwrap()
}

/// All that does not depend on place or direction.
fn essence(identity: &Identity) -> String {
    match identity {
        Identity::Settles(ash) => format!("{} {} {:?}", ash.lifespan, ash.population, ash.census),
        Identity::Spaceship(ship) => format!("{:?} {}", ship.apgcode, ship.speed()),
        other => format!("{other:?}"),
    }
}

fn census_of(identity: Identity) -> Vec<(&'static str, u64)> {
    let Identity::Settles(ash) = identity else { panic!("{identity:?}") };
    ash.census.iter().map(|entry| (entry.name.unwrap(), entry.count)).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn place_and_direction_do_not_matter(
        seed: u64,
        (x, y) in (i64::MIN..1 << 62, -999..999i64),
        symmetry in select(&Symmetry::ALL),
    ) {
        let elsewhere = soup(seed, 8).transformed(symmetry).unwrap().translated(x, y).unwrap();
        prop_assert_eq!(essence(&identify(elsewhere)), essence(&identify(soup(seed, 8))));
    }

    #[test]
    fn the_objects_rebuild_the_ash_and_the_law_holds_for_ever(seed: u64, later in 0..100u8) {
        let identity = identify(soup(seed, 12));
        let mut universe = on(Engine::HashLife, soup(seed, 12));
        if let Identity::Settles(ash) = &identity {
            universe.advance(ash.lifespan).unwrap();
            let rebuilt: Pattern = ash.objects.iter().flat_map(|object| &object.cells).collect();
            prop_assert_eq!(rebuilt, universe.to_pattern().unwrap());
        }
        universe.advance_big(&(ten_to(15) + later)).unwrap();
        prop_assert_eq!(identity.population_at(&universe.generation()), Some(universe.population()));
    }
}

#[test]
fn the_acorns_census() {
    let expected = [
        ("blinker", 41),
        ("block", 34),
        ("beehive", 30),
        ("glider", 13),
        ("boat", 8),
        ("loaf", 5),
        ("ship", 3),
        ("barge", 2),
        ("pond", 2),
        ("mango", 1),
    ];
    assert_eq!(census_of(identify(built_in("acorn"))), expected);
}

#[test]
fn objects_that_do_not_affect_each_other_count_separately() {
    assert_eq!(census_of(identify(cells("3o$bo!"))), [("blinker", 4)]);
    let names = |rle| {
        let objects = analysis::objects(&cells(rle), Rule::LIFE).unwrap().unwrap();
        objects.iter().map(|object| object.name.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(names("2ob2o$2ob2o!"), ["block", "block"]);
    assert_eq!(names("2o$obo$b2o$3b2o$3bobo$4b2o!"), ["ship-tie"]);
}

#[test]
fn a_ship_has_not_escaped_while_anything_lies_in_its_path() {
    let mirrored = built_in("glider").transformed(Symmetry::FlipHorizontal).unwrap();
    for obstacle in [moved("block", 5000, 5000), mirrored.translated(10_001, 0).unwrap()] {
        match identify(built_in("glider") | obstacle) {
            Identity::Dies { lifespan, .. } => assert!(lifespan > 19_900),
            Identity::Settles(ash) => assert!(ash.lifespan > 19_900),
            other => panic!("{other:?}"),
        }
    }
    let beyond_the_limit = built_in("gosper-gun") | moved("block", 1_000_014, 1_000_000);
    let identity = Universe::from(beyond_the_limit).identify_with(2000, &mut Control::new());
    assert!(matches!(identity, Ok(Identity::Undecided { searched: 2000, .. })));
}

#[test]
fn cycles_have_their_figures() {
    let Identity::Spaceship(ship) = identify(built_in("lwss")) else { panic!() };
    assert_eq!(
        (ship.period, ship.displacement, ship.population, ship.heat),
        (4, (-2, 0), 9..=12, 11.0)
    );
    let hexagonal = Universe::new(cells("2o!"), rule("B2/S34H")).identify().unwrap();
    assert!(matches!(hexagonal, Identity::Oscillator(cycle) if cycle.period == 2));
    assert!(matches!(identify(Pattern::new()), Identity::Dies { lifespan: 0, .. }));
}

#[test]
fn a_gun_has_streams_and_a_closed_form() {
    let opposite = built_in("gosper-gun").transformed(Symmetry::Rotate180).unwrap();
    let pair = moved("gosper-gun", 20, 20) | opposite;
    let identity = identify(pair.clone());
    let Identity::Gun(gun) = &identity else { panic!("{identity:?}") };
    assert_eq!((gun.period, gun.population_period, gun.growth.clone()), (30, 30, 10..=10));
    let mut streams: Vec<_> =
        gun.streams.iter().map(|s| (s.name, s.displacement, s.count)).collect();
    streams.sort();
    assert_eq!(streams, [(Some("glider"), (-1, -1), 1), (Some("glider"), (1, 1), 1)]);

    let later = gun.since + 777;
    let population = stepped(pair, Rule::LIFE, later).population();
    assert_eq!(identity.population_at(&later.into()), Some(population.into()));
    let emitted = |generation: u64| gun.ships_emitted(&generation.into()).unwrap();
    assert_eq!(emitted(later + 3000) - emitted(later), 200u8.into());
}

#[test]
fn a_hexagonal_object_has_one_code_in_every_direction() {
    for rle in ["2o!", "o$o!", "o$bo!"] {
        let code = analysis::apgcode(&cells(rle), rule("B2/S34H")).unwrap();
        assert_eq!(code.as_deref(), Some("xp2_3"), "{rle}");
    }
}

#[test]
fn a_ship_far_behind_a_gun_takes_no_memory() {
    let pattern = built_in("gosper-gun") | moved("glider", -340_000, -330_000);
    let universe = Universe::new_with(pattern, Rule::LIFE, Options::new().memory(4 << 20));
    assert!(matches!(universe.unwrap().identify(), Ok(Identity::Gun(_))));
}

#[test]
fn a_search_that_is_stopped_is_undecided() {
    let stopped = AtomicBool::new(true);
    let mut control = Control::new().cancel_flag(&stopped);
    let identity = Universe::from(built_in("acorn")).identify_with(1 << 40, &mut control);
    assert!(matches!(identity, Ok(Identity::Undecided { .. })));
}
