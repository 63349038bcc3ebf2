//! Building a tree from other trees, once for each distinct situation.
//!
//! Every operation on trees has one form. A node of the result depends on a small *key*, such as
//! the nodes of the operands in that place, and the keys of its quadrants follow from its own. So
//! the work follows the distinct keys, and never the cells.

use std::hash::Hash;

use super::node::{Leaf, Level, Node, Quad};
use super::store::Store;
use crate::error::Result;
use crate::hash::HashMap;
use crate::platform::Brake;

/// About a millisecond of work.
const NODES_PER_POLL: usize = 8192;

pub(super) trait Recipe {
    /// Keys that have no [`shortcut`](Self::shortcut) must differ from level to level, as they do
    /// if they hold a node with live cells.
    type Key: Copy + Eq + Hash;

    /// The result, if it takes no work.
    fn shortcut(&self, key: Self::Key) -> Option<Node>;

    /// The keys of the quadrants of a result of this level.
    fn quadrants(&self, store: &Store, key: Self::Key, level: Level) -> [Self::Key; 4];

    fn cells(&self, store: &Store, key: Self::Key) -> Leaf;

    /// The node for a key, which must be of a branch's level.
    fn build(
        &self,
        store: &mut Store,
        key: Self::Key,
        mut level: Level,
        brake: Brake<'_>,
    ) -> Result<Node> {
        if let Some(node) = self.shortcut(key) {
            return Ok(node);
        }
        let mut known = HashMap::<Self::Key, Node>::default();
        let mut meter = brake.every(NODES_PER_POLL);
        let start = |store: &Store, key, level| Unfinished {
            key,
            quadrants: self.quadrants(store, key, level),
            children: [Node::EMPTY; 4],
            done: 0,
        };
        // Trees can be thousands of levels deep, so the path is kept on the heap.
        let (mut top, mut path) = (start(store, key, level), Vec::new());
        loop {
            let (key, node) = match top.quadrants.get(top.done) {
                None => {
                    let (key, node) = (top.key, store.branch(top.children)?);
                    let Some(parent) = path.pop() else { return Ok(node) };
                    (top, level) = (parent, level.up());
                    (Some(key), node)
                }
                Some(&key) => match self.shortcut(key).or_else(|| known.get(&key).copied()) {
                    Some(node) => (None, node),
                    None if level == Level::BASE => {
                        (Some(key), store.leaf(&self.cells(store, key))?)
                    }
                    None => {
                        level = level.down();
                        path.push(std::mem::replace(&mut top, start(store, key, level)));
                        continue;
                    }
                },
            };
            top.children[top.done] = node;
            top.done += 1;
            if let Some(key) = key {
                meter.spend(1)?;
                if known.len() == known.capacity() {
                    // The old table and the new one, of twice the size, exist side by side.
                    store.budget.check(store.memory_used() + 3 * known.allocation_size() as u64)?;
                }
                known.insert(key, node);
            }
        }
    }
}

/// A branch whose first children are known.
struct Unfinished<Key> {
    key: Key,
    quadrants: [Key; 4],
    children: Quad,
    done: usize,
}

/// A result that depends on a square of four nodes of its own size, and so can see across their
/// edges. `offset` says which of their quadrants' columns and rows its first quadrant starts in.
pub(super) struct Sliding<Offset, Cells> {
    pub(super) offset: Offset,
    /// Makes a leaf from the rows of four.
    pub(super) cells: Cells,
}

impl<Offset: Fn(Level) -> [usize; 2], Cells: Fn(&[u32; 32]) -> Leaf> Recipe
    for Sliding<Offset, Cells>
{
    type Key = Quad;

    fn shortcut(&self, quad: Quad) -> Option<Node> {
        (quad == [Node::EMPTY; 4]).then_some(Node::EMPTY)
    }

    fn quadrants(&self, store: &Store, quad: Quad, level: Level) -> [Quad; 4] {
        let [nw, ne, sw, se] = quad;
        let children =
            [store.children(nw), store.children(ne), store.children(sw), store.children(se)];
        let at = |x: usize, y: usize| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let square = |x, y| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        let [x, y] = (self.offset)(level).map(|offset| offset & 1);
        [square(x, y), square(x + 1, y), square(x, y + 1), square(x + 1, y + 1)]
    }

    fn cells(&self, store: &Store, quad: Quad) -> Leaf {
        (self.cells)(&store.rows(quad))
    }
}

impl Store {
    /// The rows of a square of four leaves.
    pub(super) fn rows(&self, quad: Quad) -> [u32; 32] {
        let mut rows = [0; 32];
        for (rows, pair) in rows.chunks_mut(Leaf::SIDE).zip(quad.chunks(2)) {
            let halves = self.cells(pair[0]).0.into_iter().zip(self.cells(pair[1]).0);
            for (row, (west, east)) in rows.iter_mut().zip(halves) {
                *row = u32::from(west) | u32::from(east) << 16;
            }
        }
        rows
    }
}
