//! Periodic objects: their shapes through time, and where they are.

use std::ops::RangeInclusive;
use std::rc::Rc;

use hashbrown::HashMap;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::effort::Effort;
use super::names;
use super::zone::{Vector, Zone};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::{Extent, Rule};

/// An object with more cells than this in all its phases is too large to keep.
const MOST_CELLS: usize = 4_000_000;

/// How far the sorted cells `after` lie from the sorted cells `before`, if they are the same
/// shape. Along a finite axis, nothing counts as moved.
pub(super) fn displacement(before: &[Cell], after: &[Cell], rule: &Rule) -> Option<(i64, i64)> {
    let (first, moved) =
        before.first().zip(after.first()).filter(|_| before.len() == after.len())?;
    let (dx, dy) = free_part((moved.x - first.x, moved.y - first.y), rule);
    before.iter().zip(after).all(|(a, b)| (a.x + dx, a.y + dy) == (b.x, b.y)).then_some((dx, dy))
}

/// The part of a translation that lies along infinite axes.
fn free_part((dx, dy): (i64, i64), rule: &Rule) -> (i64, i64) {
    let along = |extent, by| if extent == Extent::Infinite { by } else { 0 };
    (along(rule.topology().x, dx), along(rule.topology().y, dy))
}

pub(super) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

pub(super) fn shifted(cells: &[Cell], (dx, dy): (i64, i64)) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |cell| Cell::new(cell.x + dx, cell.y + dy))
}

/// One period of an object.
pub(super) struct Shape {
    /// The sorted cells of each generation.
    pub(super) phases: Vec<Vec<Cell>>,
    pub(super) displacement: (i64, i64),
    /// A box that holds the object at all times, if it moves smoothly along with it.
    hull: Zone,
}

impl Shape {
    /// Runs sorted cells until they repeat, for at most `longest` generations.
    pub(super) fn of(
        cells: Vec<Cell>,
        rule: &Rule,
        longest: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut pattern: Pattern = cells.iter().copied().collect();
        let (mut phases, mut stored) = (vec![cells], 0);
        let displacement = loop {
            effort.spend(pattern.population())?;
            effort.budget.check(2 * (stored * size_of::<Cell>()) as u64).ok()?;
            pattern.step_within(rule, effort.budget).ok()?;
            let next = sorted(&pattern);
            if let Some(displacement) = displacement(&phases[0], &next, rule) {
                break displacement;
            }
            stored += next.len();
            phases.push(next);
            if phases.len() as u64 > longest || stored > MOST_CELLS {
                return None;
            }
        };
        let (period, dx, dy) =
            (phases.len() as i128, i128::from(displacement.0), i128::from(displacement.1));
        let zones = (0..).zip(&phases).filter_map(|(time, cells): (i128, _)| {
            let zone = Zone::around(cells.iter().copied())?;
            let back = |round: fn(&i128, &i128) -> i128| {
                zone.moved((-round(&(dx * time), &period), -round(&(dy * time), &period)))
            };
            Some(back(Integer::div_floor).union(back(Integer::div_ceil)))
        });
        let hull = across_seams(zones.reduce(Zone::union)?, rule);
        Some(Self { phases, displacement, hull })
    }

    pub(super) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The apgcode, or failing that one without cells, and the common name.
    pub(super) fn describe(&self, rule: &Rule) -> (String, Option<&'static str>) {
        let code =
            names::apgcode(self, rule).unwrap_or_else(|| format!("ov_{}", names::prefix(self)));
        let name = names::common_name(&code, rule);
        (code, name)
    }
}

/// Widens a box to the whole of each wrapped axis, where it may be near anything.
pub(super) fn across_seams(mut zone: Zone, rule: &Rule) -> Zone {
    if let Extent::Wrapped(size) = rule.topology().x {
        (zone.min.0, zone.max.0) = (-i128::from(size), size.into());
    }
    if let Extent::Wrapped(size) = rule.topology().y {
        (zone.min.1, zone.max.1) = (-i128::from(size), size.into());
    }
    zone
}

/// An object in a place.
#[derive(Clone)]
pub(super) struct Body {
    pub(super) shape: Rc<Shape>,
    pub(super) offset: (i64, i64),
}

impl Body {
    /// Its cells so many generations later or, if negative, earlier.
    pub(super) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let (periods, phase) = time.div_mod_floor(&(self.shape.period() as i64));
        shifted(&self.shape.phases[phase as usize], self.offset_after(periods))
    }

    fn offset_after(&self, periods: i64) -> (i64, i64) {
        let (dx, dy) = self.shape.displacement;
        (self.offset.0 + periods * dx, self.offset.1 + periods * dy)
    }

    /// The same body at a time that is a whole number of its periods away.
    pub(super) fn after(&self, time: i64) -> Self {
        Self {
            shape: self.shape.clone(),
            offset: self.offset_after(time / self.shape.period() as i64),
        }
    }

    /// How far it moves in a time that is a whole number of its periods.
    pub(super) fn travel(&self, time: u64) -> Vector {
        let periods = i128::from(time / self.shape.period());
        (
            periods * i128::from(self.shape.displacement.0),
            periods * i128::from(self.shape.displacement.1),
        )
    }

    pub(super) fn hull(&self) -> Zone {
        self.shape.hull.moved((self.offset.0.into(), self.offset.1.into()))
    }

    /// When, among `times`, its hull is within reach of another's. Both periods divide `period`.
    pub(super) fn times_near(
        &self,
        other: &Self,
        period: u64,
        times: RangeInclusive<i64>,
    ) -> Option<RangeInclusive<i64>> {
        let (own, theirs) = (self.travel(period), other.travel(period));
        self.hull().times_near(other.hull(), (own.0 - theirs.0, own.1 - theirs.1), period, times)
    }

    /// Equal for bodies from the same [`Shapes`] that have the same cells.
    pub(super) fn key(&self) -> (*const Shape, (i64, i64)) {
        (Rc::as_ptr(&self.shape), self.offset)
    }
}

/// Whether bodies that move differently can never meet. All their periods divide `period`.
pub(super) fn never_meet(bodies: &[Body], period: u64, effort: &mut Effort<'_>) -> bool {
    let mut courses: Vec<(Vector, Zone)> =
        bodies.iter().map(|body| (body.travel(period), body.hull())).collect();
    courses.sort_unstable_by_key(|&(travel, _)| travel);
    courses.iter().all(|&(travel, hull)| {
        let others = &courses[courses.partition_point(|&(other, _)| other <= travel)..];
        effort.spend(others.len() / 8).is_some()
            && !others.iter().any(|&(other, zone)| {
                hull.may_reach(zone, &[(travel.0 - other.0, travel.1 - other.1)])
            })
    })
}

/// The shapes seen so far, so that each is run only once however often it occurs.
pub(super) struct Shapes {
    pub(super) rule: Rule,
    known: HashMap<Vec<Cell>, Rc<Shape>, FxBuildHasher>,
    stored_cells: usize,
}

impl Shapes {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, known: HashMap::default(), stored_cells: 0 }
    }

    /// The body that sorted cells make, if they repeat within `longest` generations.
    pub(super) fn body(
        &mut self,
        cells: &[Cell],
        longest: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Body> {
        let offset = free_part((*cells.first()?).into(), &self.rule);
        let cells: Vec<Cell> = shifted(cells, (-offset.0, -offset.1)).collect();
        if !self.known.contains_key(&cells) {
            let shape = Shape::of(cells.clone(), &self.rule, longest, effort)?;
            self.stored_cells += shape.phases.iter().map(Vec::len).sum::<usize>();
            effort.budget.check(2 * (self.stored_cells * size_of::<Cell>()) as u64).ok()?;
            self.known.insert(cells.clone(), shape.into());
        }
        Some(Body { shape: self.known[&cells].clone(), offset })
    }
}
