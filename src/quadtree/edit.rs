//! Reading and changing single leaves of a tree.

use super::canvas::NodePlace;
use super::{Canvas, FIRST_ROW, Leaf, Level, Node, Tree};
use crate::error::Result;
use crate::geometry::Cell;

/// The leaf that holds a cell, with the cell's row and its bit in that row.
fn locate(cell: Cell) -> (NodePlace, usize, u16) {
    let y = i128::from(cell.y) - i128::from(FIRST_ROW);
    ((cell.x >> 4, (y >> 4) as i64), (y & 15) as usize, 1 << (cell.x & 15))
}

/// The lowest level at which a root covers a leaf.
fn level_covering((x, y): NodePlace) -> Level {
    let magnitude = (x ^ (x >> 63)) | (y ^ (y >> 63));
    Level(Level::BASE.0 + (i64::BITS - magnitude.leading_zeros()))
}

impl Tree {
    /// The quadrants that lead from the root down to a leaf.
    fn path(&self, (x, y): NodePlace) -> impl Iterator<Item = usize> + use<> {
        let top = self.level.0 - Level::BASE.0;
        (0..=top).rev().map(move |bit| {
            // The root is centred on the origin, so there the sign counts the other way round.
            let side = |at: i64| (at >> bit.min(63) & 1) as usize ^ usize::from(bit == top);
            side(y) * 2 + side(x)
        })
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        let (square, row, bit) = locate(cell);
        level_covering(square) <= self.level && {
            let leaf = self.path(square).fold(self.root, |node, to| self.store.children(node)[to]);
            self.store.cells(leaf).0[row] & bit != 0
        }
    }

    pub(crate) fn kill(&mut self, cell: Cell) -> Result<()> {
        let (square, row, bit) = locate(cell);
        self.edit(square, |leaf| leaf.0[row] &= !bit)
    }

    /// Adds the live cells of the canvas: all of them, or on failure none.
    pub(crate) fn paste(&mut self, canvas: &Canvas) -> Result<()> {
        let before = (self.root, self.level);
        let pasted = canvas.leaves.iter().try_for_each(|(&square, cells)| {
            self.edit(square, |leaf| leaf.0 = std::array::from_fn(|y| leaf.0[y] | cells.0[y]))
        });
        pasted.inspect_err(|_| (self.root, self.level) = before)
    }

    fn edit(&mut self, square: NodePlace, change: impl FnOnce(&mut Leaf)) -> Result<()> {
        while self.level < level_covering(square) {
            self.pad()?;
        }
        let mut node: Node = self.root;
        let mut ancestors = Vec::new();
        for quadrant in self.path(square) {
            let children = self.store.children(node);
            ancestors.push((children, quadrant));
            node = children[quadrant];
        }
        let mut leaf = *self.store.cells(node);
        change(&mut leaf);
        node = self.store.leaf(&leaf)?;
        for (mut children, quadrant) in ancestors.into_iter().rev() {
            children[quadrant] = node;
            node = self.store.branch(children)?;
        }
        self.root = node;
        Ok(())
    }
}
