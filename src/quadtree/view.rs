//! Walking the part of a tree that lies in a window, at a cost that follows what is there.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{FIRST_ROW, Leaf, Level, Node, Patch, PatchVisitor, Populations, Tree};
use crate::error::Result;
use crate::geometry::BigRect;
use crate::pattern::Pattern;

/// Nodes side by side from left to right, each with its column.
type Strip = [(i128, Node)];

impl Tree {
    /// Visits the occupied nodes of `level` in a window, one row of them at a time, from the top.
    /// The window is measured in such nodes, of which it spans at most 2^64 or so, and positions
    /// count from its corner.
    ///
    /// If the whole tree is smaller than those nodes, its four quadrants stand in for them.
    pub(crate) fn for_each_strip(
        &self,
        level: Level,
        window: &BigRect,
        visit: &mut dyn FnMut(i128, &Strip) -> Result<()>,
    ) -> Result<()> {
        // Four nodes at least as large as the window cover it, and so do the root's quadrants.
        let span = i128::BITS - window.columns().max(window.rows()).leading_zeros();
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
        window: &BigRect,
        visit: &mut dyn FnMut(i128, &Strip) -> Result<()>,
    ) -> Result<()> {
        let (side, width) = (1 << depth, window.columns());
        strip.retain(|&(x, node)| !node.is_empty() && x + side > 0 && x < width);
        if strip.is_empty() || y + side <= 0 || y >= window.rows() {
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
        window: &BigRect,
        visit: &mut impl FnMut(i128, &[(i128, &Leaf)]) -> Result<()>,
    ) -> Result<()> {
        let top: BigInt = &window.y - FIRST_ROW;
        let [dx, dy] = [&window.x, &top].map(|at| i128::from(Leaf::place_of(at)));
        let (width, height) = ((dx + window.columns() + 15) >> 4, (dy + window.rows() + 15) >> 4);
        let leaves = BigRect::new(&window.x >> 4, top >> 4, width as u128, height as u128);
        self.for_each_strip(Level::LEAF, &leaves, &mut |row, strip| {
            let placed =
                |&(column, leaf): &(i128, Node)| (column * 16 - dx, self.store.cells(leaf));
            visit(row * 16 - dy, &strip.iter().map(placed).collect::<Vec<_>>())
        })
    }

    /// The live cells, if they are few and the root is within `i64`. It is quick however many
    /// there are.
    pub(crate) fn few_cells(&self) -> Option<Pattern> {
        let most = Pattern::FEW_CELLS;
        let half = (self.level.0 < i64::BITS).then(|| 1i128 << self.level.down().0)?;
        let mut pending = vec![(self.root, self.level, -half, i128::from(FIRST_ROW) - half)];
        let mut cells = Vec::with_capacity(64);
        while let Some((node, level, x, y)) = pending.pop().filter(|_| cells.len() <= most) {
            if level == Level::LEAF {
                let rows = &self.store.cells(node).0.map(u32::from);
                Patch { x, y, rows }.narrowed_cells().for_each(|cell| cells.push(cell));
                continue;
            }
            let (level, side) = (level.down(), 1i128 << level.down().0);
            for (at, child) in (0..).zip(self.store.children(node)).filter(|it| !it.1.is_empty()) {
                pending.push((child, level, x + at % 2 * side, y + at / 2 * side));
            }
        }
        (cells.len() <= most).then(|| cells.into_iter().collect())
    }

    /// Whether a window certainly holds more than `most` live cells. It looks only at the large
    /// nodes that lie wholly inside, so it is quick however many cells there are.
    pub(crate) fn population_exceeds(&self, window: &BigRect, most: u64) -> bool {
        let longer_side = window.columns().max(window.rows()).max(1);
        let level = Level(longer_side.ilog2().saturating_sub(6)).max(Level::LEAF);
        let (x, y) = ((&window.x >> level.0) + 1, ((&window.y - FIRST_ROW) >> level.0) + 1);
        let [width, height] =
            [window.columns(), window.rows()].map(|it| (it >> level.0).max(1) - 1);
        let inner = BigRect::new(x, y, width as u128, height as u128);
        let (mut census, mut total) = (Populations::default(), 0.0);
        let mut add = |_, strip: &Strip| {
            strip.iter().for_each(|&(_, node)| total += census.population(&self.store, node));
            Ok(())
        };
        let counted =
            width > 0 && height > 0 && self.for_each_strip(level, &inner, &mut add).is_ok();
        counted && total > most as f64
    }

    /// Visits the leaves that overlap a window of cells. Positions count from its corner.
    pub(crate) fn for_each_patch(&self, window: &BigRect, visit: PatchVisitor<'_>) -> Result<()> {
        self.for_each_band(window, &mut |y, leaves| {
            leaves.iter().try_for_each(|&(x, it)| visit(Patch { x, y, rows: &it.0.map(u32::from) }))
        })
    }
}
