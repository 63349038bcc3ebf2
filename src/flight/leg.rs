//! A course over a short way, in numbers that are quick to work with.

use super::approach::{REACH, Time};
use super::course::{Course, Velocity};
use crate::geometry::{Vector, Zone};

/// Fractions are kept with this many binary places.
const PLACES: u32 = 8;

/// Stands for the time to cross a cell along an axis without motion. No leg is so long.
const NEVER: i32 = 4096 << PLACES;

/// The next few thousand generations of a course, among things within a thousand cells. It
/// answers as [`Course`] would, but for rounding early, and finds an arrival without a division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// Where the box is at the start.
    pub(crate) zone: Zone<i32>,
    /// The generations to cross a cell along each axis, rounded down, with the sign of the motion.
    paces: [i32; 2],
}

impl Leg {
    /// The leg from `time` on, and its origin, which is its top left corner. The course must be
    /// small, and cross a cell in less than a hundred generations along any axis that it moves on.
    pub(crate) fn of(course: Course, time: Time) -> (Self, Vector) {
        let zone = course.zone_at(time);
        let max = [(zone.max.0 - zone.min.0) as i32, (zone.max.1 - zone.min.1) as i32];
        let Velocity { dx, dy, period } = course.velocity;
        let pace =
            |step: i64| ((period as i32) << PLACES).checked_div(step as i32).unwrap_or(NEVER);
        (Self { zone: Zone::new([0, 0], max), paces: [dx, dy].map(pace) }, zone.min)
    }

    pub(crate) fn moved(self, by: [i32; 2]) -> Self {
        Self { zone: self.zone.moved(by), ..self }
    }

    /// The generations that it takes to go so many cells along the faster axis, rounded down.
    pub(crate) fn time_to_go(self, distance: i32) -> i32 {
        (distance * self.paces[0].abs().min(self.paces[1].abs())) >> PLACES
    }

    /// For how many generations it is safe from cells that are `gap` away, and spread at the
    /// speed of light.
    pub(crate) fn safe_time(self, gap: i32) -> i32 {
        let pace = self.paces[0].abs().min(self.paces[1].abs());
        ((gap - REACH as i32 - 1) * pace).div_euclid(pace + (1 << PLACES)) + 1
    }

    /// A box round everywhere that it is while it goes so many cells along the faster axis.
    pub(crate) fn swept(self, distance: i32) -> Zone<i32> {
        let way = |pace: i32| if pace == NEVER { 0 } else { distance * pace.signum() };
        self.zone.union(self.zone.moved(self.paces.map(way)))
    }

    /// The first and last times at which it may be within reach of a box, along one axis.
    #[inline(always)]
    pub(crate) fn times_level_with(self, axis: usize, other: Zone<i32>) -> (i32, i32) {
        let (first, last) = other.along(axis);
        let (min, max) = self.zone.along(axis);
        let (near, far) = (first - REACH as i32 - max, last + REACH as i32 - min);
        let (near, far) = if self.paces[axis] < 0 { (-far, -near) } else { (near, far) };
        let pace = self.paces[axis].abs();
        ((near * pace) >> PLACES, ((far + 1) * (pace + 1) - 1) >> PLACES)
    }

    /// The first time, from `from` on, at which it may be within reach of a box.
    #[inline(always)]
    pub(crate) fn arrival(self, other: Zone<i32>, from: i32) -> Option<i32> {
        let (across, down) = (self.times_level_with(0, other), self.times_level_with(1, other));
        Some(across.0.max(down.0).max(from)).filter(|&first| first <= across.1.min(down.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leg_is_never_later_than_its_course_and_never_much_earlier() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let (period, now) = (rng.i64(1..=32), rng.i128(-1000..1000));
            let step = (rng.i64(-period..=period) / 2, rng.i64(-period..=period) / 2);
            let hull = Zone { min: (0, 0), max: (rng.i128(0..17), rng.i128(0..17)) };
            let course = Course { hull, velocity: Velocity::new(step, period as u64) };
            let (leg, origin) = Leg::of(course, now);
            let min = [rng.i32(-120..120), rng.i32(-120..120)];
            let near = Zone::new(min, min.map(|at| at + rng.i32(0..40)));
            let zone = near.map(i128::from).moved(origin);

            let exact = |zone| course.times_near(Course::still(zone), now..=now + 4000);
            let arrival =
                leg.arrival(near, 0).filter(|&it| it < 4000).map(|it| now + Time::from(it));
            if let Some(times) = exact(zone).filter(|times| *times.start() < now + 4000) {
                assert!(arrival.is_some_and(|arrival| arrival <= *times.start()));
            }
            assert!(
                arrival.is_none_or(|it| exact(zone.inflated(4)).is_some_and(|t| t.contains(&it)))
            );
        }
    }
}
