//! A course over a short way, in numbers that are quick to work with.

use super::course::Course;
use super::zone::{REACH, Time, Vector, Zone};

/// A box near some origin, with its corners included. Index 0 is across and 1 is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plot {
    pub(crate) min: [i32; 2],
    pub(crate) max: [i32; 2],
}

impl Plot {
    pub(crate) fn moved(self, [dx, dy]: [i32; 2]) -> Self {
        let moved = |[x, y]: [i32; 2]| [x + dx, y + dy];
        Self { min: moved(self.min), max: moved(self.max) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: [self.min[0].min(other.min[0]), self.min[1].min(other.min[1])],
            max: [self.max[0].max(other.max[0]), self.max[1].max(other.max[1])],
        }
    }

    pub(crate) fn inflated(self, margin: i32) -> Self {
        Self { min: self.moved([-margin; 2]).min, max: self.moved([margin; 2]).max }
    }

    /// The cells along the longer side.
    pub(crate) fn side(self) -> i32 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1]) + 1
    }

    /// The same box as a zone that lies near the origin.
    pub(crate) fn of(Zone { min, max }: Zone) -> Self {
        Self { min: [min.0 as i32, min.1 as i32], max: [max.0 as i32, max.1 as i32] }
    }

    pub(crate) fn zone(self) -> Zone {
        let wide = |[x, y]: [i32; 2]| (x.into(), y.into());
        Zone { min: wide(self.min), max: wide(self.max) }
    }

    /// The distance along one axis to a range of cells, or at most 0 if they overlap.
    pub(crate) fn gap(self, axis: usize, first: i32, last: i32) -> i32 {
        (first - self.max[axis]).max(self.min[axis] - last)
    }

    /// The fewest king's moves from this box to another, or at most 0 if they overlap.
    pub(crate) fn distance(self, Self { min, max }: Self) -> i32 {
        self.gap(0, min[0], max[0]).max(self.gap(1, min[1], max[1]))
    }
}

/// Fractions are kept with this many binary places.
const PLACES: u32 = 8;

/// Stands for the time to cross a cell along an axis without motion. No leg is so long.
const NEVER: i32 = 4096 << PLACES;

/// The next few thousand generations of a course, among things within a thousand cells. It
/// answers as [`Course`] would, but for rounding early, and finds an arrival without a division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// Where the box is at the start.
    pub(crate) plot: Plot,
    /// The generations to cross a cell along each axis, rounded down, with the sign of the motion.
    paces: [i32; 2],
}

impl Leg {
    /// The leg from `time` on, and its origin, which is its top left corner. The course must be
    /// small, and cross a cell in less than a hundred generations along any axis that it moves on.
    pub(crate) fn of(course: Course, time: Time) -> (Self, Vector) {
        let zone = course.zone_at(time);
        let max = [(zone.max.0 - zone.min.0) as i32, (zone.max.1 - zone.min.1) as i32];
        let (steps, period) = course.velocity.parts();
        let pace =
            |step: i64| ((period as i32) << PLACES).checked_div(step as i32).unwrap_or(NEVER);
        (Self { plot: Plot { min: [0, 0], max }, paces: steps.map(pace) }, zone.min)
    }

    pub(crate) fn moved(self, by: [i32; 2]) -> Self {
        Self { plot: self.plot.moved(by), ..self }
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
    pub(crate) fn swept(self, distance: i32) -> Plot {
        let way = |pace: i32| if pace == NEVER { 0 } else { distance * pace.signum() };
        self.plot.union(self.plot.moved(self.paces.map(way)))
    }

    /// The first and last times at which it may be within reach of a range, along one axis.
    #[inline(always)]
    pub(crate) fn times_level_with(self, axis: usize, first: i32, last: i32) -> (i32, i32) {
        let near = first - REACH as i32 - self.plot.max[axis];
        let far = last + REACH as i32 - self.plot.min[axis];
        let (near, far) = if self.paces[axis] < 0 { (-far, -near) } else { (near, far) };
        let pace = self.paces[axis].abs();
        ((near * pace) >> PLACES, ((far + 1) * (pace + 1) - 1) >> PLACES)
    }

    /// The first time, from `from` on, at which it may be within reach of a box.
    #[inline(always)]
    pub(crate) fn arrival(self, Plot { min, max }: Plot, from: i32) -> Option<i32> {
        let across = self.times_level_with(0, min[0], max[0]);
        let down = self.times_level_with(1, min[1], max[1]);
        Some(across.0.max(down.0).max(from)).filter(|&first| first <= across.1.min(down.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::Zone;
    use crate::flight::course::Velocity;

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
            let plot = Plot { min, max: min.map(|at| at + rng.i32(0..40)) };
            let corner = |[x, y]: [i32; 2]| (x.into(), y.into());
            let zone = Zone { min: corner(plot.min), max: corner(plot.max) }.moved(origin);

            let exact = |zone| course.times_near(Course::still(zone), now..=now + 4000);
            let arrival =
                leg.arrival(plot, 0).filter(|&it| it < 4000).map(|it| now + Time::from(it));
            if let Some(times) = exact(zone).filter(|times| *times.start() < now + 4000) {
                assert!(arrival.is_some_and(|arrival| arrival <= *times.start()));
            }
            assert!(
                arrival.is_none_or(|it| exact(zone.inflated(4)).is_some_and(|t| t.contains(&it)))
            );
        }
    }
}
