//! A lasting memory of what small groups of cells are, for those who meet the same ones often.

use num_integer::Integer;

use super::settled;
use crate::flight::{Body, Course, Shape, Shapes};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::platform::{Brake, Budget, Effort};
use crate::rule::Rule;

/// With more cells than this in memory, all groups are forgotten. The common ones are soon back.
const MOST_CELLS: usize = 200_000;

/// A kind of object, as numbered by one cache: from 0 up, with no gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectId(pub(crate) u32);

/// Ships of one velocity, in their place.
pub(crate) struct Flotilla {
    body: Body,
    /// The generation at which it is in its first phase.
    since: u64,
    /// Its course, from generation 0.
    pub(crate) course: Course,
}

impl Flotilla {
    pub(crate) fn cells_at(&self, time: u64) -> impl Iterator<Item = Cell> {
        self.body.cells_at((time - self.since) as i64)
    }
}

pub(crate) struct ObjectCache {
    shapes: Shapes,
    budget: Budget,
    /// By their cells, sorted and moved so that the first is at the origin.
    groups: HashMap<Vec<Cell>, Box<[ObjectId]>>,
    stored_cells: usize,
    apgcodes: Vec<String>,
    ids: HashMap<String, ObjectId>,
}

impl ObjectCache {
    pub(crate) fn new(rule: Rule, budget: Budget) -> Self {
        Self {
            shapes: Shapes::new(rule),
            budget,
            groups: HashMap::default(),
            stored_cells: 0,
            apgcodes: Vec::new(),
            ids: HashMap::default(),
        }
    }

    pub(crate) fn apgcode(&self, id: ObjectId) -> &str {
        &self.apgcodes[id.0 as usize]
    }

    pub(crate) fn id_of(&mut self, apgcode: &str) -> ObjectId {
        *self.ids.entry_ref(apgcode).or_insert_with(|| {
            self.apgcodes.push(apgcode.into());
            ObjectId(self.apgcodes.len() as u32 - 1)
        })
    }

    /// Adds to `found` the objects in some cells that repeat after `period`, unless that takes too
    /// much effort. The cells are used up.
    pub(crate) fn separate(
        &mut self,
        cells: &mut [Cell],
        period: u64,
        found: &mut Vec<ObjectId>,
        brake: Brake<'_>,
    ) -> Option<()> {
        normalise(cells)?;
        self.separate_normal(cells, period, found, brake)
    }

    /// The same, for the ships of a flotilla.
    pub(crate) fn separate_ships(
        &mut self,
        flotilla: &Flotilla,
        found: &mut Vec<ObjectId>,
    ) -> Option<()> {
        let shape = &flotilla.body.shape;
        self.separate_normal(&shape.phases[0], shape.period(), found, Brake::NONE)
    }

    fn separate_normal(
        &mut self,
        cells: &[Cell],
        period: u64,
        found: &mut Vec<ObjectId>,
        brake: Brake<'_>,
    ) -> Option<()> {
        if let Some(objects) = self.groups.get(cells) {
            found.extend(objects.iter().copied());
            return Some(());
        }
        if self.stored_cells > MOST_CELLS {
            (self.shapes, self.stored_cells) = (Shapes::new(self.shapes.rule), 0);
            self.groups.clear();
        }
        let effort = &mut Effort::new(brake, self.budget);
        let shape = Shape::of(cells.to_vec(), &self.shapes.rule, period, effort)?;
        self.stored_cells += shape.phases.iter().map(Vec::len).sum::<usize>();
        let parts = settled::split(&shape, &mut self.shapes, effort)?;
        let objects: Box<_> = parts.iter().map(|(_, object)| self.id_of(&object.apgcode)).collect();
        found.extend(objects.iter().copied());
        self.groups.insert(cells.to_vec(), objects);
        Some(())
    }

    /// The flotilla that some cells are at a time, if they are one with at most the `longest` period.
    /// They are run only if they are new and `is_worth_running`. The cells are used up.
    pub(crate) fn flotilla(
        &mut self,
        cells: &mut [Cell],
        time: u64,
        longest: u64,
        is_worth_running: impl FnOnce(&[Cell]) -> bool,
    ) -> Option<Flotilla> {
        let offset = normalise(cells)?;
        let effort = &mut Effort::new(Brake::NONE, self.budget);
        let shape = match self.shapes.get(cells) {
            Some(shape) => (shape.is_ship() && shape.period() <= longest).then(|| shape.clone())?,
            None => {
                is_worth_running(cells).then(|| self.shapes.ship(cells, longest, effort))??.shape
            }
        };
        let (laps, phase) = (-(time as i64)).div_mod_floor(&(shape.period() as i64));
        let (dx, dy) = shape.displacement;
        let at_time_0 = ((offset.0 + laps * dx).into(), (offset.1 + laps * dy).into());
        let course = shape.courses()[phase as usize].moved(at_time_0);
        Some(Flotilla { body: Body { shape, offset }, since: time, course })
    }
}

/// Sorts cells, moves the first to the origin, and returns where it was.
fn normalise(cells: &mut [Cell]) -> Option<(i64, i64)> {
    cells.sort_unstable();
    let Cell { x, y } = *cells.first()?;
    cells.iter_mut().for_each(|cell| *cell = Cell::new(cell.x - x, cell.y - y));
    Some((x, y))
}
