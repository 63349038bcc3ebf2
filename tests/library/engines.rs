//! Every engine against the sparse one.

use lifeplane::{
    BigRect, BigUint, Engine, Error, Options, Pattern, Rect, Rule, Symmetry, Universe,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{ENGINES, built_in, moved, on, rule, seeded, soup, stepped, ten_to};

const RULES: &[&str] =
    &["B3/S23", "B3/S23", "B36/S23", "B3678/S34678", "B3/S023", "B3/S2-i34q", "B2/S34H", "B23/S1V"];

#[derive(Clone, Debug)]
enum Action {
    Advance(u64),
    Set(i64, i64, bool),
    Paste(u64, i64, i64),
    Rule(&'static str),
    Engine(Engine),
    Snapshot,
}

fn action() -> impl Strategy<Value = Action> {
    let near = || -50..50i64;
    prop_oneof![
        4 => (0..12u64).prop_map(Action::Advance),
        3 => (0..70u64).prop_map(Action::Advance),
        3 => (near(), near(), any::<bool>()).prop_map(|(x, y, alive)| Action::Set(x, y, alive)),
        2 => (any::<u64>(), near(), near()).prop_map(|(seed, x, y)| Action::Paste(seed, x, y)),
        1 => select(RULES).prop_map(Action::Rule),
        2 => select(&ENGINES).prop_map(Action::Engine),
        1 => Just(Action::Snapshot),
    ]
}

fn assert_holds(universe: &Universe, expected: &Pattern) {
    assert_eq!(&universe.to_pattern().unwrap(), expected);
    assert_eq!(universe.population(), expected.population().into());
    assert_eq!(universe.bounds(), expected.bounds().map(BigRect::from));
    assert_eq!(universe.digest().unwrap(), Universe::from(expected.clone()).digest().unwrap());
    let window = Rect::new(-13, -30, 41, 37);
    let inside: Pattern = expected.iter().filter(|&cell| window.contains(cell)).collect();
    assert_eq!(universe.window(window).unwrap(), inside);
    assert!((-30..30).all(|i| universe.get((i, -i)) == expected.contains((i, -i))));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_mix_of_steps_edits_rules_and_engines_agrees(
        seed: u64,
        engine in select(&ENGINES),
        actions in prop::collection::vec(action(), 1..24),
    ) {
        let mut expected = soup(seed, 30).translated(-20, -11).unwrap();
        let mut universe = on(engine, expected.clone());
        for action in actions {
            match action {
                Action::Advance(generations) => {
                    universe.advance(generations).unwrap();
                    expected = stepped(expected, universe.rule(), generations);
                }
                Action::Set(x, y, alive) => {
                    universe.set((x, y), alive).unwrap();
                    if alive { expected.insert((x, y)) } else { expected.remove((x, y)) };
                }
                Action::Paste(seed, x, y) => {
                    universe.paste(&soup(seed, 9), (x, y)).unwrap();
                    expected |= soup(seed, 9).translated(x, y).unwrap();
                }
                Action::Rule(text) => universe.set_rule(rule(text)).unwrap(),
                Action::Engine(engine) => universe.set_engine(engine).unwrap(),
                Action::Snapshot => universe = universe.clone(),
            }
            assert_holds(&universe, &expected);
        }
    }

    #[test]
    fn bounded_grids_of_any_size_agree(
        seed: u64,
        kind in select(&['T', 'P']),
        (width, height) in (0..80u32, 0..80u32),
        base in select(RULES),
        steps in prop::collection::vec(1..30u64, 1..5),
    ) {
        let rule = rule(&format!("{base}:{kind}{width},{height}"));
        let mut expected = soup(seed, 80).translated(-40, -40).unwrap();
        let mut universe = Universe::new(expected.clone(), rule);
        for generations in steps {
            universe.advance(generations).unwrap();
            expected = stepped(expected, rule, generations);
            assert_holds(&universe, &expected);
        }
    }

    #[test]
    fn two_jumps_equal_their_sum(seed: u64, a: u64, b: u128, shift in 0..120u32) {
        let (a, b) = (BigUint::from(a >> (shift / 2)), BigUint::from(b >> shift));
        let (mut twice, mut once) = (on(Engine::HashLife, soup(seed, 8)), on(Engine::Auto, soup(seed, 8)));
        twice.advance_big(&a).unwrap();
        twice.advance_big(&b).unwrap();
        once.advance_big(&(a + b)).unwrap();
        prop_assert_eq!(twice.generation(), once.generation());
        prop_assert_eq!(twice.bounds(), once.bounds());
        prop_assert_eq!(twice.digest().unwrap(), once.digest().unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Lone ships leave the tiles, and must be back in time for whatever they meet.
    #[test]
    fn ships_far_apart_meet_as_they_should(
        ships in prop::collection::vec(
            (select(&["glider", "glider", "lwss"]), select(&Symmetry::ALL), 40..400i64, -9..9i64),
            1..7,
        ),
        target in select(&["block", "r-pentomino", "diehard", "pulsar"]),
        legs in prop::collection::vec((1..1200u64, any::<bool>()), 3),
    ) {
        let mut expected = built_in(target);
        for (name, symmetry, distance, aside) in ships {
            let (x, y) = if name == "lwss" { (2 * distance, 0) } else { (-distance, -distance) };
            expected |= moved(name, x, y + aside).transformed(symmetry).unwrap();
        }
        let mut universe = on(Engine::Tiles, expected.clone());
        for (generations, edits) in legs {
            let generations = if edits { generations } else { generations / 4 * 4 };
            universe.advance(generations).unwrap();
            expected = stepped(expected, Rule::LIFE, generations);
            assert_holds(&universe, &expected);
            assert!(expected.iter().all(|cell| universe.get(cell)));
            if let Some(cell) = expected.iter().min().filter(|_| edits) {
                universe.set(cell, false).unwrap();
                expected.remove(cell);
            }
        }
    }

    #[test]
    fn soups_that_shoot_at_each_other_agree_with_hashlife(seed: u64, gap in 150..700i64) {
        let place = |i: i64| soup(seed ^ i as u64, 24).translated(i % 3 * gap, i / 3 * gap).unwrap();
        let digests = [Engine::Tiles, Engine::HashLife].map(|engine| {
            let mut universe = on(engine, (0..9).flat_map(place).collect());
            universe.advance(8000).unwrap();
            (universe.population(), universe.digest().unwrap())
        });
        prop_assert_eq!(&digests[0], &digests[1]);
    }
}

#[test]
fn sleeping_tiles_wake_for_a_glider_and_for_an_edit() {
    for offset in 0..24 {
        let start = moved("block", 60 + offset, 60) | moved("blinker", -9, 23 + offset);
        let mut expected = start | moved("glider", offset, 0);
        let mut universe = on(Engine::Tiles, expected.clone());
        for generations in [403, 64, 1, 40] {
            universe.advance(generations).unwrap();
            expected = stepped(expected, Rule::LIFE, generations);
            assert_holds(&universe, &expected);
            universe.set((-8, 24 + offset), true).unwrap();
            expected.insert((-8, 24 + offset));
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let runs = [(Engine::Tiles, 1), (Engine::Tiles, 2), (Engine::Auto, 7), (Engine::HashLife, 0)];
    // The smaller soup dies down from being shared by two threads to being left to one.
    for (side, generations) in [(900, 301), (320, 3_001)] {
        let digests = runs.map(|(engine, threads)| {
            let options = Options::new().engine(engine).threads(threads);
            let mut universe = Universe::new_with(soup(4, side), Rule::LIFE, options).unwrap();
            universe.advance(generations).unwrap();
            universe.digest().unwrap()
        });
        assert_eq!(digests, [digests[0]; 4]);
    }
}

#[test]
fn a_budget_that_forces_constant_collection_changes_nothing() {
    for (start, generations) in [(soup(5, 64), 3000), (built_in("gosper-gun"), 1 << 30)] {
        let mut roomy = on(Engine::HashLife, start.clone());
        roomy.advance(generations).unwrap();
        for engine in [Engine::HashLife, Engine::Auto] {
            let options = Options::new().engine(engine).memory(150_000);
            let mut tight = Universe::new_with(start.clone(), Rule::LIFE, options).unwrap();
            tight.advance(generations).unwrap();
            assert_eq!(tight.digest().unwrap(), roomy.digest().unwrap());
            assert!(tight.memory_used() < roomy.memory_used());
        }
    }
}

#[test]
fn a_lone_glider_leaves_no_tiles_behind() {
    let mut glider = on(Engine::Tiles, built_in("glider"));
    glider.advance(1_000_000).unwrap();
    assert_eq!(glider.to_pattern().unwrap(), moved("glider", 250_000, 250_000));
    assert!(glider.memory_used() < 100_000, "{} bytes", glider.memory_used());
}

#[test]
fn a_collision_at_the_bottom_of_a_deep_tree_needs_little_stack() {
    let collide = || {
        let far = lifeplane::BigInt::from(ten_to(115));
        let mut scene = Universe::from(built_in("blinker")).translated(far.clone(), far).unwrap();
        scene.paste(&built_in("glider"), (0, 0)).unwrap();
        let mut near = Universe::from(&moved("blinker", 1_000, 1_000) | &built_in("glider"));
        scene.set_engine(Engine::HashLife).unwrap();
        scene.advance_big(&(ten_to(115) * 8u8)).unwrap();
        near.advance(80_000).unwrap();
        assert_eq!(scene.population(), near.population());
    };
    std::thread::Builder::new().stack_size(80 << 10).spawn(collide).unwrap().join().unwrap();
}

#[test]
fn the_gun_reaches_the_last_generation_on_a_small_stack() {
    let far = || {
        let mut gun = Universe::from(built_in("gosper-gun"));
        gun.advance_big(&ten_to(1000)).unwrap();
        assert_eq!(gun.population(), ten_to(1000) / 6u8 + 47u8);
        assert_eq!(gun.bounds().unwrap().width, ten_to(1000) / 4u8 + 18u8);
        assert!(gun.clone().get((0, 4)));
        assert!(matches!(gun.advance(1), Err(Error::Limit(_))));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(far).unwrap().join().unwrap();
}

#[test]
fn only_hashlife_and_auto_go_beyond_i64() {
    for engine in ENGINES {
        let start = moved("glider", i64::MAX - 12, 0);
        let mut glider = on(engine, start.clone());
        let outcome = glider.advance(400);
        if !matches!(engine, Engine::HashLife | Engine::Auto) {
            assert!(matches!(outcome, Err(Error::CoordinateOverflow)));
            let reached = glider.generation().try_into().unwrap();
            assert_eq!(glider.to_pattern().unwrap(), stepped(start, Rule::LIFE, reached));
        } else {
            outcome.unwrap();
            let there = BigRect::new(i128::from(i64::MAX) + 88, 100, 3u8, 3u8);
            assert_eq!(glider.window_big(&there).unwrap(), built_in("glider"));
            assert_eq!(glider.bounds(), Some(there));
            assert!(matches!(glider.set_engine(Engine::Tiles), Err(Error::CoordinateOverflow)));
        }
    }
}

#[test]
fn a_clone_is_an_independent_snapshot() {
    for engine in ENGINES {
        let mut universe = on(engine, built_in("acorn"));
        universe.advance(100).unwrap();
        let snapshot = universe.clone();
        std::thread::spawn(move || universe.advance(100)).join().unwrap().unwrap();
        assert_holds(&snapshot, &stepped(built_in("acorn"), Rule::LIFE, 100));
    }
}

#[test]
fn ships_in_flight_survive_edits_snapshots_and_a_change_of_rule() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut stream = Pattern::new();
    for place in (0..300).map(|ship| 9 * ship + rng.i64(0..4)) {
        stream.extend(&moved("glider", place, place));
    }
    let [mut flying, mut reference] =
        [Engine::Signals, Engine::HashLife].map(|engine| on(engine, stream.clone()));
    let debris = soup(1, 16);
    for (stage, generations) in [1001, 602, 700, 555].into_iter().enumerate() {
        for universe in [&mut flying, &mut reference] {
            match stage {
                1 => universe.paste(&debris, (2000, 2000)).unwrap(),
                2 => *universe = universe.clone(),
                3 => universe.set_rule(rule("B36/S23")).unwrap(),
                _ => {}
            }
            universe.advance(generations).unwrap();
        }
        let window = Rect::new(1000, 990, 70, 90);
        assert_eq!(flying.window(window).unwrap(), reference.window(window).unwrap());
        assert_eq!(
            (flying.population(), flying.bounds()),
            (reference.population(), reference.bounds())
        );
        assert_eq!(flying.to_pattern().unwrap(), reference.to_pattern().unwrap());
    }
}
