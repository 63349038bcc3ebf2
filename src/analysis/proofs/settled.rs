//! From a proof that a pattern has settled to its objects.

use std::sync::Arc;

use super::cycle::populations;
use super::lifespan::{Ash, Snapshot};
use super::trace::Trace;
use crate::analysis::answers::census::Object;
use crate::analysis::answers::frame::FARTHEST;
use crate::analysis::answers::identity::{Cycle, Identity, Settled};
use crate::analysis::answers::law::Law;
use crate::analysis::answers::names;
use crate::error::Result;
use crate::flight::{self, Body, Shape, Shapes};
use crate::hash::HashMap;
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget, Effort};
use crate::rule::Rule;

impl Ash {
    /// Finds the lifespan, and the objects as they are then.
    pub(crate) fn identify(
        mut self,
        snapshots: &[Snapshot],
        effort: &mut Effort<'_>,
    ) -> Result<Option<Identity>> {
        let Some((lifespan, universe)) = self.lifespan(snapshots, effort)? else { return Ok(None) };
        if self.bodies.is_empty() {
            return Ok(Some(Identity::Dies { lifespan, law: Law::periodic(lifespan, &[0]) }));
        }
        let earlier = lifespan as i64 - self.time as i64;
        let Some(objects) = objects(&self.bodies, &mut self.shapes, earlier, effort) else {
            return Ok(None);
        };
        let populations = populations(universe, self.period, effort)?;
        Ok(Some(Identity::Settles(Settled::new(lifespan, objects, &populations))))
    }
}

/// The objects of a pattern that repeats as a whole.
pub(crate) fn objects_of(pattern: &Pattern, rule: Rule, period: u64) -> Option<Vec<Object>> {
    let effort = &mut Effort::new(Brake::NONE, Budget::for_this_machine());
    traced_objects(pattern, &mut Shapes::new(rule), period, effort)
}

/// The same, unless that takes too much effort.
pub(crate) fn traced_objects(
    pattern: &Pattern,
    shapes: &mut Shapes,
    period: u64,
    effort: &mut Effort<'_>,
) -> Option<Vec<Object>> {
    let within_reach =
        pattern.iter().all(|cell| cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= FARTHEST);
    let whole = within_reach.then(|| shapes.body(&flight::sorted(pattern), period, effort))??;
    objects(&[whole], shapes, 0, effort)
}

/// A pattern that repeats as a whole, as one object.
pub(crate) fn whole_object(cells: Pattern, cycle: Cycle) -> Object {
    let Cycle { period, displacement, apgcode, name, .. } = cycle;
    let without_cells =
        || format!("ov_{}", names::prefix(period, displacement, cells.population()));
    Object { apgcode: apgcode.unwrap_or_else(without_cells), cells, period, displacement, name }
}

/// Puts objects in reading order.
pub(crate) fn sort(objects: &mut [Object]) {
    objects.sort_by_cached_key(|object| object.cells.iter().map(|cell| (cell.y, cell.x)).min());
}

/// The separate objects in some bodies, so many generations later.
pub(crate) fn objects(
    bodies: &[Body],
    shapes: &mut Shapes,
    time: i64,
    effort: &mut Effort<'_>,
) -> Option<Vec<Object>> {
    let mut splits = HashMap::<*const Shape, Vec<(Body, Object)>>::default();
    let mut objects = Vec::new();
    for body in bodies {
        if !splits.contains_key(&Arc::as_ptr(&body.shape)) {
            splits.insert(Arc::as_ptr(&body.shape), split(&body.shape, shapes, effort)?);
        }
        for (part, object) in &splits[&Arc::as_ptr(&body.shape)] {
            let offset = (part.offset.0 + body.offset.0, part.offset.1 + body.offset.1);
            let cells = Body { offset, ..part.clone() }.cells_at(time).collect();
            objects.push(Object { cells, ..object.clone() });
        }
    }
    sort(&mut objects);
    Some(objects)
}

/// The parts of a shape that never affect each other, each described but for its cells.
pub(crate) fn split(
    shape: &Shape,
    shapes: &mut Shapes,
    effort: &mut Effort<'_>,
) -> Option<Vec<(Body, Object)>> {
    let mut trace = Trace::new(shape.phases[0].iter().copied(), shapes.rule);
    let start = trace.cells.clone();
    (0..shape.period()).try_for_each(|_| trace.step(effort))?;

    // Sorted, the two generations are the same cells in the same order, and so the same objects.
    let mut end = trace.cells.clone();
    end.sort_unstable();
    start.iter().zip(end).for_each(|(&(_, before), (_, after))| _ = trace.merge(before, after));
    trace.resolve();

    let parts = trace.grouped(&start).into_values().map(|cells| {
        let body = shapes.body(&cells, shape.period(), effort)?;
        let (apgcode, name) = names::describe(&body.shape, &shapes.rule);
        let (period, displacement) = (body.shape.period(), body.shape.displacement);
        Some((body, Object { cells: Pattern::new(), period, displacement, apgcode, name }))
    });
    parts.collect()
}
