//! Walking the part of a tree that lies in a window, at a cost that follows what is there.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{FIRST_ROW, Leaf, Level, Node, Patch, Populations, Tree};
use crate::error::Result;
use crate::geometry::Rect;

/// A rectangle that may be far away, but whose sides are at most 2^64 or so.
#[derive(Clone)]
pub(crate) struct Window {
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
    pub(crate) width: i128,
    pub(crate) height: i128,
}

impl Window {
    /// The part of the window that is within `i64`, and the window's own corner.
    pub(crate) fn part_within_i64(&self) -> Option<(Rect, i128, i128)> {
        let (x, y) = self.x.to_i128().zip(self.y.to_i128())?;
        let clip = |start: i128, length: i128| {
            let (first, last) =
                (start.max(i64::MIN.into()), start.saturating_add(length - 1).min(i64::MAX.into()));
            (first <= last).then_some((first as i64, last as i64))
        };
        let ((left, right), (top, bottom)) = clip(x, self.width).zip(clip(y, self.height))?;
        Some((Rect::spanning((left, top), (right, bottom)), x, y))
    }
}

/// Nodes side by side from left to right, each with its column.
type Strip = [(i128, Node)];

impl Tree {
    /// Visits the occupied nodes of `level` in a window, one row of them at a time, from the top.
    /// The window is measured in such nodes, and positions count from its corner.
    ///
    /// If the whole tree is smaller than those nodes, its four quadrants stand in for them.
    pub(crate) fn for_each_strip(
        &self,
        level: Level,
        window: &Window,
        visit: &mut dyn FnMut(i128, &Strip) -> Result<()>,
    ) -> Result<()> {
        // Four nodes at least as large as the window cover it, and so do the root's quadrants.
        let span = i128::BITS - window.width.max(window.height).leading_zeros();
        let depth = span.min(self.level.down().0.saturating_sub(level.0));
        let start = Level(level.0 + depth).min(self.level.down());
        let first = |at: &BigInt| if depth < span { BigInt::from(-1) } else { at >> depth };
        let offset = |index: &BigInt, corner: &BigInt| {
            ((index << depth) - corner).to_i128().filter(|offset| offset.unsigned_abs() < 1 << 100)
        };
        for row in [0, 1].map(|step| first(&window.y) + step) {
            let Some(y) = offset(&row, &window.y) else { continue };
            let columns = [0, 1].map(|step| first(&window.x) + step);
            let placed =
                |column| Some((offset(column, &window.x)?, self.node_at(start, column, &row)));
            let strip = columns.iter().filter_map(placed).collect();
            self.descend(depth, y, strip, window, visit)?;
        }
        Ok(())
    }

    /// The node in a given column and row of its level, which must be below the root's.
    fn node_at(&self, level: Level, column: &BigInt, row: &BigInt) -> Node {
        let top = self.level.down().0 - level.0;
        let is_covered = |index: &BigInt| matches!((index >> top).to_i8(), Some(-1 | 0));
        if !is_covered(column) || !is_covered(row) {
            return Node::EMPTY;
        }
        let half = BigInt::from(1) << top;
        let (column, row) = (column + &half, row + half);
        (0..=u64::from(top)).rev().fold(self.root, |node, bit| {
            self.store.children(node)[usize::from(row.bit(bit)) * 2 + usize::from(column.bit(bit))]
        })
    }

    fn descend(
        &self,
        depth: u32,
        y: i128,
        mut strip: Vec<(i128, Node)>,
        window: &Window,
        visit: &mut dyn FnMut(i128, &Strip) -> Result<()>,
    ) -> Result<()> {
        let side = 1 << depth;
        strip.retain(|&(x, node)| !node.is_empty() && x + side > 0 && x < window.width);
        if strip.is_empty() || y + side <= 0 || y >= window.height {
            return Ok(());
        }
        if depth == 0 {
            return visit(y, &strip);
        }
        for (west, y) in [(0, y), (2, y + side / 2)] {
            let halves = strip.iter().flat_map(|&(x, node)| {
                let children = self.store.children(node);
                [(x, children[west]), (x + side / 2, children[west + 1])]
            });
            self.descend(depth - 1, y, halves.collect(), window, visit)?;
        }
        Ok(())
    }

    /// Visits the leaves that overlap a window of cells, one row of them at a time, from the top.
    /// Positions are in cells, from the window's corner.
    pub(crate) fn for_each_band(
        &self,
        window: &Window,
        visit: &mut impl FnMut(i128, &[(i128, &Leaf)]) -> Result<()>,
    ) -> Result<()> {
        let top: BigInt = &window.y - FIRST_ROW;
        let [dx, dy] = [&window.x, &top].map(|at| i128::from(Leaf::place_of(at)));
        let (width, height) = ((dx + window.width + 15) >> 4, (dy + window.height + 15) >> 4);
        let leaves = Window { x: &window.x >> 4, y: top >> 4, width, height };
        self.for_each_strip(Level::LEAF, &leaves, &mut |row, strip| {
            let placed =
                |&(column, leaf): &(i128, Node)| (column * 16 - dx, self.store.cells(leaf));
            visit(row * 16 - dy, &strip.iter().map(placed).collect::<Vec<_>>())
        })
    }

    /// Whether a window certainly holds more than `most` live cells. It looks only at the large
    /// nodes that lie wholly inside, so it is quick however many cells there are.
    pub(crate) fn population_exceeds(&self, window: &Window, most: u64) -> bool {
        let longer_side = window.width.max(window.height).max(1);
        let level = Level(longer_side.ilog2().saturating_sub(6)).max(Level::LEAF);
        let inner = Window {
            x: (&window.x >> level.0) + 1,
            y: ((&window.y - FIRST_ROW) >> level.0) + 1,
            width: (window.width >> level.0) - 1,
            height: (window.height >> level.0) - 1,
        };
        let (mut census, mut total) = (Populations::default(), 0.0);
        let counted = inner.width > 0 && inner.height > 0 && {
            let mut add = |_, strip: &Strip| {
                total += strip
                    .iter()
                    .map(|&(_, node)| census.population(&self.store, node))
                    .sum::<f64>();
                Ok(())
            };
            self.for_each_strip(level, &inner, &mut add).is_ok()
        };
        counted && total > most as f64
    }

    /// Visits the leaves that overlap a window of cells. Positions count from its corner.
    pub(crate) fn for_each_patch(
        &self,
        window: &Window,
        mut visit: impl FnMut(Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        self.for_each_band(window, &mut |y, leaves| {
            for &(x, leaf) in leaves {
                visit(Patch { x, y, rows: &leaf.0.map(u32::from) })?;
            }
            Ok(())
        })
    }
}

impl From<Rect> for Window {
    fn from(rect: Rect) -> Self {
        let (width, height) = (rect.width() as i128, rect.height() as i128);
        Self { x: rect.x().into(), y: rect.y().into(), width, height }
    }
}
