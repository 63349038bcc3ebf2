//! Noticing that all the cells have come round.
//!
//! They are compared with an earlier state, the *anchor*, after each stride. The anchor moves on
//! whenever the time has doubled, as in Brent's method, so in the end it lies on the cycle and stays
//! for a whole period.
//!
//! Along an axis that is infinite or plainly wrapped, every place is like every other. So cells that
//! come back moved along it go on moving by as much in each period.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::board::Board;
use crate::error::Result;
use crate::geometry::{Cell, Vector};
use crate::platform::Effort;
use crate::quadtree::Canvas;
use crate::rule::{Extent, Topology};

/// Cells, and the corner that they are placed from.
type Placed<'a> = (&'a Board, Vector);

/// Where an earlier state had a cell that a later one lacked. It usually tells the states after
/// that one apart too, at no cost, though they have the same population and size.
#[derive(Clone, Copy, Default)]
pub(crate) struct Witness(Option<Vector>);

impl Witness {
    /// Whether cells are the earlier state, if they have its population. That is asked for only if
    /// the witness does not tell them apart.
    pub(crate) fn is_same(
        &mut self,
        then: impl FnOnce() -> Result<Arc<Canvas>>,
        (now, corner): Placed<'_>,
        effort: &Effort<'_>,
    ) -> Result<bool> {
        let place = |(x, y): Vector| Cell::narrowed(x + corner.0, y + corner.1);
        if self.0.and_then(place).is_none_or(|cell| now.get(cell)) {
            self.0 = then()?.any_cell_not_in(&*copy((now, corner), effort)?);
        }
        Ok(self.0.is_none())
    }
}

pub(crate) fn copy((board, (x, y)): Placed<'_>, effort: &Effort<'_>) -> Result<Arc<Canvas>> {
    const PATCHES_PER_POLL: usize = 4096;
    let (mut canvas, mut meter) =
        (Canvas::new(effort.budget), effort.brake.every(PATCHES_PER_POLL));
    board.for_each_patch(&mut |patch| {
        meter.spend(1)?;
        canvas.draw(patch.moved(-x, -y))
    })?;
    Ok(canvas.into())
}

/// What it knows holds only while the cells and the rule are left alone.
#[derive(Clone, Default)]
pub(crate) struct CycleDetector {
    /// The time and population of the anchor.
    since: u64,
    population: Option<BigUint>,
    /// Its cells, if they have been copied.
    anchor: Option<Anchor>,
}

#[derive(Clone)]
struct Anchor {
    cells: Arc<Canvas>,
    corner: Vector,
    /// The axes along which it may come back moved.
    is_free: [bool; 2],
    witness: Witness,
}

impl CycleDetector {
    pub(super) fn memory_used(&self) -> u64 {
        self.anchor.as_ref().map_or(0, |anchor| anchor.cells.memory_used())
    }

    /// A multiple of the period and how far the cells move in it, if they have come round.
    ///
    /// With a `grid` they may have moved on it, and are copied only once their population has come
    /// again, which spares chaos the memory. Without one they must be in place, and no period is
    /// lost in waiting.
    pub(crate) fn observe(
        &mut self,
        time: u64,
        board: &Board,
        grid: Option<Topology>,
        effort: &Effort<'_>,
    ) -> Result<Option<(u64, Vector)>> {
        let population = Some(board.population());
        if population == self.population {
            if let Some(Anchor { cells, corner: (x, y), is_free, witness }) = &mut self.anchor {
                if let Some(corner) = corner_of(board, *is_free)
                    && witness.is_same(|| Ok(cells.clone()), (board, corner), effort)?
                {
                    return Ok(Some((time - self.since, (corner.0 - *x, corner.1 - *y))));
                }
            } else if let anchor @ Some(_) = Anchor::of(board, grid, effort) {
                (self.anchor, self.since) = (anchor, time);
            }
        }
        if time >= 2 * self.since {
            *self = Self { since: time, population, anchor: None };
            self.anchor = grid.is_none().then(|| Anchor::of(board, grid, effort)).flatten();
        }
        Ok(None)
    }
}

impl Anchor {
    fn of(board: &Board, grid: Option<Topology>, effort: &Effort<'_>) -> Option<Self> {
        let is_free = grid.map_or([false; 2], |grid| {
            let bounds = board.bounds().unwrap_or_default();
            // What fills most of a wrapped axis would cross the seam, and its bounds are costly to find.
            [(grid.x, bounds.width), (grid.y, bounds.height)].map(|axis| match axis {
                (Extent::Infinite, _) => true,
                (Extent::Wrapped(size), cells) => !grid.is_twisted() && cells <= (size / 2).into(),
                (Extent::Walled(_), _) => false,
            })
        });
        let corner = corner_of(board, is_free)?;
        let cells = copy((board, corner), effort).ok()?;
        Some(Self { cells, corner, is_free, witness: Witness::default() })
    }
}

/// The top left corner of the bounds along the free axes, and otherwise 0.
fn corner_of(board: &Board, is_free: [bool; 2]) -> Option<Vector> {
    let bounds = is_free.contains(&true).then(|| board.bounds()).flatten().unwrap_or_default();
    let along = |is_free: bool, at: &BigInt| if is_free { at.to_i128() } else { Some(0) };
    along(is_free[0], &bounds.x).zip(along(is_free[1], &bounds.y))
}
