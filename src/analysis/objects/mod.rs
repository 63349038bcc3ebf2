//! The objects that a pattern is at present, whether or not they will meet.

mod rewind;
mod separation;

use num_traits::ToPrimitive;

use super::answers::census::Object;
use super::answers::identity::Identity;
use super::proofs::settled;
use crate::error::{Error, Result};
use crate::flight::Shapes;
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::universe::{Control, Universe};

impl Universe {
    /// The still lifes, oscillators and spaceships that the cells are, in reading order.
    ///
    /// Each is proved to repeat if it is left alone. In ash they are those of a
    /// [census](super::census). They may also be about to collide, as in a glider synthesis.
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
    /// [`Error::NotPeriodic`], or as for [`to_pattern`](Self::to_pattern) and
    /// [`advance`](Self::advance).
    pub fn objects(&self) -> Result<Vec<Object>> {
        self.objects_controlled(&mut Control::new())
    }

    /// Like [`objects`](Self::objects), unless `control` stops it.
    ///
    /// # Errors
    ///
    /// As for [`objects`](Self::objects), or [`Error::Stopped`].
    pub fn objects_controlled(&self, control: &mut Control<'_>) -> Result<Vec<Object>> {
        let cells = self.to_pattern()?;
        let effort = &mut Effort::new(control.brake, self.working_room().less(cells.memory_used()));
        match of_ash(self, &cells, control, effort)? {
            Some(objects) => Ok(objects),
            None => separation::separate(&cells, self.present_rule(), effort),
        }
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

/// The objects of a universe with these cells, if it is proved that they never affect each other.
pub(super) fn of_ash(
    universe: &Universe,
    cells: &Pattern,
    control: &mut Control<'_>,
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<Object>>> {
    let objects = match universe.identify_with(super::DEFAULT_LIMIT, control)? {
        Identity::Dies { lifespan: 0, .. } => Some(Vec::new()),
        Identity::Settles(ash) if ash.lifespan == 0 => {
            let (x, y) = ash
                .corner
                .0
                .to_i64()
                .zip(ash.corner.1.to_i64())
                .ok_or(Error::CoordinateOverflow)?;
            let placed = |it: Object| Ok(Object { cells: it.cells.translated(x, y)?, ..it });
            Some(ash.objects.into_iter().map(placed).collect::<Result<_>>()?)
        }
        Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle) => {
            let shapes = &mut Shapes::new(universe.present_rule());
            let traced = settled::traced_objects(cells, shapes, cycle.period, effort);
            Some(traced.unwrap_or_else(|| vec![settled::whole_object(cells.clone(), cycle)]))
        }
        _ => None,
    };
    // Work that was cut short must not pass for work that was too costly.
    effort.check().map(|()| objects)
}
