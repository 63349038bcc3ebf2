//! The three stages for one node at a time, which is quicker where batches would be tiny.
//!
//! It claims nothing and keeps nothing in hand. To stop, it just returns: all that it has finished
//! is in the memos, which lead the next call straight back to the same place.

use fearless_simd::Simd;

use super::squares::{four_of, nine_of};
use crate::engine::hashlife::base::BaseCase;
use crate::quadtree::{Access, Level, Node, Quad, Shortage};

/// From any higher level, the way down would take too long to repay.
pub(super) const HIGHEST: Level = Level(400);

/// The bytes of stack that it may take. A level needs some 250 in an optimised build, but over a
/// hundred times that in another, so they are measured.
const MOST_STACK: usize = 32 << 10;

pub(super) struct Recursion<'a, 's, S> {
    simd: S,
    store: &'a mut Access<'s>,
    base: &'a mut BaseCase,
    /// The branches that the nodes under way may yet make.
    room: usize,
    /// How many results it has worked out, and after how many it stops.
    pub(super) done: u64,
    quota: u64,
    /// The level and the place on the stack at which it starts.
    start: (Level, usize),
    /// The highest level to start from, if the stack has not sufficed for this one.
    pub(super) ceiling: Option<Level>,
}

impl<'a, 's, S: Simd> Recursion<'a, 's, S> {
    /// For nodes of a level, in a store that no other thread has. It works out at least `quota`
    /// results unless it runs out of room or stack, and enough to repay the way down.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        store: &'a mut Access<'s>,
        base: &'a mut BaseCase,
        (level, quota): (Level, u64),
    ) -> Result<Self, Shortage> {
        let (room, quota) = (10 * level.0 as usize, quota + 32 * u64::from(level.0));
        let recursion = Self {
            simd,
            store,
            base,
            room,
            done: 0,
            quota,
            start: (level, stack_place()),
            ceiling: None,
        };
        recursion.check_room().map(|()| recursion)
    }

    #[inline(always)]
    fn check_room(&self) -> Result<(), Shortage> {
        // A node's parts may all be base cases.
        self.store.reserve(self.room, 9 + 4)
    }

    /// The full result of a node, unless it is time to stop.
    #[inline(always)]
    pub(super) fn result(&mut self, node: Node, level: Level) -> Option<Node> {
        match self.store.memo(node) {
            memo if memo.is_known() => Some(memo),
            _ if level == Level::BASE => Some(self.compute(node)),
            _ => self.work_out(node, level),
        }
    }

    #[inline]
    fn compute(&mut self, node: Node) -> Node {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let cells = self.base.middle(self.simd, self.store, self.store.children(node));
                let result = self.store.leaf(self.simd, &cells);
                self.finish(node, result)
            },
        )
    }

    #[inline]
    fn work_out(&mut self, node: Node, level: Level) -> Option<Node> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                if self.done >= self.quota || self.check_room().is_err() {
                    return None;
                } else if self.start.1.abs_diff(stack_place()) > MOST_STACK {
                    self.ceiling = Some(Level(Level::BASE.0 + self.start.0.0 - level.0));
                    return None;
                }
                let [nw, ne, sw, se] = self.store.children(node);
                let [_, north, _, west, middle, east, _, south, _] =
                    nine_of(self.store.grandchildren(node));
                let below = level.down();
                let nine = [
                    self.result(nw, below)?,
                    self.result_of(north, below)?,
                    self.result(ne, below)?,
                    self.result_of(west, below)?,
                    self.result_of(middle, below)?,
                    self.result_of(east, below)?,
                    self.result(sw, below)?,
                    self.result_of(south, below)?,
                    self.result(se, below)?,
                ];
                let [nw, ne, sw, se] = four_of(nine);
                let four = [
                    self.result_of(nw, below)?,
                    self.result_of(ne, below)?,
                    self.result_of(sw, below)?,
                    self.result_of(se, below)?,
                ];
                let result = self.store.branch(self.simd, four);
                Some(self.finish(node, result))
            },
        )
    }

    /// That of the node with these children.
    #[inline(always)]
    fn result_of(&mut self, children: Quad, level: Level) -> Option<Node> {
        if children == [Node::EMPTY; 4] {
            return Some(Node::EMPTY);
        }
        let node = self.store.branch(self.simd, children);
        self.result(node, level)
    }

    #[inline(always)]
    fn finish(&mut self, node: Node, result: Node) -> Node {
        self.store.set_memo(node, result);
        self.done += 1;
        result
    }
}

#[inline(always)]
fn stack_place() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}
