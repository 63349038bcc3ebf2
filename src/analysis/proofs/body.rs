//! Periodic objects in their places.

use std::ops::RangeInclusive;
use std::rc::Rc;

use hashbrown::HashMap;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::effort::Effort;
use crate::flight::{Course, FOREVER, Onward, Shape, Time, Traffic, Vector, free_part, shifted};
use crate::geometry::Cell;
use crate::rule::Rule;

/// An object with more cells than this in all its phases is too large to keep.
const MOST_CELLS: usize = 4_000_000;

/// Runs sorted cells until they repeat, for at most `longest` generations.
pub(crate) fn shape_of(
    cells: Vec<Cell>,
    rule: &Rule,
    longest: u64,
    effort: &mut Effort<'_>,
) -> Option<Shape> {
    let mut stored = 0;
    Shape::of(cells, rule, longest, |pattern, rule| {
        effort.spend(pattern.population())?;
        effort.budget.check(2 * (stored * size_of::<Cell>()) as u64).ok()?;
        pattern.step_within(rule, effort.budget).ok().filter(|()| stored <= MOST_CELLS)?;
        stored += pattern.population();
        Some(())
    })
}

/// An object in a place.
#[derive(Clone)]
pub(crate) struct Body {
    pub(crate) shape: Rc<Shape>,
    pub(crate) offset: (i64, i64),
}

impl Body {
    /// Its cells so many generations later or, if negative, earlier.
    pub(crate) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> + Clone {
        let (periods, phase) = time.div_mod_floor(&(self.shape.period() as i64));
        shifted(&self.shape.phases[phase as usize], self.offset_after(periods))
    }

    fn offset_after(&self, periods: i64) -> (i64, i64) {
        let (dx, dy) = self.shape.displacement;
        (self.offset.0 + periods * dx, self.offset.1 + periods * dy)
    }

    /// How far it moves in a time that is a whole number of its periods.
    pub(crate) fn travel(&self, time: u64) -> Vector {
        let periods = i128::from(time / self.shape.period());
        (
            periods * i128::from(self.shape.displacement.0),
            periods * i128::from(self.shape.displacement.1),
        )
    }

    pub(crate) fn course(&self) -> Course {
        self.shape.course.moved((self.offset.0.into(), self.offset.1.into()))
    }
}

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
    let mut ships = bodies.iter().filter(|body| body.shape.displacement != (0, 0)).peekable();
    ships.peek().is_none() || {
        let mut crowd = Crowd::new(bodies);
        ships.all(|ship| {
            effort.spend(16).is_some() && crowd.meetings(ship.course(), 0..=FOREVER).is_empty()
        })
    }
}

/// The shapes seen so far, so that each is run only once however often it occurs.
pub(crate) struct Shapes {
    pub(crate) rule: Rule,
    known: HashMap<Vec<Cell>, Rc<Shape>, FxBuildHasher>,
    stored_cells: usize,
}

impl Shapes {
    pub(crate) fn new(rule: Rule) -> Self {
        Self { rule, known: HashMap::default(), stored_cells: 0 }
    }

    /// The body that sorted cells make, if they repeat within `longest` generations.
    pub(crate) fn body(
        &mut self,
        cells: &[Cell],
        longest: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Body> {
        let offset = free_part((*cells.first()?).into(), &self.rule);
        let cells: Vec<Cell> = shifted(cells, (-offset.0, -offset.1)).collect();
        if !self.known.contains_key(&cells) {
            let shape = shape_of(cells.clone(), &self.rule, longest, effort)?;
            self.stored_cells += shape.phases.iter().map(Vec::len).sum::<usize>();
            effort.budget.check(2 * (self.stored_cells * size_of::<Cell>()) as u64).ok()?;
            self.known.insert(cells.clone(), shape.into());
        }
        Some(Body { shape: self.known[&cells].clone(), offset })
    }
}
