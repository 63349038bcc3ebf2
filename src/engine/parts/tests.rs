//! Every skip is held to HashLife, on scenes in which parts only just meet or only just miss.

use fastrand::Rng;

use super::*;
use crate::engine::Simulation;
use crate::engine::scenes::*;
use crate::pattern::Pattern;
use crate::platform::simd_levels;
use crate::rule::Rule;

const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const OCTAGON: &str = "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!";
const FIGURE_EIGHT: &str = "3o$3o$3o$3b3o$3b3o$3b3o!";
const SHUTTLE: &str = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";

/// Ships of periods 12 and 16 that go east at c/2.
const SCHICK_ENGINE: &str =
    "15bo2bo$19bo$15bo3bo$5b2o9b4o$4b2o5b3o$3o6b2ob2o$4b2o5b3o$5b2o9b4o$15bo3bo$19bo$15bo2bo!";
const COE_SHIP: &str = "4b6o$2b2o5bo$2obo5bo$4bo3bo$6bo$6b2o$5b4o$5b2ob2o$7b2o!";

struct Scene {
    simulation: Simulation,
    first_window: u64,
    credit: u64,
}

impl Scene {
    fn new(cells: Pattern) -> Self {
        Self::under(cells, Rule::LIFE)
    }

    fn under(cells: Pattern, rule: Rule) -> Self {
        let simulation = Simulation::new(cells, rule, Budget::UNLIMITED, None);
        Self { simulation, first_window: FIRST_WINDOW, credit: 5_000 }
    }

    /// Whether so many generations are skipped. If they are, the cells must be right.
    fn is_skipped(&mut self, generations: impl Into<BigUint>) -> bool {
        let (generations, simulation) = (generations.into(), &mut self.simulation);
        let skip = Skip::new(&simulation.converter, &generations, self.credit, simulation.spare());
        let skipped = skip.outcome_from(&simulation.board, self.first_window);
        skipped.map(|it| assert_agrees_with_hashlife(&it, simulation, generations)).is_some()
    }
}

/// Checks many scenes, of which a good share must be skipped, and a good share not.
fn check_mixed(count: usize, mut scene: impl FnMut(&mut Rng) -> Scene) {
    let mut rng = Rng::with_seed(1);
    let skipped = (0..count).filter(|_| scene(&mut rng).is_skipped(ROUND * rng.u64(600..700)));
    let skipped = skipped.count();
    assert!((count / 10..count * 9 / 10).contains(&skipped), "{skipped} of {count}");
}

#[test]
fn oscillators_are_skipped_unless_their_sparks_touch() {
    let kinds = [PENTADECATHLON, OCTAGON, FIGURE_EIGHT, SHUTTLE, BLOCK, "3o!"];
    check_mixed(1_000, |rng| {
        let cells = (0..2).flat_map(|_| strewn(kinds[rng.usize(..6)], 7, rng)).collect();
        Scene { first_window: ROUND, ..Scene::new(cells) }
    });
}

#[test]
fn ships_are_skipped_unless_they_will_meet_something() {
    let kinds = [GLIDER, GLIDER, LIGHTWEIGHT, LOAFER, COE_SHIP, PENTADECATHLON, BLOCK];
    check_mixed(500, |rng| {
        let cells = (0..4).flat_map(|_| strewn(kinds[rng.usize(..7)], 90, rng)).collect();
        Scene { first_window: 16, ..Scene::new(cells) }
    });
}

#[test]
fn ships_of_one_velocity_are_skipped_unless_they_touch() {
    check_mixed(500, |rng| {
        let [schick, coe] = [SCHICK_ENGINE, COE_SHIP].map(|it| after(shape(it), rng.u64(..16)));
        let coe =
            at(&mirrored(&coe, 1, [1, -1][rng.usize(..2)]), rng.i64(-22..22), rng.i64(-12..22));
        Scene { first_window: 16, ..Scene::new(&schick | &coe) }
    });
}

#[test]
fn close_ships_of_one_velocity_need_a_window_of_their_common_period() {
    let (simulation, generations) = (Scene::new(Pattern::new()).simulation, BigUint::ZERO);
    let mut skip = Skip::new(&simulation.converter, &generations, 1_000, Budget::UNLIMITED);
    let course = Course { hull: Zone::at((0, 0)), velocity: Velocity::new((1, 0), 2) };
    for period in [12, 16] {
        skip.enlist(Part { course, period }, &Default::default());
    }
    let stay_apart = [40, 48].map(|window| {
        skip.window = window;
        skip.stay_apart()
    });
    assert_eq!(stay_apart, [false, true]);
}

#[test]
fn a_course_holds_its_part_at_all_times() {
    let mut cells = shape(COE_SHIP);
    let (simulation, generations) = (Scene::new(Pattern::new()).simulation, BigUint::ZERO);
    let canvas = |cells: &Pattern| Canvas::of_cells(cells, Budget::UNLIMITED).unwrap();
    let envelope = (0..=16).flat_map(|time| after(cells.clone(), time)).collect();
    let mut skip = Skip::new(&simulation.converter, &generations, 1_000, Budget::UNLIMITED);
    skip.window = 16;
    let (first, second) = (canvas(&cells), canvas(&after(cells.clone(), ROUND)));
    skip.separate(canvas(&envelope), [&first, &second]).unwrap();
    let course = skip.convoys.values().next().unwrap().course;
    for time in 0..40 {
        let zone = course.zone_at(time);
        assert_eq!(zone.union(Zone::around(&cells).unwrap()), zone, "at {time}");
        cells.step().unwrap();
    }
}

#[test]
fn a_ship_may_be_caught_just_after_the_window() {
    check_mixed(1_000, |rng| {
        let ahead = after(shape(COE_SHIP), rng.u64(..16));
        let crossing = after(shape(GLIDER), rng.u64(..4));
        let cells = &ahead | &at(&crossing, rng.i64(-40..25), rng.i64(-20..20));
        Scene { first_window: 16, ..Scene::new(cells) }
    });
}

#[test]
fn a_gun_and_a_period_longer_than_the_credit_are_not_skipped() {
    assert!(!Scene::new(shape(GUN)).is_skipped(8_000u32));
    let shuttles = || Scene::new((0..40).flat_map(|i| at(&shape(SHUTTLE), 0, 20 * i)).collect());
    assert!(!Scene { credit: 1_000, ..shuttles() }.is_skipped(8_000u32));
    assert!(Scene { credit: 100_000, ..shuttles() }.is_skipped(8_000u32));
}

#[test]
fn a_wide_part_that_has_not_come_round_ends_the_try() {
    // Shuttles that share their blocks are one part.
    let is_skipped = |first_window, spacing: i64| {
        let cells = (0..16).flat_map(|i| at(&shape(SHUTTLE), spacing * i, 0)).collect();
        Scene { first_window, credit: 50_000, ..Scene::new(cells) }.is_skipped(8_000u32)
    };
    assert_eq!(
        [(24, 30), (32, 20), (24, 20)].map(|it| is_skipped(it.0, it.1)),
        [true, true, false]
    );
}

#[test]
fn parts_go_far_beyond_i64_on_every_instruction_set() {
    let east = &at(&shape(SCHICK_ENGINE), 99, 0) | &at(&shape(COE_SHIP), 70, 40);
    let others = [(GLIDER, 50, 90), (LOAFER, -90, 3), (SHUTTLE, -9, -50), (OCTAGON, 0, 0)];
    let cells: Pattern = others.iter().flat_map(|&(it, x, y)| at(&shape(it), x, y)).collect();
    for (level, exponent) in simd_levels().into_iter().zip([40, 30, 19]) {
        let mut scene = Scene::new(at(&(&cells | &east), i64::MIN / 2, i64::MAX / 2));
        (scene.simulation.converter.simd, scene.credit) = (level, 50_000);
        assert!(scene.is_skipped(BigUint::from(10u8).pow(exponent) + 24u8));
    }
}

#[test]
fn ash_is_skipped_under_other_rules() {
    for rule in ["B36/S23", "B3/S2-i34q", "B3678/S34678", "B2/S34H"] {
        let (rule, mut rng) = (rule.parse().unwrap(), Rng::with_seed(2));
        let skipped = (0..20).filter(|_| {
            let mut ash = soup(&mut rng, 14);
            (0..300).for_each(|_| ash.step_with(&rule).unwrap());
            Scene::under(ash, rule).is_skipped(4_008u32)
        });
        assert!(skipped.count() >= 10, "{rule}");
    }
}

#[test]
fn nothing_is_skipped_without_room_or_at_the_end_of_i64() {
    let mut cramped = Scene::new(shape(OCTAGON));
    cramped.simulation.set_budget(Budget::new(4_000));
    assert!(!cramped.is_skipped(8_000u32));
    assert!(!Scene::new(at(&shape(OCTAGON), i64::MAX - 7, 0)).is_skipped(8_000u32));

    // HashLife has taken the glider beyond it.
    let mut scene = Scene::new(&shape(OCTAGON) | &at(&shape(GLIDER), 50, 50));
    assert!(scene.is_skipped(1u128 << 70));
    assert!(!scene.is_skipped(8_000u32));
}

#[test]
fn auto_skips_a_collection_that_hashlife_would_work_at_for_long() {
    let mut rng = Rng::with_seed(3);
    let kinds = [PENTADECATHLON, OCTAGON, FIGURE_EIGHT, SHUTTLE];
    let place = |i: i64| at(&strewn(kinds[rng.usize(..4)], 3, &mut rng), i % 12 * 60, i / 12 * 60);
    let cells: Pattern = (0..144).flat_map(place).collect();
    let mut simulation = Simulation::new(cells.clone(), Rule::LIFE, Budget::UNLIMITED, None);
    simulation.advance(&mut (BigUint::from(10u8).pow(900) * 120u8 + 5u8), Brake::NONE).unwrap();
    assert_eq!(
        simulation.board.to_pattern(crate::Rect::EVERYTHING, Budget::UNLIMITED).unwrap(),
        after(cells, 5)
    );
    let Board::Tree(life) = &simulation.board else { panic!("a skip ends in a tree") };
    assert!(life.work() < 5_000, "{}", life.work());
}
