//! Guns, puffers, rakes and stretchers, against running them.

use lifeplane::analysis::Identity;
use lifeplane::{BigUint, Control, Engine, Pattern, Rect, Symmetry, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, cells, moved, on, seeded, ten_to};

/// Two lightweight spaceships that drag a B-heptomino.
const PUFFER_TRAIN: &str = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
const TUB_STRETCHER: &str =
    "8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!";
const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

/// Holds what is predicted to what HashLife finds, early and late.
fn assert_predicts(universe: &Universe, identity: &Identity) {
    for generation in [0u64, 77, 30_011, 1_000_003] {
        let (mut later, generation) = (universe.clone(), BigUint::from(generation));
        later.set_engine(Engine::HashLife).unwrap();
        later.advance_big(&generation).unwrap();
        let at = identity.at(&generation, &mut Control::new()).unwrap().unwrap();
        assert_eq!((&at.population, at.bounds), (&later.population(), later.bounds()));
        assert_eq!(identity.population_at(&generation), Some(at.population));
    }
}

fn proved(pattern: Pattern) -> Identity {
    let universe = Universe::from(pattern);
    let identity = universe.identify().unwrap();
    assert_predicts(&universe, &identity);
    identity
}

#[test]
fn puffers_and_rakes_have_their_known_periods() {
    let Identity::Puffer(engine) = proved(cells(SWITCH_ENGINE)) else { panic!("it lays blocks") };
    assert_eq!((engine.period, engine.speed().to_string()), (288, "c/12 diagonal".into()));
    assert_eq!((engine.debris[0].name, engine.debris[0].count), (Some("block"), 8));
    assert_eq!(engine.ships_emitted(&ten_to(9)), None);

    let Identity::Puffer(train) = proved(cells(PUFFER_TRAIN)) else { panic!("it is a puffer") };
    assert_eq!((train.period, train.displacement), (140, (70, 0)));

    let Identity::Rake(rake) = proved(cells(SPACE_RAKE)) else { panic!("it is a rake") };
    assert_eq!((rake.period, rake.displacement, rake.streams.len()), (20, (10, 0), 1));
    let emitted = |exponent| rake.ships_emitted(&ten_to(exponent)).unwrap();
    assert_eq!(emitted(9) - emitted(3), (ten_to(9) - ten_to(3)) / 20u8);
}

#[test]
fn engines_of_different_velocities_are_listed() {
    let both = &cells(SPACE_RAKE).translated(500, -500).unwrap() | &built_in("gosper-gun");
    let Identity::Grows(growth) = proved(both) else { panic!("it has two engines") };
    let mut engines: Vec<_> =
        growth.engines.iter().map(|it| (it.period, it.displacement)).collect();
    engines.sort_unstable();
    assert_eq!((growth.period, engines), (60, vec![(20, (10, 0)), (30, (0, 0))]));
}

#[test]
fn a_wick_is_stretched() {
    let Identity::Grows(growth) = proved(cells(TUB_STRETCHER)) else { panic!("it has a wick") };
    let engines: Vec<_> = growth.engines.iter().map(|it| (it.period, it.displacement)).collect();
    assert_eq!(engines, [(4, (-1, -1))]);
}

#[test]
fn a_stream_says_where_an_eater_goes() {
    let Identity::Gun(gun) = proved(built_in("gosper-gun")) else { panic!("it is a gun") };
    let stream = &gun.streams[0];
    assert_eq!((stream.spacing, stream.lane), (Some(30), 14));
    let mut running = on(Engine::Tiles, built_in("gosper-gun"));
    running.advance(stream.phase + 100 * gun.period).unwrap();
    assert!(stream.ship.iter().all(|cell| running.get(cell)));
    let emitted = |generation: u64| gun.ships_emitted(&generation.into()).unwrap();
    assert_eq!(
        [0, stream.phase - 1, stream.phase, 300].map(emitted),
        [0u8, 0, 1, 10].map(BigUint::from)
    );
}

#[test]
fn streams_may_cross_far_from_their_guns_if_they_miss() {
    let mirrored = built_in("gosper-gun").transformed(Symmetry::FlipHorizontal).unwrap();
    let guns =
        (0..15).map(|shift| &built_in("gosper-gun") | &mirrored.translated(700, shift).unwrap());
    let crossing = guns.map(Universe::from).filter_map(|universe| {
        let identity = universe.identify_with(3000, &mut Control::new()).unwrap();
        matches!(&identity, Identity::Gun(gun) if gun.streams.len() == 2)
            .then_some((universe, identity))
    });
    assert_ne!(
        crossing.map(|(universe, identity)| assert_predicts(&universe, &identity)).count(),
        0
    );
}

fn ships(universe: &Universe, generation: u64) -> Option<u64> {
    let at = universe.identify().unwrap().at(&generation.into(), &mut Control::new()).unwrap();
    at.expect("it is proved").ships.map(|ships| ships.try_into().unwrap())
}

/// A Gosper gun, and a glider that takes one ship out of its stream after generation 3,900.
fn gun_with_a_gap_to_come() -> Universe {
    (built_in("gosper-gun") | cells("2o$b2o$o!").translated(-488, 1501).unwrap()).into()
}

#[test]
fn ships_that_are_destroyed_have_still_left() {
    let gun = gun_with_a_gap_to_come();
    let glider = built_in("glider");
    let flying = gun.after(30_000u32).unwrap().find(&glider, &Control::new()).unwrap().count();
    assert!(flying < 1000u32.into(), "{flying}");
    assert_eq!([3000, 30_000].map(|at| ships(&gun, at)), [Some(100), Some(1000)]);
}

#[test]
fn a_stream_that_starts_with_a_gap_is_not_counted() {
    let whole = Universe::from(built_in("gosper-gun")).after(3000u32).unwrap();
    assert_eq!(ships(&whole, 300), Some(110));
    let cut = whole.cropped(Rect::new(300, 300, 30, 30)).unwrap();
    assert_eq!(ships(&(&whole - &cut).unwrap(), 300), None);
}

#[test]
fn a_ship_that_joins_a_stream_is_counted_only_once_the_law_holds() {
    // Six cells at the head of the stream, which turn into a glider there in one generation.
    let gun = Universe::from(built_in("gosper-gun"));
    let head = (&gun.after(90u32).unwrap() - &gun.after(60u32).unwrap()).unwrap();
    let parents = Rect::new(34, 18, 10, 10);
    let parent =
        (0..100).map(|it| (parents.x() + it % 10, parents.y() + it / 10)).find_map(|cell| {
            let mut parent = head.clone();
            parent.set(cell, true).unwrap();
            let is_free =
                parent.find(&built_in("glider"), &Control::new()).unwrap().iter().count() > 0;
            (!is_free && parent.after(4u8).unwrap() == head.after(4u8).unwrap()).then_some(parent)
        });
    let joined = (&gun.after(60u32).unwrap() | &parent.unwrap()).unwrap();
    assert_eq!([0, 3000].map(|at| ships(&joined, at)), [None, Some(103)]);
}

#[test]
fn parts_that_are_far_apart_are_identified_in_their_places() {
    let [low, high] = [i64::MIN + 99, i64::MAX - 99];
    let gun = moved("gosper-gun", high, -7) | moved("beacon", low, low) | moved("lwss", 0, high);
    let Identity::Gun(gun) = proved(gun) else { panic!("it is a gun") };
    let ship = cells("bo$2bo$3o!").translated(high + 19, -2).unwrap();
    assert_eq!((&gun.streams[0].ship, gun.streams[0].lane), (&ship, i128::from(high) + 21));
    assert_eq!(gun.ships_emitted(&3000u32.into()), Some(100u8.into()));

    // Some of this ash lies beyond the range of a `Pattern`.
    let pair = moved("r-pentomino", high, 5) | moved("blinker", low, 0);
    let Identity::Settles(ash) = proved(pair) else { panic!("it settles") };
    assert_eq!((ash.lifespan, ash.population, ash.objects.len()), (1103, 119, 26));
}

#[test]
fn a_ship_that_is_aimed_at_a_far_part_is_not_passed_over() {
    // The blocks in between are on no lane, but make the gaps of one axis narrow more.
    let others = (1..9).map(|it| moved("block", it << 58, -1000)).reduce(|a, b| a | b).unwrap();
    for name in ["glider", "gosper-gun"] {
        let lane = if name == "glider" { 0 } else { 14 };
        let is_proved = |aside: i64| {
            let target = moved("block", (1 << 62) + lane + aside, 1 << 62);
            let universe = Universe::from(built_in(name) | target | &others);
            let identity = universe.identify_with(2000, &mut Control::new()).unwrap();
            !matches!(identity, Identity::Undecided { .. })
        };
        assert_eq!([0, 500].map(is_proved), [false, true], "{name}");
    }
}

#[test]
fn every_proved_kind_answers_for_any_generation() {
    for name in ["glider", "pulsar", "diehard", "r-pentomino"] {
        proved(built_in(name));
    }
    proved(moved("gosper-gun", 1 << 62, -(1 << 61)));
}

#[test]
fn the_ships_that_have_left_are_those_of_a_real_run() {
    let (mut random, mut answered) = (fastrand::Rng::with_seed(1), 0);
    for case in 0..40 {
        let is_rake = random.bool();
        let engine = if is_rake { cells(SPACE_RAKE) } else { built_in("gosper-gun") };
        let engine = engine.transformed(random.choice(Symmetry::ALL).unwrap()).unwrap();
        let alone = Universe::from(engine).after(random.u32(..200)).unwrap();
        let gliders = |after: u32| {
            alone.after(after).unwrap().find(&built_in("glider"), &Control::new()).unwrap()
        };
        // The obstacle lies where the first glider will be, long after it has left.
        let places = Vec::from_iter(gliders(random.u32(550..1000)).iter().map(|it| (it.x, it.y)));
        let weight = if is_rake { 1 } else { -2 };
        let (x, y) = places.into_iter().min_by_key(|(x, y)| x * x + y * y * weight).unwrap();
        let obstacle = built_in(random.choice(["block", "beehive", "blinker"]).unwrap());
        let obstacle = Universe::from(obstacle).translated(x + random.i64(-4..5), y).unwrap();
        let both = (&alone | &obstacle).unwrap();
        let identity = both.identify_with(4000, &mut Control::new()).unwrap();
        let generation = random.u32(..1500);
        let at = identity.at(&generation.into(), &mut Control::new()).unwrap();
        if let Some(ships) = at.and_then(|at| at.ships) {
            assert_eq!(ships, gliders(generation).count(), "case {case}");
            answered += 1;
        }
    }
    assert!(answered >= 10, "only {answered} cases were answered");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn nothing_wrong_is_claimed_of_things_near_a_stream(
        name in select(&["block", "blinker", "glider", "pentadecathlon", "lwss"][..]),
        symmetry in select(&Symmetry::ALL[..]),
        distance in select(&[-20_000i64, 90, 900, 20_000][..]),
        side in -25i64..40,
    ) {
        let thing = built_in(name).transformed(symmetry).unwrap();
        let universe = Universe::from(&built_in("gosper-gun") | &thing.translated(distance + side, distance).unwrap());
        let identity = universe.identify_with(1500, &mut Control::new()).unwrap();
        if !matches!(identity, Identity::Undecided { .. }) {
            assert_predicts(&universe, &identity);
        }
    }
}
