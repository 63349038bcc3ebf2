//! Listing objects and rewinding them, envelopes, and the lanes of ships.

use std::collections::HashSet;

use lifeplane::analysis::Identity;
use lifeplane::{
    BigInt, Control, Engine, Error, Match, Options, Pattern, Rule, Symmetry, Universe,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{ENGINES, built_in, cells, moved, on, rule, seeded, soup, stepped, ten_to};

const SHIPS: [&str; 4] = ["glider", "lwss", "hwss", "loafer"];
const OBJECTS: [&str; 9] =
    ["block", "eater", "blinker", "beacon", "pulsar", "pentadecathlon", "glider", "mwss", "loafer"];

const QUEEN_BEE_SHUTTLE: &str = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";

/// One of some built-in patterns, in any phase and orientation.
fn posed(names: &'static [&'static str]) -> impl Strategy<Value = Pattern> {
    (select(names), 0..30u64, select(&Symmetry::ALL[..])).prop_map(|(name, phase, symmetry)| {
        stepped(built_in(name), Rule::LIFE, phase).transformed(symmetry).unwrap()
    })
}

/// Two gliders in the last generation before they affect each other.
fn about_to_collide() -> [Pattern; 2] {
    let mut pair =
        [built_in("glider"), moved("glider", -2, -14).transformed(Symmetry::FlipVertical).unwrap()];
    loop {
        let next = pair.clone().map(|it| it.after(1).unwrap());
        if (&pair[0] | &pair[1]).after(1).unwrap() != &next[0] | &next[1] {
            return pair;
        }
        pair = next;
    }
}

fn ships(universe: &Universe, ship: &Pattern) -> Vec<Match> {
    universe.find(ship, &Control::new()).unwrap().iter().collect()
}

fn flight(ship: &Pattern, sought: &Pattern) -> (&'static str, BigInt, BigInt) {
    let [found] = ships(&ship.clone().into(), sought).try_into().unwrap();
    (found.direction.unwrap(), found.lane.unwrap(), found.time.unwrap())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn rewinding_undoes_running_forwards(
        objects in prop::collection::vec((posed(&OBJECTS), -12..12i64, -12..12i64), 1..6),
        generations in 0..90u64,
    ) {
        let placed = |(at, (cells, x, y)): (i64, &(Pattern, i64, i64))| cells.translated(80 * at - 150 + x, *y).unwrap();
        let parts: Vec<Pattern> = (0..).zip(&objects).map(placed).collect();
        let start: Pattern = parts.iter().flatten().collect();
        let apart: HashSet<_> = parts.iter().map(|it| it.after(generations).unwrap()).collect();
        let later = stepped(start.clone(), Rule::LIFE, generations);
        prop_assume!(later == apart.iter().flatten().collect());

        prop_assert_eq!(later.rewound(generations).unwrap(), start);
        prop_assert_eq!(HashSet::from_iter(later.objects().unwrap().into_iter().map(|it| it.cells)), apart);
    }

    #[test]
    fn ash_is_rewound_to_a_true_past_or_as_far_as_its_collision(seed: u64, back in 1..400u64) {
        let ash = soup(seed, 8).after(50_000).unwrap();
        let back = match ash.rewound(back) {
            Err(Error::Collision { generations, .. }) => u64::try_from(generations).unwrap() - 1,
            _ => back,
        };
        prop_assert_eq!(ash.rewound(back).unwrap().after(back).unwrap(), ash);
    }

    #[test]
    fn an_envelope_is_the_union_of_the_generations(
        seed: u64,
        (x, y) in (-40..10i64, -40..10i64),
        engine in select(&ENGINES[..]),
        (before, generations) in (0..9u64, 0..300u64),
        name in select(&["B3/S23", "B36/S23", "B3/S2-i34q", "B3/S23:T100,90", "B3/S23:K84*,90", "B3/S23:P90,0", "B017/S01"][..]),
    ) {
        let (start, rule) = (soup(seed, 12).translated(x, y).unwrap(), rule(name));
        let options = Options::new().engine(engine);
        let mut universe = Universe::new_with(start.clone(), rule, options).unwrap_or_else(|_| Universe::new(start.clone(), rule));
        universe.advance(before).unwrap();
        let all = start.generations(rule).skip(before as usize).take(generations as usize + 1);
        let expected: Pattern = all.flat_map(Result::unwrap).collect();
        prop_assert_eq!(universe.envelope(generations).unwrap().to_pattern().unwrap(), expected);
    }

    #[test]
    fn ships_on_one_lane_follow_each_other_by_their_times(
        (name, symmetry) in (select(&SHIPS[..]), select(&Symmetry::ALL[..])),
        (phase, delay, given) in (0..8u64, 0..99u64, 0..8u64),
        (x, y, dx, dy) in (-50..50i64, -50..50i64, -3..=3i64, -3..=3i64),
    ) {
        let sought = built_in(name);
        let last = sought.after(phase).unwrap().transformed(symmetry).unwrap().translated(x, y).unwrap();
        let (direction, lane, time) = flight(&last, &sought);
        prop_assert_eq!(flight(&last.after(delay).unwrap(), &sought), (direction, lane.clone(), &time - delay));

        let otherwise = sought.after(given).unwrap().transformed(Symmetry::Transpose).unwrap();
        let later = Universe::from(last.clone()).after(delay).unwrap();
        let [found] = ships(&later, &otherwise).try_into().unwrap();
        prop_assert_eq!((found.lane.as_ref(), found.time.as_ref()), (Some(&lane), Some(&time)));
        let exact = later.find_exact(&later.to_pattern().unwrap(), &Control::new()).unwrap().iter().next().unwrap();
        prop_assert_eq!((exact.lane, exact.time), (found.lane, found.time));

        let neighbour = last.translated(dx, dy).unwrap();
        let (_, its_lane, its_time) = flight(&neighbour, &sought);
        let after = |it: &Pattern, time: &BigInt| it.after((time + 1000u32).try_into().unwrap()).unwrap();
        prop_assert_eq!(its_lane == lane, after(&neighbour, &its_time) == after(&last, &time));
    }
}

#[test]
fn a_collision_is_two_objects_and_becomes_a_synthesis() {
    let pair = about_to_collide();
    let collision = &pair[0] | &pair[1];
    let objects = collision.objects().unwrap();
    assert!(objects.len() == 2 && objects.iter().all(|it| it.name == Some("glider")));
    let earlier = pair.map(|it| it.rewound(1001).unwrap());
    assert_eq!(collision.rewound(1001).unwrap(), &earlier[0] | &earlier[1]);
}

#[test]
fn a_ship_that_will_collide_keeps_the_sparks_that_are_about_to_die() {
    for ship in built_in("hwss").generations(Rule::LIFE).take(4).flatten() {
        let both = &ship | &(moved("block", -30, 1) | moved("block", 30, 1));
        assert!(both.objects().unwrap().iter().any(|it| it.cells == ship));
    }
}

#[test]
fn an_oscillator_stays_whole_when_a_ship_is_about_to_hit_it() {
    let oscillators = [(built_in("pulsar"), 3), (cells(QUEEN_BEE_SHUTTLE), 30)];
    for (oscillator, period) in oscillators {
        for phase in (0..period).map(|time| oscillator.after(time).unwrap()) {
            let both = &phase | &moved("glider", 3, -8);
            let mut periods = Vec::from_iter(both.objects().unwrap().iter().map(|it| it.period));
            periods.retain(|&it| it != 4);
            assert_eq!(periods, [period], "{both}");
            assert_eq!(both.rewound(50).unwrap().after(50).unwrap(), both);
        }
    }
}

#[test]
fn what_cannot_be_rewound_is_named() {
    let chaos = &built_in("block") | &moved("r-pentomino", 900, 40);
    assert!(matches!(chaos.rewound(1), Err(Error::NotPeriodic(cell)) if cell == (901, 40).into()));

    let past_a_block = &built_in("block") | &moved("glider", 100, 100);
    let error = past_a_block.rewound(u64::MAX).unwrap_err();
    let Error::Collision { objects, generations, .. } = &error else { panic!("{error}") };
    assert!(
        objects.contains("the glider at (100, 100)") && objects.contains("the block at (0, 0)")
    );
    let most = u64::try_from(generations).unwrap() - 1;
    assert!(past_a_block.rewound(most).is_ok() && past_a_block.rewound(most + 1).is_err());
}

#[test]
fn rewinding_goes_any_distance_and_takes_the_generation_back() {
    let start = Universe::from(&built_in("glider") | &moved("pulsar", 40, -40));
    let earlier = start.rewound(ten_to(100) + 7u8).unwrap();
    assert_eq!(
        (earlier.generation(), earlier.after(ten_to(100) + 7u8).unwrap()),
        (0u8.into(), start.clone())
    );
    assert_eq!(start.after(10u8).unwrap().rewound(4u8).unwrap().generation(), 6u8.into());
}

#[test]
fn rewinding_works_on_a_torus_and_under_a_rule_that_strobes() {
    let torus = Universe::new(built_in("glider"), rule("B3/S23:T12,12"));
    assert_eq!(torus.rewound(31u8).unwrap().after(31u8).unwrap(), torus);

    let soups =
        (0..40).map(|seed| Universe::new(soup(seed, 5), rule("B017/S01")).after(501u16).unwrap());
    let mut rewound = 0;
    for (universe, back) in soups.zip([1u16, 2, 601, 602].into_iter().cycle()) {
        if let Ok(earlier) = universe.rewound(back) {
            assert_eq!(earlier.after(back).unwrap(), universe);
            rewound += usize::from(earlier != universe);
        }
    }
    assert!(rewound > 4);
}

#[test]
fn a_ship_is_rewound_round_a_large_torus_and_as_far_as_a_wall() {
    for (grid, back) in
        [("T1000,999", 10_001u32), ("T1000,0", 4_003), ("P200,200", 301), ("K200*,200", 302)]
    {
        let ship = Universe::new(built_in("glider"), rule(&format!("B3/S23:{grid}")));
        assert_eq!(ship.objects().unwrap().len(), 1);
        assert_eq!(ship.rewound(back).unwrap().after(back).unwrap(), ship, "{grid}");
    }
    let walled =
        Universe::new(&built_in("glider") | &moved("block", 50, 0), rule("B3/S23:P200,200"));
    let error = walled.rewound(1000u32).unwrap_err().to_string();
    assert!(error.contains("the glider at (0, 0) and the edge of the grid"), "{error}");
}

#[test]
fn a_ship_is_rewound_while_it_lies_across_the_seams_of_a_torus() {
    for (grid, name, times) in [("T200,199", "glider", 385..410u32), ("T1000,0", "lwss", 990..1015)]
    {
        let start = Universe::new(built_in(name), rule(&format!("B3/S23:{grid}")));
        for time in times {
            let later = start.after(time).unwrap();
            let [ship] = later.objects().unwrap().try_into().unwrap();
            assert_eq!(ship.cells, later.to_pattern().unwrap());
            assert_eq!(later.rewound(time).unwrap(), start, "{grid} at {time}");
        }
    }
}

#[test]
fn a_pattern_that_repeats_is_split_wherever_it_lies_or_refused_for_lack_of_memory() {
    for (x, apart) in [(0, 100), (1 << 62, 100), (-1 << 62, i64::MAX)] {
        let blocks = &moved("block", x, 0) | &moved("block", x + apart, 0);
        assert_eq!(blocks.objects().unwrap().len(), 2);
    }
    let fleet: Pattern =
        (0..4096).flat_map(|at| moved("glider", at % 64 * 8, at / 64 * 8)).collect();
    let tight =
        Universe::new_with(fleet.clone(), Rule::LIFE, Options::new().memory(4 << 20)).unwrap();
    assert!(matches!(tight.objects(), Err(Error::OutOfMemory { .. })));
    assert_eq!(fleet.objects().unwrap().len(), 4096);
}

#[test]
fn objects_far_from_the_origin_keep_their_places() {
    let far = i64::MAX - 1000;
    let ash = &moved("block", far, 7) | &moved("glider", far + 50, 20);
    assert_eq!(
        ash.objects().unwrap().into_iter().flat_map(|it| it.cells).collect::<Pattern>(),
        ash
    );
    let identity = Universe::from(ash).identify().unwrap();
    assert!(matches!(identity, Identity::Settles(_)));
    assert!(
        identity.to_json().contains(&format!(r#""name":"block","period":1,"x":"{far}","y":"7""#))
    );
}

#[test]
fn an_envelope_ends_once_the_cells_come_round() {
    for name in ["block", "blinker", "pentadecathlon"] {
        assert_eq!(
            built_in(name).envelope(u64::MAX).unwrap(),
            built_in(name).envelope(15).unwrap()
        );
    }
    let options = Options::new().memory(1 << 20);
    let glider = Universe::new_with(built_in("glider"), Rule::LIFE, options).unwrap();
    assert!(matches!(glider.envelope(u64::MAX), Err(Error::OutOfMemory { .. })));
}

#[test]
fn the_envelope_of_a_long_run_has_the_ships_that_were_in_flight() {
    let mut gun = on(Engine::Tiles, built_in("gosper-gun"));
    gun.advance(20_000).unwrap();
    let generations = gun.to_pattern().unwrap().generations(Rule::LIFE).take(10);
    assert_eq!(
        gun.envelope(9).unwrap().to_pattern().unwrap(),
        generations.flat_map(Result::unwrap).collect()
    );
}

#[test]
fn a_guns_stream_reads_off_as_delays_and_a_block_has_no_lane() {
    let gun = Universe::from(built_in("gosper-gun")).after(3000u16).unwrap();
    let stream = ships(&gun, &built_in("glider"));
    assert!(
        stream.iter().all(|it| (it.direction, &it.lane) == (Some("south-east"), &stream[0].lane))
    );
    let mut times = Vec::from_iter(stream.into_iter().flat_map(|it| it.time));
    times.sort();
    assert!(times.len() == 100 && times.windows(2).all(|pair| &pair[1] - &pair[0] == 30.into()));

    let block = &ships(&gun, &built_in("block"))[0];
    assert_eq!((block.direction, &block.lane, &block.time), (None, &None, &None));
}
