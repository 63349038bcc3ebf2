//! Every skip is held to HashLife, on scenes in which streams only just hit or only just miss.

use fastrand::Rng;

use super::*;
use crate::engine::scenes::*;
use crate::engine::{Board, Engine};
use crate::pattern::Pattern;
use crate::platform::{Budget, simd_levels};
use crate::rule::Rule;

const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
const TUB_STRETCHER: &str =
    "8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!";

const CREDIT: u64 = 1_000_000;

fn life(cells: Pattern) -> Simulation {
    Simulation::new(cells, Rule::LIFE, Budget::UNLIMITED, None)
}

/// Whether so many generations are skipped. If they are, the cells must be right.
fn is_skipped(mut simulation: Simulation, generations: impl Into<BigUint>) -> bool {
    let generations = generations.into();
    let skipped = outcome(&simulation, &generations, CREDIT, Brake::NONE);
    skipped.map(|it| assert_agrees_with_hashlife(&it, &mut simulation, generations)).is_some()
}

/// Checks many scenes, of which a good share must be skipped, and a good share not.
fn check_mixed(count: usize, mut scene: impl FnMut(&mut Rng) -> Pattern) {
    let mut rng = Rng::with_seed(1);
    let skipped =
        (0..count).filter(|_| is_skipped(life(scene(&mut rng)), rng.u32(1 << 16..1 << 20)));
    let skipped = skipped.count();
    assert!((count / 10..count * 9 / 10).contains(&skipped), "{skipped} of {count}");
}

#[test]
fn guns_rakes_and_wicks_reach_any_generation_from_any_place_and_phase() {
    let mut rng = Rng::with_seed(2);
    for rle in [GUN, SPACE_RAKE, TUB_STRETCHER] {
        for level in simd_levels().into_iter().cycle().take(24) {
            let mut simulation = life(strewn(rle, 1 << rng.u32(..58), &mut rng));
            simulation.converter.simd = level;
            let generations = (rng.u128(..) >> rng.u32(..116)) + 2_000;
            assert!(is_skipped(simulation, generations), "{rle} for {generations}");
        }
    }
}

#[test]
fn a_stream_is_skipped_unless_it_will_hit_something() {
    check_mixed(150, |rng| {
        let (kind, distance) = ([BLOCK, EATER, "3o!", "10o!"][rng.usize(..4)], rng.i64(50..9_000));
        &shape(GUN) | &at(&strewn(kind, 12, rng), distance + 14, distance)
    });
}

#[test]
fn a_stream_is_skipped_unless_a_ship_will_hit_it() {
    check_mixed(100, |rng| {
        // It crosses the lane just ahead of the first glider, or just behind it.
        let ship = mirrored(&after(shape(GLIDER), rng.u64(..4)), 1, -1);
        &shape(GUN) | &at(&ship, rng.i64(10..60), rng.i64(100..30_000))
    });
}

#[test]
fn two_engines_are_skipped_unless_their_streams_collide() {
    let kinds = [GUN, GUN, SPACE_RAKE, TUB_STRETCHER];
    check_mixed(100, |rng| (0..2).flat_map(|_| strewn(kinds[rng.usize(..4)], 300, rng)).collect());
}

#[test]
fn a_gun_is_skipped_under_other_rules() {
    for rule in ["B38/S238", "B3/S234c"] {
        let gun = Simulation::new(shape(GUN), rule.parse().unwrap(), Budget::UNLIMITED, None);
        assert!(is_skipped(gun, u64::MAX), "{rule}");
    }
}

#[test]
fn nothing_is_skipped_without_growth_credit_or_room_or_near_the_end_of_i64() {
    let (far, gun) = (BigUint::from(u64::MAX), life(shape(GUN)));
    assert!(!is_skipped(life(shape(GLIDER)), u64::MAX));
    assert!(!is_skipped(life(at(&shape(GUN), i64::MAX - 100, 0)), u64::MAX));
    assert!(outcome(&gun, &far, 2_000, Brake::NONE).is_none());
    let mut cramped = gun;
    cramped.set_budget(Budget::new(20_000));
    assert!(outcome(&cramped, &far, CREDIT, Brake::NONE).is_none());
}

#[test]
fn a_cancelled_run_builds_nothing() {
    let flag = std::sync::atomic::AtomicBool::new(true);
    let cancelled = Brake { cancel_flag: Some(&flag), ..Brake::NONE };
    assert!(outcome(&life(shape(GUN)), &u64::MAX.into(), CREDIT, cancelled).is_none());
}

#[test]
fn a_run_that_ends_before_the_proof_does_is_not_skipped() {
    let skipped = (0..1_200u32).step_by(7).filter(|&it| is_skipped(life(shape(GUN)), it));
    assert!((700..1_000).contains(&skipped.collect::<Vec<_>>()[0]));
}

#[test]
fn auto_skips_a_gun_to_a_googol() {
    let (mut gun, googol) = (life(shape(GUN)), BigUint::from(10u8).pow(100));
    gun.advance(&mut googol.clone(), Brake::NONE).unwrap();
    let Board::Tree(skipped) = &gun.board else { panic!("a skip ends in a tree") };
    assert_eq!((skipped.work(), &gun.used[..]), (0, &[Engine::Tiles, Engine::HashLife][..]));
    assert_agrees_with_hashlife(skipped.tree(), &mut life(shape(GUN)), googol);
}
