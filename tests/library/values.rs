//! Parsing, hashing, comparing, showing and resuming the library's values.

use std::hash::{BuildHasher, RandomState};

use lifeplane::{
    Engine, Error, Format, Options, Pattern, Rect, Rule, Symmetry, Universe, game_of_life, grid,
};

use crate::support::{rule, written};

const GLIDER: &str = "bo$2bo$3o!";

fn soup(seed: u64) -> Pattern {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..90).map(|_| (random.i64(-9..9), random.i64(-7..7))).collect()
}

#[test]
fn bool_boards_step_as_integers_do() {
    for (width, height) in [(0, 0), (0, 2), (1, 5), (5, 1), (15, 11)] {
        let window = Rect::new(-7, -5, width, height);
        let mut flags = soup(width).to_grid::<bool>(window).unwrap();
        let mut numbers = soup(width).to_grid::<u8>(window).unwrap();
        let mut sparse = flags.clone();
        game_of_life(&mut flags).unwrap();
        game_of_life(&mut numbers).unwrap();
        grid::step_sparse(&mut sparse).unwrap();
        assert_eq!(Pattern::from_grid(&flags).unwrap(), Pattern::from_grid(&numbers).unwrap());
        assert_eq!(flags, sparse);
    }
    let ragged = game_of_life(&mut [vec![true], vec![]]);
    assert!(matches!(ragged, Err(Error::RaggedRow { row: 1, .. })));
}

#[test]
fn the_hash_follows_the_cells_and_not_their_order() {
    let (hasher, pattern) = (RandomState::new(), soup(1));
    let mut roomy: Pattern = (0..1000).map(|x| (x, 99)).collect();
    roomy |= &pattern;
    roomy.retain(|cell| cell.y != 99);
    assert_eq!(hasher.hash_one(&pattern), hasher.hash_one(roomy));
    let [a, b] = [[(0, 0), (1, 1)], [(0, 1), (1, 0)]].map(Pattern::from);
    assert_ne!(hasher.hash_one(a), hasher.hash_one(b));
}

#[test]
fn after_agrees_with_single_steps() {
    for rule in ["B3/S23", "B36/S23", "B3/S23:T12,10"] {
        let rule: Rule = rule.parse().unwrap();
        for n in [0, 1, 16, 17, 60] {
            let stepped = soup(2).generations(rule).nth(n).unwrap().unwrap();
            assert_eq!(soup(2).after_with(n as u64, &rule).unwrap(), stepped, "{rule} {n}");
        }
    }
}

#[test]
fn the_canonical_form_ignores_place_and_orientation() {
    let form = soup(3).canonical().unwrap();
    for symmetry in Symmetry::ALL {
        let image = soup(3).transformed(symmetry).unwrap().translated(-77, 1 << 62).unwrap();
        assert_eq!(image.canonical().unwrap(), form);
    }
    assert_ne!(soup(4).canonical().unwrap(), form);
    assert_eq!(Pattern::new().canonical().unwrap(), Pattern::new());
    assert_eq!(Pattern::from([(i64::MIN, 0)]).canonical().unwrap(), Pattern::from([(0, 0)]));
    assert!(Pattern::from([(i64::MIN, 0), (0, 0)]).canonical().is_err());
}

#[test]
fn components_come_in_reading_order_and_do_not_wrap() {
    let (west, east) = (Pattern::from([(i64::MIN, 1)]), Pattern::from([(i64::MAX, 1)]));
    let vee = Pattern::from([(0, 0), (1, 1), (2, 0)]);
    assert_eq!((&west | &east | &vee).components(), [vee, west, east]);
}

#[test]
fn symmetries_compose_and_invert() {
    for first in Symmetry::ALL {
        assert_eq!(first.then(first.inverse()), Symmetry::Identity);
        for second in Symmetry::ALL {
            let in_turn = second.apply(first.apply((3, 7)).unwrap());
            assert_eq!(first.then(second).apply((3, 7)), in_turn);
        }
    }
}

#[test]
fn engines_are_parsed_by_name() {
    for engine in crate::support::ENGINES {
        assert_eq!(engine.to_string().to_uppercase().parse::<Engine>().unwrap(), engine);
    }
    assert!(matches!("quick".parse::<Engine>(), Err(Error::UnknownEngine(_))));
}

#[test]
fn only_counts_that_decide_are_listed() {
    let counts = |rule: &str| rule.parse::<Rule>().map(|it| (it.births(), it.survivals())).unwrap();
    assert_eq!(counts("B38/S08:T9"), (Some(vec![3, 8]), Some(vec![0, 8])));
    assert_eq!(counts("B2-a/S12"), (None, Some(vec![1, 2])));
    assert_eq!(counts("B2/S34H"), (None, None));
}

#[test]
fn a_universe_of_any_size_is_drawn_as_a_pattern_is() {
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        let mut universe = Universe::from(soup(5));
        universe.set_engine(engine).unwrap();
        universe.advance(3).unwrap();
        let pattern = soup(5).after(3).unwrap();
        assert_eq!(format!("{universe} {universe:5.4}"), format!("{pattern} {pattern:5.4}"));
    }
    let mut far: Universe = GLIDER.parse().unwrap();
    far.advance_big(&(lifeplane::BigUint::from(1u8) << 100)).unwrap();
    assert_eq!(far.to_string(), GLIDER.parse::<Pattern>().unwrap().to_string());
    let wide = Universe::from(Pattern::from([(i64::MIN, 0), (i64::MAX, 0)]));
    assert_eq!(format!("{wide:2}"), "O.\n(cropped from 18446744073709551616 x 1)");
}

#[test]
fn a_checkpoint_resumes_only_its_own_run() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.mc.gz");
    let mut run: Universe = GLIDER.parse().unwrap();
    let mut other_rule = run.clone();
    other_rule.set_rule("B36/S23".parse().unwrap()).unwrap();

    let origin = run.mark_origin().unwrap();
    run.advance(10).unwrap();
    run.save(&path).unwrap();
    assert_eq!(origin.resume(&path).unwrap().digest().unwrap(), run.digest().unwrap());
    for mut other in [other_rule, soup(6).into()] {
        let resumed = other.mark_origin().unwrap().resume(&path);
        assert!(matches!(resumed, Err(Error::WrongCheckpoint { .. })));
    }
    run.forget_origin();
    run.save(&path).unwrap();
    assert!(matches!(origin.resume(&path), Err(Error::NotACheckpoint(_))));
}

#[test]
fn any_change_of_cells_place_or_rule_drops_the_origin() {
    let mut run: Universe = GLIDER.parse().unwrap();
    run.mark_origin().unwrap();
    run.advance(10).unwrap();
    fn reread(run: &Universe, format: Format, options: Options) -> Universe {
        Universe::read_with(written(run, format).as_bytes(), options).unwrap()
    }
    let has_origin_after = |change: fn(&mut Universe)| {
        let mut changed = run.clone();
        change(&mut changed);
        changed.has_origin()
    };
    let changes: [fn(&mut Universe); 10] = [
        |it| it.set((50, 50), true).unwrap(),
        |it| it.set((3, 5), false).unwrap(),
        |it| it.paste(&soup(1), (50, 50)).unwrap(),
        |it| it.set_rule(rule("B36/S23")).unwrap(),
        |it| *it = it.translated(1, 0).unwrap(),
        |it| *it = it.cropped(Rect::new(0, 0, 4, 4)).unwrap(),
        |it| *it = (&*it ^ &soup(1).into()).unwrap(),
        |it| *it = reread(it, Format::Macrocell, Options::new().rule(rule("B3/S23:T99,99"))),
        |it| *it = reread(it, Format::Life106, Options::new()),
        |it| *it = reread(it, Format::Plaintext, Options::new().rule(Rule::LIFE)),
    ];
    assert_eq!(changes.map(has_origin_after), [false; 10]);
    let harmless: [fn(&mut Universe); 4] = [
        |it| it.set_rule(Rule::LIFE).unwrap(),
        |it| assert!(it.paste(&soup(1), (i64::MAX, 0)).is_err()),
        |it| *it = reread(it, Format::Rle, Options::new()),
        |it| *it = reread(it, Format::Macrocell, Options::new().rule(Rule::LIFE)),
    ];
    assert_eq!(harmless.map(has_origin_after), [true; 4]);
}
