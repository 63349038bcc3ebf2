//! HashLife: a quadtree in which each distinct square remembers its own future.
//!
//! Whatever repeats, in space or in time, is worked out once. `jump` has the algorithm,
//! `stride` its pacing and `reuse` the choice of memos to keep; this file keeps the tree padded
//! and within its memory budget.

mod base;
mod jump;
mod reuse;
mod stride;

use num_bigint::BigUint;
use num_traits::Zero;

use self::jump::Jump;
use self::stride::Stride;
use super::kernel::Kernel;
use crate::error::{Limit, Result};
use crate::platform::Brake;
use crate::quadtree::{Level, Node, Tree};

/// A jump that needs more collections than this is forgetting what it will need again.
const COLLECTIONS_PER_JUMP: u32 = 8;

/// Edits and short jumps leave little that is worth remembering, so they do not wait for the
/// budget to fill before they collect.
const SHORT_JUMP_BITS: u64 = 6;
const TIDY_NODES: usize = 1 << 20;

pub(crate) struct HashLife {
    tree: Tree,
    jump: Jump,
    stride: Stride,
    /// The collections that the jump under way has taken.
    collections: u32,
    work_at_collection: Option<u64>,
    nodes_after_collection: usize,
}

impl HashLife {
    pub(crate) fn new(tree: Tree, kernel: Kernel) -> Self {
        Self {
            nodes_after_collection: tree.store.node_count(),
            tree,
            jump: Jump::new(kernel),
            stride: Stride::FIRST,
            collections: 0,
            work_at_collection: None,
        }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The tree, for changing. A jump that was under way is given up.
    pub(crate) fn tree_mut(&mut self) -> &mut Tree {
        self.jump.abandon(&mut self.tree.store);
        &mut self.tree
    }

    /// Changes the tree, after a collection if there is no room otherwise.
    pub(crate) fn edit(&mut self, change: impl Fn(&mut Tree) -> Result<()>) -> Result<()> {
        if self.has_much_garbage() {
            self.collect();
        }
        change(self.tree_mut()).or_else(|_| {
            self.collect();
            change(&mut self.tree)
        })
    }

    pub(crate) fn set_kernel(&mut self, kernel: Kernel) {
        self.tree.store.forget_memos();
        let reuse = self.jump.reuse_mut().take();
        (self.jump, self.stride) = (Jump::new(kernel), Stride::FIRST);
        *self.jump.reuse_mut() = reuse;
    }

    /// The most threads that have shared a jump.
    #[cfg(test)]
    pub(crate) fn most_workers(&self) -> usize {
        self.jump.most_workers()
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.tree.store.memory_used() + self.jump.memory_used()
    }

    /// The work so far, in results. Unless threads have shared it, it never depends on timing.
    pub(crate) fn work(&self) -> u64 {
        self.jump.work()
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on. A jump that is paused
    /// goes on at the next call. Jumps are sized to land within about `patience` results.
    pub(crate) fn advance(
        &mut self,
        remaining: &mut BigUint,
        brake: Brake<'_>,
        patience: u64,
    ) -> Result<()> {
        if self.jump.under_way().is_some_and(|length| length > remaining) {
            self.jump.abandon(&mut self.tree.store);
        }
        while !remaining.is_zero() && !self.tree.root.is_empty() {
            let next = || self.stride.next(remaining, self.tree.occupied_level());
            let length = self.jump.under_way().cloned().unwrap_or_else(next);
            let result = self.take_off(&length).and_then(|()| self.jump.run(&mut self.tree, brake));
            match result {
                Ok(Some(root)) => {
                    self.land(root, &length, patience)?;
                    *remaining -= &length;
                    self.stride.count(length, remaining.is_zero());
                }
                // In a turn that is measured in work, a pause by the clock must change nothing.
                Ok(None) if brake.most_work.is_some_and(|most| self.work() < most) => {}
                Ok(None) => {
                    let work = self.jump.latest_work();
                    let is_overdue = work.total() / 8 > patience && !Stride::is_too_short(work);
                    if is_overdue && self.stride.shorten(&length) {
                        self.jump.abandon(&mut self.tree.store);
                    }
                }
                Err(_) => self.make_room(&length)?,
            }
            if brake.is_on_at(self.work()) {
                return Ok(());
            }
        }
        remaining.set_zero();
        Ok(())
    }

    /// Collects garbage, and if that is not enough, settles for a shorter jump.
    fn make_room(&mut self, length: &BigUint) -> Result<()> {
        let done = self.jump.latest_work().total();
        let stalled = self.work_at_collection.replace(done) == Some(done);
        self.jump.reuse_mut().get_or_insert_default();
        self.collect();
        self.collections += 1;
        let thrashing = self.collections > COLLECTIONS_PER_JUMP && length.bits() > 1;
        if stalled || thrashing || reuse::is_crowded(&self.tree.store) {
            self.jump.abandon(&mut self.tree.store);
            self.collect();
            (self.collections, self.work_at_collection) = (0, None);
            if !self.stride.shorten(length) {
                return Err(self.tree.store.budget.exceeded());
            }
        }
        Ok(())
    }

    /// Unless a jump is under way, pads the tree so that nothing can leave its middle in `length`
    /// generations, and begins one.
    fn take_off(&mut self, length: &BigUint) -> Result<()> {
        if self.jump.under_way().is_none() {
            let light_cone = Level((length - 1u8).bits() as u32 + 1);
            self.tree.set_level(self.tree.occupied_level().max(light_cone).up().up())?;
            self.jump.begin(&mut self.tree, length.clone());
        }
        Ok(())
    }

    fn land(&mut self, result: Node, length: &BigUint, patience: u64) -> Result<()> {
        let before = (self.tree.root, self.tree.level);
        (self.tree.root, self.tree.level) = (result, self.tree.level.down());
        if self.tree.level > Level::MAX && self.tree.occupied_level() > Level::MAX {
            (self.tree.root, self.tree.level) = before;
            return Err(Limit::Depth.into());
        }
        if self.collections <= 1 {
            self.stride.landed(length, self.jump.latest_work(), patience);
        }
        (self.collections, self.work_at_collection) = (0, None);
        if length.bits() <= SHORT_JUMP_BITS && self.has_much_garbage() {
            self.collect();
        }
        Ok(())
    }

    fn has_much_garbage(&self) -> bool {
        self.tree.store.node_count() > TIDY_NODES + 4 * self.nodes_after_collection
    }

    fn collect(&mut self) {
        self.jump.collect(&mut self.tree);
        self.nodes_after_collection = self.tree.store.node_count();
    }
}

impl Clone for HashLife {
    fn clone(&self) -> Self {
        Self::new(self.tree.clone(), self.jump.kernel().clone())
    }
}
