//! The objects that a pattern is at present, whether or not they will meet.

mod rewind;
mod separation;

use num_traits::ToPrimitive;

use super::answers::census::Object;
use super::answers::frame::FARTHEST;
use super::answers::identity::{Cycle, Identity};
use super::answers::undecided::Reason;
use super::proofs::settled;
use crate::error::{Error, Limit, Result};
use crate::flight::{Shape, Shapes, sorted};
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::rule::Rule;
use crate::universe::{Control, Universe};

impl Universe {
    /// The still lifes, oscillators and spaceships that the cells are, in reading order.
    ///
    /// Each is proved to repeat if it is left alone. In ash they are those of a
    /// [census](super::census). They may also be about to collide, as in a glider synthesis. A
    /// pattern that repeats as a whole, and whose parts are too large to tell apart, is one object.
    ///
    /// ```
    /// let ash = "b2o$2o$bo!".parse::<lifeplane::Universe>()?.after(1103u16)?;
    /// let blocks = ash.objects()?.into_iter().filter(|it| it.name == Some("block"));
    /// assert_eq!(blocks.count(), 8);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NotPeriodic`], [`Error::OutOfMemory`], or [`Limit::OutputSize`] if the cells are too
    /// many to list or lie beyond `i64`.
    pub fn objects(&self) -> Result<Vec<Object>> {
        self.objects_controlled(&mut Control::new())
    }

    /// Like [`objects`](Self::objects), unless `control` stops it.
    ///
    /// # Errors
    ///
    /// As for [`objects`](Self::objects), or [`Error::Stopped`].
    pub fn objects_controlled(&self, control: &mut Control<'_>) -> Result<Vec<Object>> {
        find(self, Cycles::Split, control)
    }
}

impl Pattern {
    /// The still lifes, oscillators and spaceships that the cells are, in Conway's Life.
    ///
    /// # Errors
    ///
    /// As for [`Universe::objects`], which takes any rule.
    pub fn objects(&self) -> Result<Vec<Object>> {
        Universe::from(self.clone()).objects()
    }
}

/// What to make of a pattern that repeats as a whole.
#[derive(PartialEq)]
enum Cycles {
    Split,
    /// It is one object, which is all that rewinding needs.
    Whole,
}

fn find(universe: &Universe, cycles: Cycles, control: &mut Control<'_>) -> Result<Vec<Object>> {
    universe.board().check_within_i64().map_err(|_| Limit::OutputSize)?;
    let (cells, rule) = (universe.to_pattern()?, universe.present_rule());
    let identity = universe.identify_with(super::DEFAULT_LIMIT, control)?;
    let effort = &mut Effort::new(control.brake, universe.working_room().less(cells.memory_used()));
    effort.check()?;
    match identity {
        Identity::Undecided { reason: Reason::Memory, .. } => Err(effort.failure()),
        Identity::Settles(ash) if ash.lifespan == 0 => {
            let (x, y) =
                ash.corner.0.to_i64().zip(ash.corner.1.to_i64()).ok_or(Limit::OutputSize)?;
            let placed = |it: Object| Ok(Object { cells: it.cells.translated(x, y)?, ..it });
            ash.objects.into_iter().map(placed).collect()
        }
        Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle) => {
            if cycles == Cycles::Whole {
                Ok(vec![settled::whole_object(cells, cycle)])
            } else {
                split(cells, cycle, rule, effort)
            }
        }
        _ => separation::separate(&cells, rule, effort),
    }
}

/// The objects of a pattern that repeats as a whole. The answer never depends on the budget.
fn split(cells: Pattern, cycle: Cycle, rule: Rule, effort: &mut Effort<'_>) -> Result<Vec<Object>> {
    let bounds = cells.bounds().unwrap_or_default();
    let is_traceable = cycle.population.end().saturating_mul(cycle.period)
        <= Shape::MOST_CELLS as u64
        && bounds.width().max(bounds.height()) <= FARTHEST.into();
    if is_traceable {
        let shapes = &mut Shapes::new(rule);
        let whole = shapes.body(&sorted(&cells), cycle.period, effort);
        let objects = whole.and_then(|whole| settled::objects(&[whole], shapes, 0, effort));
        return objects.ok_or_else(|| effort.failure());
    }
    match separation::separate(&cells, rule, effort) {
        Err(Error::NotPeriodic(_)) => Ok(vec![settled::whole_object(cells, cycle)]),
        outcome => outcome,
    }
}
