//! The phases and orientations in which an object is sought.

use super::{Control, Universe};
use crate::engine::Simulation;
use crate::error::Result;
use crate::geometry::{Symmetry, Vector, Zone};
use crate::hash::HashSet;
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::quadtree::{Canvas, Template};
use crate::rule::Rule;

/// An object that has not repeated within so many generations, or cell-generations, has one phase.
const LONGEST_PERIOD: u64 = 4096;
const MOST_WORK: u64 = 1 << 20;

/// One phase and orientation of an object.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) phase: u64,
    pub(super) symmetry: Symmetry,
    /// There is one if the object is a ship.
    pub(super) passage: Option<Passage>,
}

/// How a ship moves, and the way from some phase of it to its *standard* one: that whose cells,
/// as they are turned, come first by population and then in reading order.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub(super) displacement: (i64, i64),
    pub(super) period: u64,
    /// From corner to corner, and the generations between them.
    pub(super) offset: Vector,
    pub(super) delay: i64,
}

/// An object in one pose.
pub(super) struct Variant {
    pub(super) pose: Pose,
    /// The corner of the dead cells round it, and its own cells from there.
    pub(super) corner: Vector,
    pub(super) live: Template,
}

impl Variant {
    fn new(cells: &Pattern, phase: u64, symmetry: Symmetry, budget: Budget) -> Result<Self> {
        let turned = cells.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
        let zone = turned.map(Zone::at).reduce(Zone::union);
        let corner = zone.map_or((0, 0), |zone| zone.inflated(1).min);
        let pose = Pose { phase, symmetry, passage: None };
        Ok(Self { pose, corner, live: placed(cells, symmetry, corner, budget)? })
    }
}

/// The distinct variants of an object, in each phase and each of some symmetries. The first is the
/// object as it is given.
pub(super) fn variants(
    object: &Pattern,
    rule: Rule,
    symmetries: &[Symmetry],
    budget: Budget,
    control: &Control<'_>,
) -> Result<Vec<Variant>> {
    let (period, (dx, dy)) = cycle(object, rule, budget, control)?.unwrap_or((1, (0, 0)));
    let (mut all, mut seen, mut room) = (Vec::new(), HashSet::default(), budget);
    let mut standards = Symmetry::ALL.map(|_| None);
    let mut add = |cells: &Pattern, phase: u64| -> Result<()> {
        for &symmetry in symmetries {
            control.check()?;
            let variant = Variant::new(cells, phase, symmetry, room)?;
            if (dx, dy) != (0, 0) {
                let own = ((cells.population(), cells.listing(symmetry)), variant.corner, phase);
                let standard = &mut standards[symmetry as usize];
                *standard = standard.take().into_iter().chain([own]).min();
            }
            if seen.insert(variant.live.clone()) {
                room = room.less(2 * variant.live.memory_used());
                all.push(variant);
            }
        }
        Ok(())
    };
    add(object, 0)?;
    if period > rule.beat() {
        let mut later = alone(object, rule, budget)?;
        for phase in (0..period).step_by(rule.beat() as usize).skip(1) {
            later.advance(rule.beat())?;
            add(&later.to_pattern()?, phase)?;
        }
    }
    for Variant { pose, corner, .. } in &mut all {
        let (dx, dy) = pose.symmetry.map(dx, dy);
        pose.passage = standards[pose.symmetry as usize].as_ref().map(|&(_, (x, y), phase)| {
            let (offset, delay) = ((x - corner.0, y - corner.1), phase as i64 - pose.phase as i64);
            Passage { displacement: (dx as i64, dy as i64), period, offset, delay }
        });
    }
    Ok(all)
}

/// Cells that are turned, and then placed from a corner.
pub(super) fn placed(
    cells: &Pattern,
    symmetry: Symmetry,
    corner: Vector,
    budget: Budget,
) -> Result<Template> {
    let turned = cells.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
    Template::new(turned.map(|(x, y)| (x - corner.0, y - corner.1)), budget)
}

/// A universe of the object alone. A tree takes a small part of the memory of a second set.
fn alone(object: &Pattern, rule: Rule, budget: Budget) -> Result<Universe> {
    let tree = Canvas::of_cells(object.iter(), budget)?.into_tree()?;
    Ok(Universe::of(Simulation::new(Pattern::new(), rule, budget, None).with_other_cells(tree)))
}

/// The generations after which an object has its shape again, if that is soon enough, and how far
/// it has moved.
fn cycle(
    object: &Pattern,
    rule: Rule,
    budget: Budget,
    control: &Control<'_>,
) -> Result<Option<(u64, Vector)>> {
    // Further out, a phase might not be a `Pattern`.
    let is_near = object.iter().all(|it| it.x.unsigned_abs().max(it.y.unsigned_abs()) < 1 << 61);
    let population = object.population() as u64;
    if !is_near || population > MOST_WORK {
        return Ok(None);
    }
    let shape = |cells: &Pattern| Variant::new(cells, 0, Symmetry::Identity, budget);
    let (first, mut work) = (shape(object)?, population);
    let mut later = alone(object, rule, budget)?;
    for time in 1..=LONGEST_PERIOD {
        control.check()?;
        later.advance(1)?;
        let now = later.small_population();
        if now == population
            && time.is_multiple_of(rule.beat())
            && let Variant { corner: (x, y), live, .. } = shape(&later.to_pattern()?)?
            && live == first.live
        {
            return Ok(Some((time, (x - first.corner.0, y - first.corner.1))));
        }
        work += now;
        if now == 0 || work > MOST_WORK {
            break;
        }
    }
    Ok(None)
}
