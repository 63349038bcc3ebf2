//! From a proof that a pattern has settled to its objects and its exact lifespan.

use std::rc::Rc;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::body::{self, Body, Shape, Shapes};
use super::cycle::{population, populations};
use super::identity::{Identity, Object, Settled};
use super::law::Law;
use super::trace::Trace;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Universe;

/// The universe as it was at some time.
pub(super) type Snapshot = (u64, Universe);

/// The bodies that a pattern consists of at `time`, and ever after.
pub(super) struct Ash {
    pub(super) bodies: Vec<Body>,
    pub(super) time: u64,
    pub(super) period: u64,
}

impl Ash {
    /// Finds the lifespan, by bisection from the latest of the snapshots that is before it.
    pub(super) fn identify(
        &self,
        shapes: &mut Shapes,
        snapshots: &[Snapshot],
    ) -> Result<Option<Identity>> {
        let mut settled = self.time;
        let mut earliest = None;
        for (time, universe) in snapshots.iter().rev() {
            earliest = Some((*time, universe));
            if !self.explains(universe, *time)? {
                break;
            }
            settled = *time;
        }
        let Some((mut unsettled, universe)) = earliest else { return Ok(None) };
        let mut universe = universe.clone();
        while settled - unsettled > 1 {
            let (middle, mut later) = (unsettled.midpoint(settled), universe.clone());
            later.advance(middle - unsettled)?;
            if self.explains(&later, middle)? {
                settled = middle;
            } else {
                (unsettled, universe) = (middle, later);
            }
        }
        universe.advance(settled - unsettled)?;

        if self.bodies.is_empty() {
            return Ok(Some(Identity::Dies { lifespan: settled }));
        }
        let Some(objects) = objects(&self.bodies, shapes, settled as i64 - self.time as i64) else {
            return Ok(None);
        };
        Ok(Some(Identity::Settles(Settled {
            lifespan: settled,
            population: population(&universe),
            census: super::census(&objects),
            objects,
            law: Law::periodic(settled, &populations(universe, self.period)?),
        })))
    }

    /// Whether the universe at an earlier time is just the bodies, each run backwards on its own.
    fn explains(&self, universe: &Universe, time: u64) -> Result<bool> {
        let cells =
            || self.bodies.iter().flat_map(|body| body.cells_at(time as i64 - self.time as i64));
        if cells().count() as u64 != population(universe) {
            return Ok(false);
        }
        let mut unexplained = universe.to_pattern()?;
        Ok(cells().all(|cell| unexplained.remove(cell)))
    }
}

/// The objects of a pattern that repeats as a whole.
pub(super) fn objects_of(pattern: &Pattern, rule: Rule, period: u64) -> Option<Vec<Object>> {
    let mut shapes = Shapes::new(rule);
    let within_reach = pattern
        .iter()
        .all(|cell| cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= super::search::FARTHEST);
    let whole = within_reach.then(|| shapes.body(&body::sorted(pattern), period))??;
    objects(&[whole], &mut shapes, 0)
}

/// The separate objects in some bodies, so many generations later.
fn objects(bodies: &[Body], shapes: &mut Shapes, time: i64) -> Option<Vec<Object>> {
    let mut splits = HashMap::<*const Shape, Vec<(Body, Object)>, FxBuildHasher>::default();
    let mut objects = Vec::new();
    for body in bodies {
        if !splits.contains_key(&Rc::as_ptr(&body.shape)) {
            splits.insert(Rc::as_ptr(&body.shape), split(&body.shape, shapes)?);
        }
        for (part, object) in &splits[&Rc::as_ptr(&body.shape)] {
            let offset = (part.offset.0 + body.offset.0, part.offset.1 + body.offset.1);
            let cells = Body { offset, ..part.clone() }.cells_at(time).collect();
            objects.push(Object { cells, ..object.clone() });
        }
    }
    objects.sort_by_cached_key(|object| object.cells.iter().map(|cell| (cell.y, cell.x)).min());
    Some(objects)
}

/// The parts of a shape that never affect each other, each described but for its cells.
fn split(shape: &Shape, shapes: &mut Shapes) -> Option<Vec<(Body, Object)>> {
    let mut trace = Trace::new(shape.phases[0].iter().copied(), shapes.rule);
    let start = trace.cells().clone();
    (0..shape.period()).for_each(|_| trace.step());

    // Sorted, the two generations are the same cells in the same order, and so the same objects.
    let mut end = trace.cells().clone();
    end.sort_unstable();
    start.iter().zip(end).for_each(|(&(_, before), (_, after))| trace.merge(before, after));
    trace.resolve();

    let parts = trace.grouped(&start).into_values().map(|cells| {
        let body = shapes.body(&cells, shape.period())?;
        let (apgcode, name) = body.shape.describe(&shapes.rule);
        let (period, displacement) = (body.shape.period(), body.shape.displacement);
        Some((body, Object { cells: Pattern::new(), period, displacement, apgcode, name }))
    });
    parts.collect()
}
