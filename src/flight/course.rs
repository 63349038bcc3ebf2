//! Boxes that move at a steady velocity.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::approach::{Time, floor_div};
use crate::geometry::{Vector, Zone};

/// Cells per generation, as a fraction in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Velocity {
    /// The cells that it goes along each axis in some generations, and those generations.
    pub(super) dx: i64,
    pub(super) dy: i64,
    pub(super) period: i64,
}

impl Velocity {
    pub(crate) const STILL: Self = Self { dx: 0, dy: 0, period: 1 };

    pub(crate) fn new((dx, dy): (i64, i64), period: u64) -> Self {
        let common = dx.gcd(&dy).gcd(&(period as i64));
        Self { dx: dx / common, dy: dy / common, period: period as i64 / common }
    }

    /// How far this gains on `other` in some time, and that time.
    #[inline(always)]
    pub(super) fn relative_to(self, other: Self) -> (Vector, Time) {
        let (own, theirs) = (i128::from(self.period), i128::from(other.period));
        let gain = |a: i64, b: i64| i128::from(a) * theirs - i128::from(b) * own;
        ((gain(self.dx, other.dx), gain(self.dy, other.dy)), own * theirs)
    }
}

/// A box that holds an object at all times, by moving smoothly along with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Course {
    /// Where the box is at time 0.
    pub(crate) hull: Zone,
    pub(crate) velocity: Velocity,
}

impl Course {
    pub(crate) fn still(hull: Zone) -> Self {
        Self { hull, velocity: Velocity::STILL }
    }

    pub(crate) fn moved(self, by: Vector) -> Self {
        Self { hull: self.hull.moved(by), ..self }
    }

    pub(crate) fn inflated(self, margin: i128) -> Self {
        Self { hull: self.hull.inflated(margin), ..self }
    }

    /// The smallest square of side 5, 9, 17, 25, … that starts at the same corner and holds this one.
    /// Squares of few sizes can be sorted by their corners alone.
    pub(crate) fn standard(self) -> Self {
        let extent = (self.hull.side() - 1).max(4) as u128;
        let extent = extent.next_power_of_two().min(extent.next_multiple_of(8)) as i128;
        let min = self.hull.min;
        Self { hull: Zone { min, max: (min.0 + extent, min.1 + extent) }, ..self }
    }

    /// The whole cells that the box covers any part of.
    pub(crate) fn zone_at(self, time: Time) -> Zone {
        let Velocity { dx, dy, period } = self.velocity;
        let way = |step: i64| {
            let distance = i128::from(step) * time;
            let least = floor_div(distance, period.into());
            (least, least + i128::from(least * i128::from(period) != distance))
        };
        let (Zone { min, max }, x, y) = (self.hull, way(dx), way(dy));
        Zone { min: (min.0 + x.0, min.1 + y.0), max: (max.0 + x.1, max.1 + y.1) }
    }

    /// When, among `times`, the two boxes are within reach of each other.
    #[inline(always)]
    pub(crate) fn times_near(
        self,
        other: Self,
        times: RangeInclusive<Time>,
    ) -> Option<RangeInclusive<Time>> {
        let (travel, period) = self.velocity.relative_to(other.velocity);
        self.hull.times_near(other.hull, travel, period, times)
    }
}
