//! Patterns that the engines' tests are put together from.

use fastrand::Rng;

use crate::geometry::Symmetry;
use crate::pattern::Pattern;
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
