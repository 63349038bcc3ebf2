//! Which of many bodies come near each other.

use std::ops::RangeInclusive;

use crate::flight::{Body, Course, FOREVER, Onward, Time, Traffic};
use crate::platform::Effort;

/// Bodies, sorted so that those which come near one of them are found at once.
pub(crate) struct Crowd<'a> {
    bodies: &'a [Body],
    traffic: Traffic<usize>,
}

/// A body, and when it is within reach.
pub(crate) type Encounter<'a> = (&'a Body, RangeInclusive<Time>);

impl<'a> Crowd<'a> {
    pub(crate) fn new(bodies: &'a [Body]) -> Self {
        let mut traffic = Traffic::default();
        bodies.iter().enumerate().for_each(|(id, body)| _ = traffic.insert(body.course(), id));
        Self { bodies, traffic }
    }

    /// The bodies of other velocities that come within reach of a course at `times`.
    pub(crate) fn meetings(
        &mut self,
        course: Course,
        times: RangeInclusive<Time>,
    ) -> Vec<Encounter<'a>> {
        let (bodies, mut found) = (self.bodies, Vec::new());
        self.traffic.meetings(course, times.clone(), |id, _| {
            let near = course.times_near(bodies[id].course(), times.clone());
            found.extend(near.map(|near| (&bodies[id], near)));
            Onward::AlongLane
        });
        found
    }

    /// The bodies of the same velocity that may be within reach of a course.
    pub(crate) fn companions(&self, course: Course) -> Vec<&'a Body> {
        let mut found = Vec::new();
        self.traffic.companions(course, |id| found.push(&self.bodies[id]));
        found
    }
}

/// Whether bodies that move differently can never meet.
pub(crate) fn never_meet(bodies: &[Body], effort: &mut Effort<'_>) -> bool {
    let mut ships = bodies.iter().filter(|body| body.shape.is_ship()).peekable();
    ships.peek().is_none() || {
        let mut crowd = Crowd::new(bodies);
        ships.all(|ship| {
            effort.spend(16).is_some() && crowd.meetings(ship.course(), 0..=FOREVER).is_empty()
        })
    }
}
