//! Patterns that the engines' tests are put together from, and a check that they share.

use fastrand::Rng;
use num_bigint::BigUint;

use super::{Engine, Simulation};
use crate::geometry::Symmetry;
use crate::pattern::Pattern;
use crate::platform::Brake;
use crate::quadtree::Tree;
use crate::universe::Universe;

pub(super) const GLIDER: &str = "bo$2bo$3o!";
pub(super) const LIGHTWEIGHT: &str = "o2bo$4bo$o3bo$b4o!";
pub(super) const HEAVYWEIGHT: &str = "2b2o$o4bo$6bo$o5bo$b6o!";
pub(super) const LOAFER: &str = "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
pub(super) const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
pub(super) const EATER: &str = "2o$obo$2bo$2b2o!";
pub(super) const BLOCK: &str = "2o$2o!";

/// Mike Playle's Snark.
const SNARK: &str = "15bo$13b3o$12bo$12b2o7$2b2o$bobo5b2o$bo7b2o$2o2$14bo$10b2obobo$9bobobobo$6bo2bobobob2o$6b4ob2o2bo$10bo4bo$6b2o2bob3o$6b2o3b2o!";

pub(super) fn shape(rle: &str) -> Pattern {
    rle.parse::<Universe>().unwrap().to_pattern().unwrap()
}

pub(super) fn after(mut pattern: Pattern, generations: u64) -> Pattern {
    (0..generations).for_each(|_| pattern.step().unwrap());
    pattern
}

pub(super) fn at(pattern: &Pattern, x: i64, y: i64) -> Pattern {
    pattern.iter().map(|cell| (cell.x + x, cell.y + y)).collect()
}

pub(super) fn mirrored(pattern: &Pattern, x: i64, y: i64) -> Pattern {
    pattern.iter().map(|cell| (cell.x * x, cell.y * y)).collect()
}

pub(super) fn turned(pattern: &Pattern, rng: &mut Rng) -> Pattern {
    pattern.transformed(Symmetry::ALL[rng.usize(..8)]).unwrap()
}

/// In some phase, turned and placed at random.
pub(super) fn strewn(rle: &str, reach: i64, rng: &mut Rng) -> Pattern {
    let cells = turned(&after(shape(rle), rng.u64(..30)), rng);
    at(&cells, rng.i64(-reach..=reach), rng.i64(-reach..=reach))
}

/// Ships that follow each other at so many generations, with the last at the origin.
pub(super) fn stream(ship: &str, spacing: u64, count: usize) -> Pattern {
    let next = |ship: &Pattern| Some(after(ship.clone(), spacing));
    std::iter::successors(Some(shape(ship)), next).take(count).flatten().collect()
}

pub(super) fn soup(rng: &mut Rng, side: i64) -> Pattern {
    (0..side * side).filter(|_| rng.u8(..5) < 2).map(|i| (i % side, i / side)).collect()
}

/// A stable reflector, so many cells along the way of a [`GLIDER`] that starts at the origin. It
/// takes one every 43 generations.
pub(super) fn reflector(distance: i64) -> Pattern {
    at(&shape(SNARK), distance - 3, distance)
}

/// Runs a simulation on HashLife, which must end with the cells that were skipped to.
pub(super) fn assert_agrees_with_hashlife(
    skipped: &Tree,
    simulation: &mut Simulation,
    generations: BigUint,
) {
    let start = simulation.board.few_cells();
    simulation.choose(Engine::HashLife).unwrap();
    simulation.advance(&mut generations.clone(), Brake::NONE).unwrap();
    let tree = simulation.board.as_tree().unwrap();
    assert!(skipped.has_the_cells_of(&tree), "after {generations}: {start:?}");
}
