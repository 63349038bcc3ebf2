//! Skipping the whole periods of a run that has come round.
//!
//! HashLife does that by itself, but cannot run on a bounded grid. There the cells are compared
//! with an earlier state, the *anchor*, after each stride. The anchor moves on ever more rarely, as
//! in Brent's method, so in the end it lies on the cycle and stays for a whole period.
//!
//! Along an axis that is infinite or plainly wrapped, every place is like every other. So cells that
//! come back moved along it go on moving by as much in each period.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::board::Board;
use crate::error::{Error, Result};
use crate::flight::Vector;
use crate::geometry::Cell;
use crate::platform::Budget;
use crate::quadtree::Canvas;
use crate::rule::{Extent, Topology};

/// How many generations lie between two comparisons. Most periods divide it, and it is even, so a
/// rule that strobes is in the same phase.
const STRIDE: u64 = 240;

/// With no more generations than this to go, they are just run.
const SHORT_RUN: u64 = 8 * STRIDE;

/// What is known of a run's cycle. It holds only while the cells and the rule are left alone.
#[derive(Clone, Default)]
pub(super) struct Cycles {
    /// The generations since the anchor, and how many it waits before it moves on.
    elapsed: u64,
    patience: u64,
    /// The anchor's population. Its cells are copied only once that has come again.
    population: Option<BigUint>,
    anchor: Option<Anchor>,
    /// A multiple of the period, and how far the cells move in it.
    found: Option<(u64, Vector)>,
}

#[derive(Clone)]
struct Anchor {
    /// Placed from `corner`.
    cells: Arc<Canvas>,
    corner: Vector,
    /// The axes along which it may come back moved.
    is_free: [bool; 2],
    /// One of its cells that a later state lacked. It tells most others apart too, with no copy.
    witness: Option<Vector>,
}

impl Cycles {
    pub(super) fn memory_used(&self) -> u64 {
        self.anchor.as_ref().map_or(0, |anchor| anchor.cells.memory_used())
    }

    /// How many of the remaining generations to run before the next [`note`](Self::note), if fewer
    /// than all.
    pub(super) fn next_stride(&self, remaining: &BigUint) -> Option<u64> {
        (self.found.is_none() && *remaining > SHORT_RUN.into())
            .then_some(STRIDE - self.elapsed % STRIDE)
    }

    /// Takes note that so many generations have been run. Two copies of the cells may take `spare`.
    /// If they do not fit, running on still gives the answer.
    pub(super) fn note(&mut self, generations: u64, board: &Board, grid: Topology, spare: Budget) {
        self.elapsed += generations;
        if self.found.is_some() || generations == 0 || !self.elapsed.is_multiple_of(STRIDE) {
            return;
        }
        let (population, budget) = (Some(board.population()), spare.divided_by(2));
        if population == self.population {
            if let Some(anchor) = &mut self.anchor {
                if let Some(shift) = anchor.shift_to(board, budget) {
                    *self = Self { found: Some((self.elapsed, shift)), ..Self::default() };
                    return;
                }
            } else if let Some(anchor) = Anchor::of(board, grid, budget) {
                (self.anchor, self.elapsed) = (Some(anchor), 0);
            }
        }
        if self.elapsed >= self.patience {
            *self = Self { population, patience: STRIDE.max(2 * self.patience), ..Self::default() };
        }
    }

    /// The whole periods in the remaining generations, and how far the cells move in them, if
    /// those are worth skipping.
    pub(super) fn whole_periods(&self, remaining: &BigUint) -> Option<(BigUint, [BigInt; 2])> {
        let (period, (dx, dy)) = self.found.filter(|it| *remaining > SHORT_RUN.max(it.0).into())?;
        let periods = remaining / period;
        let shift = [dx, dy].map(|step| BigInt::from(periods.clone()) * step);
        Some((periods * period, shift))
    }
}

impl Anchor {
    fn of(board: &Board, grid: Topology, budget: Budget) -> Option<Self> {
        let bounds = board.bounds().unwrap_or_default();
        // What fills most of a wrapped axis would cross the seam, and its bounds are costly to find.
        let is_free = [(grid.x, bounds.width), (grid.y, bounds.height)].map(|axis| match axis {
            (Extent::Infinite, _) => true,
            (Extent::Wrapped(size), cells) => !grid.is_twisted() && cells <= (size / 2).into(),
            (Extent::Walled(_), _) => false,
        });
        let corner = corner_of(board, is_free)?;
        Some(Self { cells: copy(board, corner, budget)?.into(), corner, is_free, witness: None })
    }

    /// How far a board of the same population has moved from here, if it has the same cells.
    fn shift_to(&mut self, board: &Board, budget: Budget) -> Option<Vector> {
        let corner = corner_of(board, self.is_free)?;
        if let Some((x, y)) = self.witness
            && !Cell::narrowed(x + corner.0, y + corner.1).is_some_and(|cell| board.get(cell))
        {
            return None;
        }
        self.witness = self.cells.any_cell_not_in(&copy(board, corner, budget)?);
        self.witness.is_none().then_some((corner.0 - self.corner.0, corner.1 - self.corner.1))
    }
}

/// The top left corner of the bounds along the free axes, and otherwise 0.
fn corner_of(board: &Board, is_free: [bool; 2]) -> Option<Vector> {
    let bounds = is_free.contains(&true).then(|| board.bounds()).flatten().unwrap_or_default();
    let along = |is_free: bool, at: &BigInt| if is_free { at.to_i128() } else { Some(0) };
    along(is_free[0], &bounds.x).zip(along(is_free[1], &bounds.y))
}

fn copy(board: &Board, (x, y): Vector, budget: Budget) -> Option<Canvas> {
    let mut canvas = Canvas::new(budget);
    board.for_each_patch(|patch| canvas.draw(patch.moved(-x, -y))).ok().map(|()| canvas)
}

/// The cells moved round the wrapped axes of a grid, and along the infinite ones.
pub(super) fn moved(
    board: &Board,
    grid: Topology,
    [dx, dy]: [BigInt; 2],
    budget: Budget,
) -> Result<Canvas> {
    let along = |extent: Extent, by: BigInt| {
        let by = extent.size().map_or(by.clone(), |size| by.mod_floor(&size.into()));
        by.to_i128().filter(|by| by.unsigned_abs() <= u64::MAX.into())
    };
    let (dx, dy) = along(grid.x, dx).zip(along(grid.y, dy)).ok_or(Error::CoordinateOverflow)?;
    let mut canvas = Canvas::new(budget);
    board.for_each_patch(|patch| {
        patch.moved(dx, dy).cells().try_for_each(|(x, y)| {
            let cell = grid.locate(x, y).and_then(|(x, y)| Cell::narrowed(x, y));
            canvas.draw(cell.ok_or(Error::CoordinateOverflow)?.into())
        })
    })?;
    Ok(canvas)
}
