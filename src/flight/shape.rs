//! Periodic objects, found by running them.

use std::sync::OnceLock;

use num_integer::Integer;

use super::course::{Course, Velocity};
use crate::geometry::{Cell, Zone};
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::rule::{Extent, Rule};

/// How far the sorted cells `after` lie from the sorted cells `before`, if they are the same
/// shape. Along a finite axis, nothing counts as moved.
pub(crate) fn displacement(before: &[Cell], after: &[Cell], rule: &Rule) -> Option<(i64, i64)> {
    let (first, moved) =
        before.first().zip(after.first()).filter(|_| before.len() == after.len())?;
    let (dx, dy) = free_part((moved.x - first.x, moved.y - first.y), rule);
    before.iter().zip(after).all(|(a, b)| (a.x + dx, a.y + dy) == (b.x, b.y)).then_some((dx, dy))
}

/// The part of a translation that lies along infinite axes.
pub(crate) fn free_part((dx, dy): (i64, i64), rule: &Rule) -> (i64, i64) {
    let along = |extent, by| if extent == Extent::Infinite { by } else { 0 };
    (along(rule.topology().x, dx), along(rule.topology().y, dy))
}

pub(crate) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

pub(crate) fn shifted(cells: &[Cell], (dx, dy): (i64, i64)) -> impl Iterator<Item = Cell> + Clone {
    cells.iter().map(move |cell| Cell::new(cell.x + dx, cell.y + dy))
}

/// Widens a box to the whole of each wrapped axis, where it may be near anything.
pub(crate) fn across_seams(mut zone: Zone, rule: &Rule) -> Zone {
    if let Extent::Wrapped(size) = rule.topology().x {
        (zone.min.0, zone.max.0) = (-i128::from(size), size.into());
    }
    if let Extent::Wrapped(size) = rule.topology().y {
        (zone.min.1, zone.max.1) = (-i128::from(size), size.into());
    }
    zone
}

/// One period of an object.
pub(crate) struct Shape {
    /// The sorted cells of each generation.
    pub(crate) phases: Vec<Vec<Cell>>,
    pub(crate) displacement: (i64, i64),
    /// Its course, if it is in its first phase at time 0.
    pub(crate) course: Course,
    courses: OnceLock<Vec<Course>>,
}

impl Shape {
    /// An object with more cells than this in all its phases is too large to keep.
    pub(crate) const MOST_CELLS: usize = 4_000_000;

    /// Runs sorted cells until they repeat, for at most `longest` generations.
    pub(crate) fn of(
        cells: Vec<Cell>,
        rule: &Rule,
        longest: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut pattern: Pattern = cells.iter().copied().collect();
        let (mut phases, mut stored) = (vec![cells], 0);
        let displacement = loop {
            let time = phases.len() as u64;
            effort.spend(pattern.population()).filter(|()| stored <= Self::MOST_CELLS)?;
            effort.budget.check(2 * (stored * size_of::<Cell>()) as u64).ok()?;
            pattern.step_within(&rule.after(time - 1), effort.budget).ok()?;
            stored += pattern.population();
            let next = sorted(&pattern);
            if time.is_multiple_of(rule.beat())
                && let Some(displacement) = displacement(&phases[0], &next, rule)
            {
                break displacement;
            }
            phases.push(next);
            if phases.len() as u64 > longest {
                return None;
            }
        };
        let hull = across_seams(hull(&phases, displacement, 0)?, rule);
        let course = Course { hull, velocity: Velocity::new(displacement, phases.len() as u64) };
        Some(Self { phases, displacement, course, courses: OnceLock::new() })
    }

    pub(crate) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub(crate) fn is_ship(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// Its course on an infinite grid, for each phase that it may have at time 0.
    pub(crate) fn courses(&self) -> &[Course] {
        self.courses.get_or_init(|| {
            let hull = |phase| hull(&self.phases, self.displacement, phase);
            let hulls = (0..self.phases.len()).filter_map(hull);
            hulls.map(|hull| Course { hull, ..self.course }).collect()
        })
    }
}

/// A box round a period from `start` on, with each generation moved back by the smooth motion.
fn hull(phases: &[Vec<Cell>], (dx, dy): (i64, i64), start: usize) -> Option<Zone> {
    let (period, dx, dy) = (phases.len() as i128, i128::from(dx), i128::from(dy));
    let zones = (0..period).filter_map(|time| {
        let (laps, phase) = (start as i128 + time).div_rem(&period);
        let zone = Zone::around(phases[phase as usize].iter().copied())?;
        let back = |round: fn(&i128, &i128) -> i128| {
            let by = |step: i128| laps * step - round(&(step * time), &period);
            zone.moved((by(dx), by(dy)))
        };
        Some(back(Integer::div_floor).union(back(Integer::div_ceil)))
    });
    zones.reduce(Zone::union)
}
