//! What the formats that list cells share: sizing the output, and walking its rows.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::source::MAX_FILE_BYTES;
use super::warning::Warning;
use crate::error::{Limit, Result};
use crate::geometry::BigRect;
use crate::platform::spread;
use crate::quadtree::{Leaf, Tree};

/// The most cells that are written in a row of a picture.
pub(crate) const WIDEST_ROW: u64 = 1 << 24;

/// The most cells on a side of a pattern that is listed.
pub(super) const LONGEST_SIDE: u128 = 1 << 64;

/// A pattern that is small enough to list.
pub(super) struct Listing<'a> {
    tree: &'a Tree,
    /// The bounds, or more. Its sides are no longer than the range of `i64`.
    pub(super) window: BigRect,
}

/// Live cells side by side, placed from the corner of the bounds.
#[derive(Clone, Copy)]
pub(super) struct LiveRun {
    pub(super) x: u64,
    pub(super) y: u64,
    pub(super) length: u64,
}

impl<'a> Listing<'a> {
    /// The window must hold the bounds. `size` estimates the bytes of the file, which is refused
    /// if it could not be read back.
    pub(super) fn new(tree: &'a Tree, window: BigRect, size: f64) -> Result<Self> {
        if size > MAX_FILE_BYTES as f64 {
            return Err(Limit::OutputSize.into());
        }
        Ok(Self { tree, window })
    }

    /// Visits the longest runs in reading order.
    pub(super) fn for_each_run(&self, mut visit: impl FnMut(LiveRun) -> Result<()>) -> Result<()> {
        let mut open: Option<LiveRun> = None;
        self.tree.for_each_band(&self.window, &mut |top, leaves| {
            for row in 0..Leaf::SIDE {
                for &(left, leaf) in leaves {
                    let mut cells = u32::from(leaf.0[row]);
                    while cells != 0 {
                        let start = cells.trailing_zeros();
                        let length = (cells >> start).trailing_ones();
                        cells &= u32::MAX << (start + length);
                        let (x, y) =
                            ((left + i128::from(start)) as u64, (top + row as i128) as u64);
                        match &mut open {
                            Some(run) if run.y == y && x - run.x == run.length => {
                                run.length += u64::from(length)
                            }
                            _ => open
                                .replace(LiveRun { x, y, length: length.into() })
                                .map_or(Ok(()), &mut visit)?,
                        }
                    }
                }
            }
            Ok(())
        })?;
        open.map_or(Ok(()), visit)
    }

    /// Visits in reading order the runs of some parts of the pattern, each with its part's index.
    pub(super) fn for_each_run_of(
        &self,
        parts: &[Tree],
        mut visit: impl FnMut(u8, LiveRun) -> Result<()>,
    ) -> Result<()> {
        let mut runs = Vec::new();
        self.tree.for_each_band(&self.window, &mut |top, _| {
            let (y, height) = (&self.window.y + top, Leaf::SIDE.into());
            let window = BigRect { y, height, ..self.window.clone() };
            for (index, tree) in (0..).zip(parts) {
                Listing { tree, window: window.clone() }.for_each_run(|run| {
                    runs.push((index, LiveRun { y: (top + i128::from(run.y)) as u64, ..run }));
                    Ok(())
                })?;
            }
            runs.sort_unstable_by_key(|(_, run)| (run.y, run.x));
            runs.drain(..).try_for_each(|(index, run)| visit(index, run))
        })
    }

    /// Visits every row of the window, as cells that are each 0 or 1.
    pub(super) fn for_each_row(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        // A leaf may stick out at either end.
        let (width, height) = (self.window.columns() as usize, self.window.rows());
        let (mut row, mut y) = (vec![0; width + 2 * Leaf::SIDE], 0);
        let mut finish_rows = |row: &mut [u8], end: i128| -> Result<()> {
            while y < end {
                visit(&row[Leaf::SIDE..][..width])?;
                row.fill(0);
                y += 1;
            }
            Ok(())
        };
        if width > 0 {
            self.tree.for_each_band(&self.window, &mut |top, leaves| {
                for y in top.max(0)..height.min(top + Leaf::SIDE as i128) {
                    finish_rows(&mut row, y)?;
                    for &(left, leaf) in leaves {
                        let cells = leaf.0[(y - top) as usize].to_le_bytes().map(spread);
                        row[(left + Leaf::SIDE as i128) as usize..][..Leaf::SIDE]
                            .copy_from_slice(cells.as_flattened());
                    }
                }
                Ok(())
            })?;
        }
        finish_rows(&mut row, height)
    }

    /// A warning if Golly, which holds coordinates and counts in 32 bits, would wrap some round.
    pub(super) fn beyond_golly(&self) -> Option<Warning> {
        let window = &self.window;
        let fits = |start: &BigInt, length: i128| {
            let last = start.to_i32().map(|start| i128::from(start) + length - 1);
            last.is_some_and(|last| length.max(last) <= i32::MAX.into())
        };
        (!fits(&window.x, window.columns()) || !fits(&window.y, window.rows()))
            .then_some(Warning::TooFarForGolly)
    }
}

/// The bounds of a pattern, unless a side is longer than [`LONGEST_SIDE`].
pub(super) fn bounds_of(tree: &Tree) -> Result<BigRect> {
    window_of(tree.bounds().unwrap_or_default())
}

pub(super) fn window_of(bounds: BigRect) -> Result<BigRect> {
    let fits = bounds.columns().max(bounds.rows()) <= LONGEST_SIDE as i128;
    if fits { Ok(bounds) } else { Err(Limit::OutputSize.into()) }
}

/// The population, as nearly as an estimate of size needs it.
pub(super) fn rough_population(tree: &Tree) -> f64 {
    tree.population().to_f64().unwrap_or(f64::MAX)
}
