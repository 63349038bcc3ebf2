//! Comparing whole patterns of any size, without listing their cells.

use super::effort::Effort;
use crate::error::Result;
use crate::flight::{Vector, free_part};
use crate::geometry::{Cell, Rect};
use crate::quadtree::Canvas;
use crate::universe::Universe;

/// The box round a pattern that is being searched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outline {
    /// Its top left corner along the infinite axes, and otherwise 0.
    pub(crate) corner: (i64, i64),
    pub(crate) size: (u128, u128),
}

impl Outline {
    pub(crate) fn of(universe: &Universe) -> Self {
        let of_rect = |rect: Rect| Self {
            corner: free_part((rect.x(), rect.y()), &universe.rule()),
            size: (rect.width(), rect.height()),
        };
        universe.bounds().and_then(|bounds| bounds.to_rect()).map(of_rect).unwrap_or_default()
    }
}

/// Where an earlier state had a cell that a later one lacked. It usually tells the states after
/// that one apart too, at no cost, though they have the same population and size.
#[derive(Clone, Copy, Default)]
pub(crate) struct Witness(Option<Vector>);

impl Witness {
    /// Whether the cells, placed from `corner`, certainly differ from the earlier state.
    pub(crate) fn objects_to(self, now: &Universe, corner: (i64, i64)) -> bool {
        let place =
            |(x, y): Vector| Cell::narrowed(x + i128::from(corner.0), y + i128::from(corner.1));
        self.0.and_then(place).is_some_and(|cell| !now.get(cell))
    }

    /// Whether two states of equal population are the same, each placed from its own corner.
    pub(crate) fn compare(
        &mut self,
        then: (&Universe, (i64, i64)),
        now: (&Universe, (i64, i64)),
        effort: &Effort<'_>,
    ) -> Result<bool> {
        const PATCHES_PER_POLL: usize = 4096;
        let draw = |(universe, (x, y)): (&Universe, (i64, i64))| {
            let mut canvas = Canvas::new(effort.budget);
            let mut meter = effort.brake.every(PATCHES_PER_POLL);
            let (dx, dy) = (-i128::from(x), -i128::from(y));
            let drawn = universe.board().for_each_patch(|patch| {
                meter.spend(1)?;
                canvas.draw(patch.moved(dx, dy))
            });
            drawn.map(|()| canvas)
        };
        self.0 = draw(then)?.any_cell_not_in(&draw(now)?);
        Ok(self.0.is_none())
    }
}
