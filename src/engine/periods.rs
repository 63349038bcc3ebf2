//! Skipping the whole periods of a run on a bounded grid or with layers, where HashLife cannot.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::board::Board;
use super::cycles::CycleDetector;
use crate::error::{Error, Result};
use crate::geometry::{Cell, Vector};
use crate::platform::{Brake, Budget, Effort};
use crate::quadtree::Canvas;
use crate::rule::{Extent, Topology};

/// How many generations lie between two comparisons. Most periods divide it, and it is even, so a
/// rule that strobes is in the same phase.
pub(super) const STRIDE: u64 = 240;

/// With no more generations than this to go, they are just run.
const SHORT_RUN: u64 = 8 * STRIDE;

#[derive(Clone, Default)]
pub(super) struct Periods {
    pub(super) time: u64,
    pub(super) detector: CycleDetector,
    /// A multiple of the period, and how far the cells move in it.
    found: Option<(u64, Vector)>,
}

impl Periods {
    /// How many of the remaining generations to run before the next [`note`](Self::note), if fewer
    /// than all.
    pub(super) fn next_stride(&self, remaining: &BigUint) -> Option<u64> {
        (self.found.is_none() && *remaining > SHORT_RUN.into())
            .then_some(STRIDE - self.time % STRIDE)
    }

    /// Takes note that so many generations have been run. Two copies of the cells may take `spare`.
    /// If they do not fit, running on still gives the answer. With no `grid`, they may not move.
    pub(super) fn note(
        &mut self,
        generations: u64,
        board: &Board,
        grid: Option<Topology>,
        spare: Budget,
    ) {
        self.time = self.time.saturating_add(generations);
        if self.found.is_none() && generations > 0 && self.time.is_multiple_of(STRIDE) {
            let effort = &Effort::new(Brake::NONE, spare.divided_by(2));
            if let Ok(found @ Some(_)) = self.detector.observe(self.time, board, grid, effort) {
                *self = Self { found, ..Self::default() };
            }
        }
    }

    pub(super) fn is_found(&self) -> bool {
        self.found.is_some()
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
    board.for_each_patch(&mut |patch| {
        patch.moved(dx, dy).cells().try_for_each(|(x, y)| {
            let cell = grid.locate(x, y).and_then(|(x, y)| Cell::narrowed(x, y));
            canvas.draw(cell.ok_or(Error::CoordinateOverflow)?.into())
        })
    })?;
    Ok(canvas)
}
