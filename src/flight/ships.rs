//! Whether cells are a ship, and the ships and other objects that are known.

use std::sync::Arc;

use num_integer::Integer;

use super::course::Course;
use super::shape::{Shape, free_part, shifted};
use crate::geometry::{Cell, Vector};
use crate::hash::HashMap;
use crate::platform::Effort;
use crate::rule::Rule;

/// An object in a place.
#[derive(Clone)]
pub(crate) struct Body {
    pub(crate) shape: Arc<Shape>,
    pub(crate) offset: (i64, i64),
}

impl Body {
    /// Its cells so many generations later or, if negative, earlier.
    pub(crate) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> + Clone {
        let (periods, phase) = time.div_mod_floor(&(self.shape.period() as i64));
        let (dx, dy) = self.shape.displacement;
        let offset = (self.offset.0 + periods * dx, self.offset.1 + periods * dy);
        shifted(&self.shape.phases[phase as usize], offset)
    }

    /// How far it moves in a time that is a whole number of its periods.
    pub(crate) fn travel(&self, time: u64) -> Vector {
        let periods = i128::from(time / self.shape.period());
        let (dx, dy) = self.shape.displacement;
        (periods * i128::from(dx), periods * i128::from(dy))
    }

    pub(crate) fn course(&self) -> Course {
        self.shape.course.moved((self.offset.0.into(), self.offset.1.into()))
    }
}

/// The shapes seen so far, so that each is run only once however often it occurs.
#[derive(Clone, Default)]
pub(crate) struct Shapes {
    pub(crate) rule: Rule,
    known: HashMap<Vec<Cell>, Arc<Shape>>,
    stored_cells: usize,
}

impl Shapes {
    pub(crate) fn new(rule: Rule) -> Self {
        Self { rule, known: HashMap::default(), stored_cells: 0 }
    }

    /// The shape of sorted cells that start at the origin, if it has been seen.
    pub(crate) fn get(&self, cells: &[Cell]) -> Option<&Arc<Shape>> {
        self.known.get(cells)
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
            let shape = Shape::of(cells.clone(), &self.rule, longest, effort)?;
            self.stored_cells += shape.phases.iter().map(Vec::len).sum::<usize>();
            effort.budget.check(2 * (self.stored_cells * size_of::<Cell>()) as u64).ok()?;
            self.known.insert(cells.clone(), shape.into());
        }
        Some(Body { shape: self.known[&cells].clone(), offset })
    }

    /// The same, if it is a ship with a period of at most `longest`.
    pub(crate) fn ship(
        &mut self,
        cells: &[Cell],
        longest: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Body> {
        self.body(cells, longest, effort)
            .filter(|it| it.shape.is_ship() && it.shape.period() <= longest)
    }
}

/// A quick guess at whether the cells of a small square are a ship, which spares [`Shapes::ship`]
/// most of its work. `step` makes a generation of the square, but for its first and last rows. The
/// longest side is at most 28, so that nothing is born in those.
pub(crate) fn seems_a_ship(
    rows: [u32; 32],
    (longest_period, longest_side): (u64, u32),
    mut step: impl FnMut(&[u32; 32]) -> [u32; 32],
) -> bool {
    let centred = |rows: [u32; 32]| {
        let columns = rows.iter().fold(0, |any, row| any | row);
        let occupied = (0..32).fold(0u32, |bits, y| bits | u32::from(rows[y] != 0) << y);
        let off_centre = |bits: u32| {
            let (before, after) = (bits.trailing_zeros(), bits.leading_zeros());
            (32 - longest_side..32)
                .contains(&(before + after))
                .then(|| (before as i32 - after as i32) >> 1)
        };
        let (dx, dy) = off_centre(columns).zip(off_centre(occupied))?;
        let mut rows = rows.map(|row| row.rotate_right(dx as u32));
        rows.rotate_left(dy as usize % 32);
        Some((rows, (dx, dy)))
    };
    let Some((first, _)) = centred(rows) else { return false };
    let (mut rows, mut travel) = (first, (0, 0));
    for _ in 0..longest_period {
        let mut next = step(&rows);
        (next[0], next[31]) = (0, 0);
        let Some((next, (dx, dy))) = centred(next) else { break };
        travel = (travel.0 + dx, travel.1 + dy);
        // What has stopped changing will not come back.
        if next == first || next == rows {
            return next == first && travel != (0, 0);
        }
        rows = next;
    }
    false
}
