//! Many courses, sorted by lane so that a meeting is found without trying pairs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use num_integer::Integer;

use super::approach::{FOREVER, REACH, Time, floor_div};
use super::course::{Course, Velocity};
use crate::geometry::{Vector, Zone};

/// How many entries a search passes over before it looks the next one up.
const MOST_PASSED: u32 = 6;

/// Lanes are counted in bands of 32, which come round again.
const BAND_BITS: u32 = u32::BITS.ilog2();
const BANDS: usize = 512;

/// Past so many empty bands, a look-up is quicker.
const MOST_BANDS_SKIPPED: u32 = 8;

/// Where a search goes after a course that it has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Onward {
    /// To the next on the same lane, which is met no sooner.
    AlongLane,
    ToNextLane,
}

/// A set of courses with labels. It treats each as its [`Course::standard`] square, so it may
/// report a meeting too early or where there is none, but never misses one. The default label must
/// be the least.
#[derive(Clone, Default)]
pub(crate) struct Traffic<Id: Copy> {
    formations: Vec<Formation<Id>>,
}

impl<Id: Copy + Ord + Default> Traffic<Id> {
    /// A place in a tree whose nodes may be half empty.
    pub(crate) const BYTES_PER_ENTRY: u64 = 2 * size_of::<Traveller<Id>>() as u64;

    /// Returns whether the course is new.
    pub(crate) fn insert(&mut self, course: Course, id: Id) -> bool {
        self.formation_for(course).views.iter_mut().all(|view| {
            let entry = view.direction.entry(course.hull.min, id);
            let is_new = view.entries.insert(entry);
            if is_new {
                view.band_mut(entry.lane).add(entry.lane);
            }
            is_new
        })
    }

    pub(crate) fn remove(&mut self, course: Course, id: Id) {
        for view in &mut self.formation_for(course).views {
            let entry = view.direction.entry(course.hull.min, id);
            if view.entries.remove(&entry) {
                view.band_mut(entry.lane).remove_one();
            }
        }
    }

    fn formation_for(&mut self, course: Course) -> &mut Formation<Id> {
        let at = self.formations.iter().position(|it| it.is_for(course)).unwrap_or_else(|| {
            self.formations.push(Formation::new(course.velocity, course.standard().hull.side()));
            self.formations.len() - 1
        });
        &mut self.formations[at]
    }

    /// Each course takes an entry for every direction from which it has been approached.
    pub(crate) fn entries(&self) -> usize {
        self.formations.iter().flat_map(|it| &it.views).map(|view| view.entries.len()).sum()
    }

    /// The most entries that a course can add, with the searches that it will make.
    pub(crate) fn most_entries_for(&self, course: Course) -> usize {
        let new_view = |formation: &Formation<Id>| {
            let (travel, _) = course.velocity.relative_to(formation.velocity);
            let is_ready =
                formation.velocity == course.velocity || formation.view(travel).is_some();
            if is_ready { 0 } else { formation.views[0].entries.len() }
        };
        self.formations.iter().map(|formation| 1 + new_view(formation)).sum::<usize>() + 1
    }

    /// Visits the courses of other velocities that come within reach of `course` at `times`, each
    /// with the first such time. Those of one lane come in the order in which they are met.
    pub(crate) fn meetings(
        &mut self,
        course: Course,
        times: RangeInclusive<Time>,
        mut visit: impl FnMut(Id, Time) -> Onward,
    ) {
        for formation in &mut self.formations {
            if formation.velocity != course.velocity && !formation.views[0].entries.is_empty() {
                let view = formation.view_for(course.velocity);
                formation.search(view, course, &times, &mut visit);
            }
        }
    }

    /// The first time from `from` on at which a course of another velocity is within reach.
    pub(crate) fn first_meeting(&mut self, course: Course, from: Time) -> Time {
        let mut first = FOREVER;
        self.meetings(course, from..=FOREVER, |_, time| {
            first = first.min(time);
            Onward::ToNextLane
        });
        first
    }

    /// Visits the courses of the same velocity that are within reach, as they then always are.
    pub(crate) fn companions(&self, course: Course, mut visit: impl FnMut(Id)) {
        for formation in self.formations.iter().filter(|it| it.velocity == course.velocity) {
            formation.search(0, course, &(0..=0), &mut |id, _| {
                visit(id);
                Onward::AlongLane
            });
        }
    }

    /// The courses of the same size that will come to where this one is, nearest first.
    pub(crate) fn followers(&self, course: Course) -> impl Iterator<Item = Id> {
        self.formations.iter().filter(move |it| it.is_for(course)).flat_map(move |formation| {
            let Lanes { direction, entries, .. } = &formation.views[0];
            let own = direction.entry(course.hull.min, Id::default());
            entries.range(own..).take_while(move |it| it.lane == own.lane).map(|entry| entry.id)
        })
    }

    /// Visits the courses that are within reach of a box at one time.
    pub(crate) fn near(&self, zone: Zone, time: Time, mut visit: impl FnMut(Id)) {
        for formation in &self.formations {
            formation.search(0, Course::still(zone), &(time..=time), &mut |id, _| {
                visit(id);
                Onward::AlongLane
            });
        }
    }
}

/// Squares of one size and one velocity.
#[derive(Clone)]
struct Formation<Id: Copy> {
    velocity: Velocity,
    side: i128,
    /// The same squares for each direction of approach. The first is that of things at rest.
    views: Vec<Lanes<Id>>,
}

#[derive(Clone)]
struct Lanes<Id: Copy> {
    direction: Heading,
    entries: BTreeSet<Traveller<Id>>,
    /// What lies in each band, which spares most searches of empty lanes.
    bands: Box<[Occupancy; BANDS]>,
}

impl<Id: Copy> Lanes<Id> {
    fn new(direction: Heading, entries: BTreeSet<Traveller<Id>>) -> Self {
        let mut bands = Box::new([Occupancy::default(); BANDS]);
        entries.iter().for_each(|entry| bands[band_of(entry.lane)].add(entry.lane));
        Self { direction, entries, bands }
    }

    fn band_mut(&mut self, lane: i128) -> &mut Occupancy {
        &mut self.bands[band_of(lane)]
    }

    /// Goes on from a lane past some that are empty, and stops once it is beyond `last`.
    #[inline]
    fn skip_empty(&self, mut lane: i128, last: i128) -> i128 {
        for _ in 0..MOST_BANDS_SKIPPED {
            let lanes = self.bands[band_of(lane)].lanes >> place_in_band(lane);
            lane += i128::from(lanes.trailing_zeros().min(u32::BITS - place_in_band(lane)));
            if lanes != 0 || lane > last {
                break;
            }
        }
        lane
    }
}

/// How many entries lie on the lanes of a band, and a bit for each lane that may have one.
#[derive(Clone, Copy, Default)]
struct Occupancy {
    count: u32,
    lanes: u32,
}

impl Occupancy {
    fn add(&mut self, lane: i128) {
        *self = Self { count: self.count + 1, lanes: self.lanes | 1 << place_in_band(lane) };
    }

    fn remove_one(&mut self) {
        *self = Self { count: self.count - 1, lanes: if self.count > 1 { self.lanes } else { 0 } };
    }
}

fn band_of(lane: i128) -> usize {
    (lane >> BAND_BITS) as usize % BANDS
}

fn place_in_band(lane: i128) -> u32 {
    lane as u32 % u32::BITS
}

/// The top left corner of a square at time 0. It is packed, since searches mostly wait for memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
struct Traveller<Id: Copy> {
    lane: i128,
    along: i128,
    id: Id,
}

impl<Id: Copy + Ord + Default> Formation<Id> {
    fn new(velocity: Velocity, side: i128) -> Self {
        let direction = Heading::of(Velocity::STILL.relative_to(velocity).0);
        Self { velocity, side, views: vec![Lanes::new(direction, BTreeSet::new())] }
    }

    fn is_for(&self, course: Course) -> bool {
        self.velocity == course.velocity && self.side == course.standard().hull.side()
    }

    fn view(&self, travel: Vector) -> Option<usize> {
        self.views.iter().position(|view| view.direction.is_that_of(travel))
    }

    /// The view for something of this velocity, made if need be.
    fn view_for(&mut self, velocity: Velocity) -> usize {
        let (travel, _) = velocity.relative_to(self.velocity);
        self.view(travel).unwrap_or_else(|| {
            let (direction, first) = (Heading::of(travel), &self.views[0]);
            let turned =
                |entry: &Traveller<Id>| direction.entry(first.direction.corner(entry), entry.id);
            self.views.push(Lanes::new(direction, first.entries.iter().map(turned).collect()));
            self.views.len() - 1
        })
    }

    /// The view's direction must be the one in which `course` moves through the formation, if it does.
    fn search(
        &self,
        view: usize,
        course: Course,
        times: &RangeInclusive<Time>,
        visit: &mut impl FnMut(Id, Time) -> Onward,
    ) {
        let view @ Lanes { direction, entries, .. } = &self.views[view];
        let extent = self.side - 1;
        // Where a corner must be for its square to be within reach at time 0.
        let mut corners = course.hull.inflated(REACH);
        corners.min = (corners.min.0 - extent, corners.min.1 - extent);
        let (first_lane, last_lane) = direction.lanes(corners);
        let mut lane = view.skip_empty(first_lane, last_lane);
        if lane > last_lane {
            return;
        }
        let (travel, period) = course.velocity.relative_to(self.velocity);
        let (a, b) = (direction.along(corners.min), direction.along(corners.max));
        let gone = |time: Time| match time {
            FOREVER => FOREVER,
            _ => floor_div(direction.along(travel) * time, period),
        };
        let (nearest, farthest) = (a.min(b) + gone(*times.start()), a.max(b) + gone(*times.end()));

        let start = |lane| Traveller { lane, along: nearest, id: Id::default() };
        let (mut ahead, mut passed) = (entries.range(start(lane)..), 0);
        while lane <= last_lane
            && let Some(entry) = ahead.next().filter(|entry| entry.lane <= last_lane)
        {
            if entry.lane >= lane && entry.along > farthest {
                lane = view.skip_empty(entry.lane + 1, last_lane);
            }
            lane = lane.max(entry.lane);
            if entry.lane < lane || entry.along < nearest {
                // A few entries are quicker to pass over than to look for the next.
                passed += 1;
                if passed > MOST_PASSED {
                    (ahead, passed) = (entries.range(start(lane)..), 0);
                }
                continue;
            }
            let min = direction.corner(entry);
            let square = Zone { min, max: (min.0 + extent, min.1 + extent) };
            if let Some(near) = course.hull.times_near(square, travel, period, times.clone())
                && visit(entry.id, *near.start()) == Onward::ToNextLane
            {
                lane = view.skip_empty(lane + 1, last_lane);
            }
            passed = 0;
        }
    }
}

/// A direction of travel, in its lowest terms.
#[derive(Clone, Copy)]
struct Heading(i128, i128);

impl Heading {
    /// Any direction serves for what does not move.
    fn of((dx, dy): Vector) -> Self {
        let common = dx.gcd(&dy);
        if common == 0 { Self(1, 0) } else { Self(dx / common, dy / common) }
    }

    fn is_that_of(self, travel: Vector) -> bool {
        self.lane(travel) == 0 && self.along(travel) > 0
    }

    /// A number that travel in this direction does not change.
    fn lane(self, (x, y): Vector) -> i128 {
        self.0 * y - self.1 * x
    }

    /// The first and last lanes that cross a box.
    fn lanes(self, Zone { min, max }: Zone) -> (i128, i128) {
        let (left, right) = if self.1 > 0 { (max.0, min.0) } else { (min.0, max.0) };
        let (top, bottom) = if self.0 > 0 { (min.1, max.1) } else { (max.1, min.1) };
        (self.lane((left, top)), self.lane((right, bottom)))
    }

    /// A coordinate that grows with travel in this direction.
    fn along(self, (x, y): Vector) -> i128 {
        if self.0 == 0 { y * self.1 } else { x * self.0.signum() }
    }

    fn entry<Id: Copy>(self, corner: Vector, id: Id) -> Traveller<Id> {
        Traveller { lane: self.lane(corner), along: self.along(corner), id }
    }

    /// The inverse of [`Self::entry`].
    fn corner<Id: Copy>(self, &Traveller { lane, along, .. }: &Traveller<Id>) -> Vector {
        if self.0 == 0 {
            return (-lane * self.1, along * self.1);
        }
        let x = along * self.0.signum();
        (x, floor_div((lane + self.1 * x) * self.0.signum(), self.0.abs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_course(rng: &mut fastrand::Rng) -> Course {
        let (min, period) = ((rng.i128(-60..60), rng.i128(-60..60)), [1, 4, 6][rng.usize(..3)]);
        let most = period as i64 / 2;
        let velocity = Velocity::new((rng.i64(-most..=most), rng.i64(-most..=most)), period);
        let max = (min.0 + rng.i128(0..12), min.1 + rng.i128(0..12));
        Course { hull: Zone { min, max }, velocity }.standard()
    }

    #[test]
    fn the_lanes_give_what_trying_every_pair_does() {
        let mut rng = fastrand::Rng::with_seed(5);
        let (mut traffic, mut courses) = (Traffic::<u32>::default(), Vec::new());
        for id in 0..400 {
            let (course, from) = (random_course(&mut rng), rng.i128(-50..50));
            let until = if rng.bool() { FOREVER } else { from + rng.i128(0..40) };
            let mut found = Vec::new();
            traffic.companions(course, |other| found.push((other, from)));
            traffic.meetings(course, from..=until, |other, time| {
                found.push((other, time));
                Onward::AlongLane
            });
            found.sort_unstable();
            let first_near = |&(id, other): &(u32, Course)| {
                Some((id, *course.times_near(other, from..=until)?.start()))
            };
            assert_eq!(found, courses.iter().filter_map(first_near).collect::<Vec<_>>());

            let crossing = courses.iter().filter(|(_, other)| other.velocity != course.velocity);
            let meetings =
                crossing.filter_map(|&(_, other)| course.times_near(other, from..=FOREVER));
            let first = meetings.map(|times| *times.start()).min().unwrap_or(FOREVER);
            assert_eq!(traffic.first_meeting(course, from), first);

            assert!(traffic.insert(course, id));
            courses.push((id, course));
            if rng.u8(..4) == 0 {
                let (id, course) = courses.remove(rng.usize(..courses.len()));
                traffic.remove(course, id);
            }
        }
    }
}
