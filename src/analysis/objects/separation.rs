//! Telling objects apart that are about to meet.
//!
//! A [`Trace`] joins cells into ever larger groups as they come to affect each other. Now and then
//! each group is run alone. If it repeats, it is run back to the start, which also brings back any
//! sparks that have died. If all those cells are there, they are an object.
//!
//! Objects that are found later come first. So the bars of a pulsar, each of which would be a
//! blinker, end as one object. Two gliders that collide make a group that does not repeat, and so
//! stay the two that they were.
//!
//! The trace only proposes groups. That each object repeats is proved by running it.

use std::collections::BTreeSet;

use crate::analysis::answers::census::Object;
use crate::analysis::proofs::settled;
use crate::analysis::proofs::trace::Trace;
use crate::error::{Error, Result};
use crate::flight::{Body, Shapes, sorted};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::rule::{Extent, Rule, Topology};

/// The generations after which the groups are looked at. The later ones are only for cells that are
/// in no object yet.
const LOOKS: [u64; 10] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256];
const LAST_CERTAIN_LOOK: u64 = 32;

/// A group is run for this many times the trace, which its parts had to come together in.
const PERIODS_PER_TRACE: u64 = 4;

/// Past the last certain look, a trace ends after so many cell-generations: it is of chaos.
const MOST_TRACED: usize = 3_000_000;

pub(super) fn separate(
    cells: &Pattern,
    rule: Rule,
    effort: &mut Effort<'_>,
) -> Result<Vec<Object>> {
    let grid = rule.topology();
    let (mut objects, mut rest) = take_objects(cells, rule, effort)?;
    if rule.is_bounded() {
        // On a bounded grid a ship does not repeat soon, so what is left is tried on the plane.
        let (ships, left) =
            take_objects(&unwrapped(&rest, grid), rule.on(Topology::INFINITE), effort)?;
        let wrapped = |cells: Pattern| {
            let places = cells.iter().filter_map(|it| grid.locate(it.x.into(), it.y.into()));
            places.filter_map(|(x, y)| Cell::narrowed(x, y)).collect()
        };
        objects.extend(ships.into_iter().map(|it| Object { cells: wrapped(it.cells), ..it }));
        rest = wrapped(left);
    }
    let outside = cells.iter().filter(|&cell| !grid.contains(cell));
    if let Some(cell) = rest.iter().chain(outside).min_by_key(|cell| (cell.y, cell.x)) {
        return Err(Error::NotPeriodic(cell));
    }
    settled::sort(&mut objects);
    Ok(objects)
}

/// The cells of a torus laid on the plane, cut along the widest empty band in place of each seam.
pub(super) fn unwrapped(cells: &Pattern, grid: Topology) -> Pattern {
    let on_grid = || cells.iter().filter(|&cell| grid.contains(cell));
    let along = |extent, places: BTreeSet<i64>| {
        let size = match extent {
            Extent::Wrapped(size) if !grid.is_twisted() => i64::from(size),
            _ => 0,
        };
        let previous = places.last().map(|last| last - size).into_iter().chain(places.clone());
        let gaps = places.iter().zip(previous).map(|(&at, previous)| (at.abs_diff(previous), at));
        let (_, cut) = gaps.max().unwrap_or_default();
        move |at: i64| if at < cut { at + size } else { at }
    };
    let x = along(grid.x, on_grid().map(|cell| cell.x).collect());
    let y = along(grid.y, on_grid().map(|cell| cell.y).collect());
    on_grid().map(|cell| (x(cell.x), y(cell.y))).collect()
}

/// The objects that are found, and the cells that are in none.
fn take_objects(
    cells: &Pattern,
    rule: Rule,
    effort: &mut Effort<'_>,
) -> Result<(Vec<Object>, Pattern)> {
    let shapes = &mut Shapes::new(rule);
    let mut bodies = find_bodies(cells, shapes, effort)?;
    if !without(cells, &bodies).is_empty() && bodies.iter().any(|body| body.shape.is_ship()) {
        // A ship may have hit one part of an oscillator before that had met the others.
        bodies.retain(|body| body.shape.is_ship());
        bodies.extend(find_bodies(&without(cells, &bodies), shapes, effort)?);
    }
    let objects = settled::objects(&bodies, shapes, 0, effort).ok_or_else(|| effort.failure())?;
    Ok((objects, without(cells, &bodies)))
}

fn without(cells: &Pattern, bodies: &[Body]) -> Pattern {
    cells - bodies.iter().flat_map(|body| body.cells_at(0)).collect::<Pattern>()
}

/// As many objects as are found. No two share a cell.
fn find_bodies(cells: &Pattern, shapes: &mut Shapes, effort: &mut Effort<'_>) -> Result<Vec<Body>> {
    let (rule, components) = (shapes.rule, cells.components());
    let mut trace = Trace::new(components.iter().flatten(), rule);
    let mut labels = Vec::from_iter(trace.cells.iter().map(|&(_, label)| label)).into_iter();
    for component in &components {
        labels.by_ref().take(component.population()).reduce(|a, b| trace.merge(a, b));
    }

    let (mut bodies, mut time, mut traced) = (Vec::new(), 0, 0);
    for look in LOOKS.into_iter().filter(|look| look % rule.beat() == 0) {
        for _ in std::mem::replace(&mut time, look)..look {
            traced += trace.cells.len();
            trace.step(effort).ok_or_else(|| effort.failure())?;
        }
        trace.resolve();
        let longest = PERIODS_PER_TRACE * look.max(8);
        let groups = trace.grouped(&trace.cells.clone()).into_values();
        let found = Vec::from_iter(groups.filter_map(|group| {
            let body = shapes.body(&group, longest, effort)?;
            shapes.body(&sorted(body.cells_at(-(look as i64))), body.shape.period(), effort)
        }));
        effort.check()?;

        let mut rest = cells.clone();
        let claim = |body: &Body| {
            let is_free = body.cells_at(0).all(|cell| rest.contains(cell));
            is_free && body.cells_at(0).all(|cell| rest.remove(cell))
        };
        bodies = found.into_iter().chain(bodies).filter(claim).collect();
        if look >= LAST_CERTAIN_LOOK && (rest.is_empty() || traced > MOST_TRACED) {
            break;
        }
    }
    Ok(bodies)
}
