//! One jump through time, worked out on batches of nodes.
//!
//! The *result* of a node of level `k` is its middle square, 2^(k-2) generations later. It takes
//! three stages:
//!
//! 1. Cut the node into nine overlapping squares of level `k-1`, and ask for their results, which
//!    are half way there.
//! 2. Join those into four overlapping squares of level `k-1`, and ask for their results.
//! 3. Join those four into one.
//!
//! A jump of any length `n` is a single descent. The *partial* result of a node is its middle
//! after `n mod 2^(k-2)` generations: stage 1 advances only if bit `k-3` of `n` is set, and stage
//! 2 asks for partial results.
//!
//! Each level has a frame that takes many nodes through a stage together, so that their cache
//! misses overlap. The frames are on the heap: a jump can be paused, outlive a garbage
//! collection, and be of any depth. A long jump is shared by several [`workers`]. Where batches would
//! be tiny, [`order`] has a frame take its nodes through the same stages by [`recursion`].

mod descent;
mod order;
mod plan;
mod recursion;
mod squares;
mod workers;

use hashbrown::HashMap;
use num_bigint::BigUint;

use self::descent::Descent;
use self::order::Order;
pub(super) use self::plan::Work;
use self::plan::{Pace, Plan};
use super::reuse::{Reuse, worth_keeping};
use crate::engine::kernel::Kernel;
use crate::error::Result;
use crate::platform::{Brake, Threads};
use crate::quadtree::{Access, Node, Shortage, Store, Tree};

/// Partial results get an eighth of the budget, and this much even of the smallest.
const SMALL_MAP_BYTES: u64 = 1 << 20;

/// Batches larger than this no longer fit in the cache.
const LARGEST_BATCH: u64 = 256;

/// Wide batches get helpers once a jump has worked out so many full results: some 0.5 ms of work.
const WORK_TO_SHARE: u64 = 4096;

/// They are not started for a run that may be over as soon: one of fewer results in all.
const WORK_TO_START_HELPERS: u64 = Threads::WAKES_PER_START as u64 * WORK_TO_SHARE;

/// Beginning a jump costs about as much as so many results.
const WORK_TO_BEGIN: u64 = 16;

pub(super) struct Jump {
    plan: Plan,
    /// The leader's, and those of any helpers that it has had.
    descents: Vec<Descent>,
    /// The most threads for whose batches the budget has room.
    affordable_threads: usize,
    earlier_work: u64,
}

impl Jump {
    pub(super) fn new(kernel: Kernel) -> Self {
        let descents = vec![Descent::new(kernel)];
        Self { plan: Plan::new(), descents, affordable_threads: 1, earlier_work: 0 }
    }

    fn leader(&self) -> &Descent {
        &self.descents[0]
    }

    pub(super) fn kernel(&self) -> &Kernel {
        &self.leader().base.kernel
    }

    #[cfg(test)]
    pub(super) fn most_workers(&self) -> usize {
        self.descents.len()
    }

    pub(super) fn reuse_mut(&mut self) -> &mut Option<Reuse> {
        &mut self.plan.reuse
    }

    /// The length of the jump that is under way, if one is.
    pub(super) fn under_way(&self) -> Option<&BigUint> {
        (self.leader().depth > 0).then_some(&self.plan.length)
    }

    /// The results that the latest jump has worked out.
    pub(super) fn latest_work(&self) -> Work {
        Work { full: self.descents.iter().map(|it| it.work.full).sum(), ..self.leader().work }
    }

    /// The results that all have, with an allowance for beginning each.
    pub(super) fn work(&self) -> u64 {
        self.earlier_work + self.latest_work().total()
    }

    pub(super) fn memory_used(&self) -> u64 {
        self.leader().partial_results.allocation_size() as u64
    }

    /// Starts on the partial result of the root, which must not be empty.
    pub(super) fn begin(&mut self, tree: &mut Tree, length: BigUint) {
        if length != self.plan.length
            || self.memory_used() > SMALL_MAP_BYTES.max(tree.store.memory_used() / 8)
        {
            self.descents[0].partial_results = HashMap::default();
        }
        // Every level has a batch in hand, and all of them must fit with room to spare.
        let affordable = tree.store.budget.bytes() / (4096 * u64::from(tree.level.0));
        let batch_size = affordable.clamp(1, LARGEST_BATCH);
        self.affordable_threads = (affordable / (LARGEST_BATCH / 2)).max(1) as usize;
        (self.plan.length, self.plan.root_level) = (length, tree.level);
        self.plan.batch_size = batch_size as usize;
        self.earlier_work = self.work() + WORK_TO_BEGIN;
        self.descents.iter_mut().for_each(|descent| descent.work = Work::default());
        self.descents[0].begin(&alone(&mut tree.store), &self.plan, tree.root);
    }

    /// Gives up the jump. The results that it has found so far stay.
    pub(super) fn abandon(&mut self, store: &mut Store) {
        let store = alone(store);
        self.descents.iter_mut().for_each(|descent| descent.abandon(&store, &self.plan));
    }

    /// Works until the root's result is known, or until soon after the brake comes on, which it
    /// tells the [`work`](Self::work). If the store runs out of room, the jump can go on after a
    /// collection.
    pub(super) fn run(&mut self, tree: &mut Tree, brake: Brake<'_>) -> Result<Option<Node>> {
        let store = &mut tree.store;
        let map_budget = store.budget.divided_by(8);
        let map_fits = |leader: &Descent| {
            let bytes = leader.partial_results.allocation_size() as u64;
            map_budget.check(bytes.saturating_sub(SMALL_MAP_BYTES))
        };
        let least_work = WORK_TO_START_HELPERS.saturating_sub(self.earlier_work).max(WORK_TO_SHARE);
        let is_wide = |leader: &Descent| {
            leader.gauge.order == Order::WideBatches && leader.work.full >= least_work
        };
        while self.leader().depth > 0 {
            let is_shared = is_wide(self.leader());
            let pool = (is_shared && self.affordable_threads > 1).then(|| store.threads.pool());
            let threads = pool
                .flatten()
                .map_or(1, |it| it.current_num_threads().min(self.affordable_threads));
            while self.descents.len() < threads {
                self.descents.push(Descent::new(self.kernel().clone()));
            }
            if let Some(reuse) = &mut self.plan.reuse {
                reuse.fit(store);
            }
            let earlier = self.work();
            let goes_on = |leader: &Descent, results: u64| {
                map_fits(leader).is_ok()
                    && is_wide(leader) == is_shared
                    && !brake.is_on_at(earlier + results)
            };
            match workers::work(&mut self.descents[..threads], store, &self.plan, goes_on) {
                _ if self.leader().depth == 0 => break,
                Err(Shortage { branches, leaves }) => store.reserve(branches, leaves)?,
                Ok(()) if brake.is_on_at(self.work()) => {
                    return map_fits(self.leader()).map(|()| None);
                }
                Ok(()) => map_fits(self.leader())?,
            }
            if is_shared && !is_wide(self.leader()) {
                // The leader is about to be alone, and would pass over what helpers have claimed.
                let store = alone(store);
                self.descents[1..].iter_mut().for_each(|it| it.abandon(&store, &self.plan));
            }
        }
        // Helpers may still have been at work on what is now known.
        self.abandon(store);
        Ok(Some(self.leader().result(store, tree.root, Pace::Partial)))
    }

    /// Collects garbage, even in the middle of a jump, keeping the tree and all that is in hand.
    pub(super) fn collect(&mut self, tree: &mut Tree) {
        let mut roots = vec![tree.root];
        let mut partial_results = Vec::new();
        for descent in &self.descents {
            let mut keep = |node: Node, pace: Pace| {
                let result = descent.result(&tree.store, node, pace);
                roots.extend([node, result].into_iter().filter(|node| node.is_known()));
                if pace == Pace::Partial {
                    partial_results.push((node, result));
                }
            };
            for frame in &descent.frames[..descent.depth] {
                frame.wanted.iter().chain(&frame.batch).for_each(|&node| keep(node, frame.pace));
                if frame.has_parts() {
                    frame.parts.iter().for_each(|&node| keep(node, frame.parts_pace));
                }
            }
        }
        self.descents[0].partial_results = HashMap::default();

        let kept = worth_keeping(&tree.store, &roots, self.plan.reuse.as_ref());
        tree.store.collect(&kept);
        if let Some(reuse) = &mut self.plan.reuse {
            reuse.restart(tree.store.branch_count());
        }
        let renumbered = |node: Node| if node.is_known() { kept.renumbered(node) } else { node };
        tree.root = renumbered(tree.root);
        for frame in self.descents.iter_mut().flat_map(|it| &mut it.frames[..it.depth]) {
            if !frame.has_parts() {
                frame.parts.clear();
            }
            let nodes = frame.wanted.iter_mut().chain(&mut frame.batch).chain(&mut frame.parts);
            nodes.for_each(|node| *node = renumbered(*node));
        }
        let pairs = partial_results.into_iter();
        let pairs = pairs.map(|(node, result)| (renumbered(node), renumbered(result)));
        self.descents[0].partial_results.extend(pairs);
    }
}

fn alone(store: &mut Store) -> Access<'_> {
    store.open(1, 0).next().expect("one was asked for")
}
