//! What the formats that list cells share: sizing the output, and walking its rows.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::source::MAX_FILE_BYTES;
use crate::error::{Limit, Result};
use crate::quadtree::{Leaf, Tree, Window};

/// A pattern that is small enough to list.
pub(super) struct Listing<'a> {
    tree: &'a Tree,
    /// The bounds. Its sides are within `i64`.
    pub(super) window: Window,
}

/// Live cells side by side, placed from the corner of the bounds.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) x: u64,
    pub(super) y: u64,
    pub(super) length: u64,
}

impl<'a> Listing<'a> {
    /// `size` estimates the bytes of the file from the bounds and the population. It is refused
    /// if it could not be read back.
    pub(super) fn new(tree: &'a Tree, size: impl Fn(&Window, f64) -> f64) -> Result<Self> {
        let window = match tree.bounds() {
            None => Window { x: BigInt::ZERO, y: BigInt::ZERO, width: 0, height: 0 },
            Some(bounds) => {
                let (width, height) =
                    bounds.width.to_i64().zip(bounds.height.to_i64()).ok_or(Limit::OutputSize)?;
                Window { x: bounds.x, y: bounds.y, width: width.into(), height: height.into() }
            }
        };
        let population = tree.population().to_f64().unwrap_or(f64::MAX);
        if size(&window, population) > MAX_FILE_BYTES as f64 {
            return Err(Limit::OutputSize.into());
        }
        Ok(Self { tree, window })
    }

    /// Visits the longest runs in reading order.
    pub(super) fn for_each_run(&self, mut visit: impl FnMut(Run) -> Result<()>) -> Result<()> {
        let mut open: Option<Run> = None;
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
                            Some(run) if (run.x + run.length, run.y) == (x, y) => {
                                run.length += u64::from(length)
                            }
                            _ => open
                                .replace(Run { x, y, length: length.into() })
                                .map_or(Ok(()), &mut visit)?,
                        }
                    }
                }
            }
            Ok(())
        })?;
        open.map_or(Ok(()), visit)
    }

    /// Visits every row of the bounds, with the given bytes for its dead and live cells.
    pub(super) fn for_each_row(
        &self,
        [dead, alive]: [u8; 2],
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut row, mut y) = (vec![dead; self.window.width as usize], 0);
        self.for_each_run(|run| {
            while y < run.y {
                visit(&row)?;
                row.fill(dead);
                y += 1;
            }
            row[run.x as usize..][..run.length as usize].fill(alive);
            Ok(())
        })?;
        if row.is_empty() { Ok(()) } else { visit(&row) }
    }
}

/// The size of a picture that takes so many bytes a cell. A row must fit in memory with ease.
pub(super) fn picture_size(window: &Window, bytes_per_cell: f64) -> f64 {
    const WIDEST: i128 = 1 << 24;
    if window.width > WIDEST {
        f64::MAX
    } else {
        (window.width + 2) as f64 * window.height as f64 * bytes_per_cell
    }
}
