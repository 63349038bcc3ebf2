//! Hash-consed storage for patterns of any size. It knows nothing of evolution.
//!
//! A node of level `k` is a square of side 2^k. At level 4 it is a 16×16 [`Leaf`] of 32 bytes;
//! above that it is a branch of 20 bytes, with four children in the order NW, NE, SW, SE. Equal
//! squares are stored once, so two nodes are equal exactly when their handles are. A child is
//! older than its parent, but where threads shared the store it may have a higher number.
//!
//! A [`Tree`] of level `k` covers `x` from -2^(k-1) and `y` from 1 - 2^(k-1), as a macrocell file
//! does: its south-east quadrant starts at the cell (0, 1). Nothing here recurses deeper than a
//! machine word has bits, however deep the tree is.

mod access;
mod algebra;
mod canvas;
mod clusters;
mod collect;
mod edit;
mod entry;
mod index;
mod lease;
mod measure;
#[cfg(feature = "viewer")]
mod nearest;
mod node;
mod placing;
mod recipe;
mod store;
mod sync;
mod table;
mod template;
mod view;

pub(crate) use self::access::{Access, Shortage};
pub(crate) use self::algebra::{Figure, SetOperation, Workbench};
pub(crate) use self::canvas::{Canvas, Patch, PatchVisitor, widening};
pub(crate) use self::clusters::{Cluster, Leaves};
pub(crate) use self::collect::Reachable;
pub(crate) use self::measure::Populations;
pub(crate) use self::node::{Leaf, Level, Node, Quad};
pub(crate) use self::store::Store;
pub(crate) use self::template::Template;
use crate::error::Result;
use crate::platform::Budget;

/// The row of the board on which the tree's own row 0 lies.
pub(crate) const FIRST_ROW: i64 = 1;

/// A pattern, as a root node and the store that it lives in.
pub(crate) struct Tree {
    pub(crate) store: Store,
    pub(crate) root: Node,
    /// At least [`Level::BASE`], so that the root is a branch.
    pub(crate) level: Level,
}

impl Tree {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { store: Store::new(budget), root: Node::EMPTY, level: Level::BASE }
    }

    /// Surrounds the root with empty space, which doubles its side.
    pub(crate) fn pad(&mut self) -> Result<()> {
        let mut padded = [Node::EMPTY; 4];
        for (quadrant, child) in self.store.children(self.root).into_iter().enumerate() {
            let mut children = [Node::EMPTY; 4];
            children[3 - quadrant] = child;
            padded[quadrant] = self.store.branch(children)?;
        }
        self.root = self.store.branch(padded)?;
        self.level = self.level.up();
        Ok(())
    }

    /// The lowest level at which a root would hold all the live cells.
    pub(crate) fn occupied_level(&self) -> Level {
        let (mut level, mut inner) = (self.level, self.store.children(self.root));
        while level > Level::BASE {
            let children = inner.map(|node| self.store.children(node));
            let only_inner = |(quadrant, quad): (usize, &Quad)| {
                quad.iter().enumerate().all(|(at, node)| at == 3 - quadrant || node.is_empty())
            };
            if !children.iter().enumerate().all(only_inner) {
                break;
            }
            (level, inner) = (level.down(), self.store.centre(inner));
        }
        level
    }

    /// Pads or trims the root to `level`, which must be no lower than the occupied one.
    pub(crate) fn set_level(&mut self, level: Level) -> Result<()> {
        while self.level < level {
            self.pad()?;
        }
        self.root = self.store.branch(self.quadrants_at(level))?;
        self.level = level;
        Ok(())
    }

    /// The children that the root would have if it were trimmed to `level`.
    pub(crate) fn quadrants_at(&self, level: Level) -> Quad {
        let trims = level.0..self.level.0;
        trims.fold(self.store.children(self.root), |inner, _| self.store.centre(inner))
    }
}

impl Clone for Tree {
    /// Copies the pattern, and none of the other nodes or memos in its store.
    fn clone(&self) -> Self {
        let (store, root) = self.store.extract(self.root);
        Self { store, root, level: self.level }
    }
}
