//! Working on a store in bulk, alone or beside other threads.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::cast;
use fearless_simd::Simd;

use super::node::{Branch, Leaf, Node, Quad};
use super::store::Store;
use super::table::{TableView, Wave, room_for};

/// The room that a store lacks. It cannot grow until every [`Access`] has been dropped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shortage {
    pub(crate) branches: usize,
    pub(crate) leaves: usize,
}

/// One thread's access to a store.
pub(crate) struct Access<'a> {
    branches: TableView<'a, Branch>,
    leaves: TableView<'a, Leaf>,
    wave: Wave,
    threads: usize,
    /// The most nodes that any of them makes between two calls of [`reserve`](Self::reserve).
    most_nodes: usize,
}

impl Store {
    /// Access for so many threads, none of which makes more than `most_nodes` at once.
    pub(crate) fn open(
        &mut self,
        threads: usize,
        most_nodes: usize,
    ) -> impl Iterator<Item = Access<'_>> {
        let views = self.branches.views(threads).zip(self.leaves.views(threads));
        views.map(move |(branches, leaves)| Access {
            branches,
            leaves,
            wave: Wave::EMPTY,
            threads,
            most_nodes,
        })
    }
}

impl Access<'_> {
    /// Whether there is room for so many new nodes, whatever the other threads are making.
    #[inline(always)]
    pub(crate) fn reserve(&self, branches: usize, leaves: usize) -> Result<(), Shortage> {
        let needed = |nodes: usize| match self.threads {
            threads if threads == 1 || nodes == 0 => nodes,
            threads => room_for(self.most_nodes, threads),
        };
        let (branches, leaves) = (needed(branches), needed(leaves));
        let fits = self.branches.room() >= branches && self.leaves.room() >= leaves;
        if fits { Ok(()) } else { Err(Shortage { branches, leaves }) }
    }

    #[inline(always)]
    pub(crate) fn is_alone(&self) -> bool {
        self.threads == 1
    }

    #[inline(always)]
    pub(crate) fn branch_count(&self) -> usize {
        self.branches.leased.len()
    }

    /// Replaces `nodes` by the branches with these children. Room must have been reserved.
    #[inline(always)]
    pub(crate) fn branches<S: Simd>(&mut self, simd: S, quads: &[Quad], nodes: &mut Vec<Node>) {
        nodes.resize(quads.len(), Node::EMPTY);
        simd.vectorize(
            #[inline(always)]
            || self.branches.intern_all(simd, &mut self.wave, quads, nodes),
        );
    }

    /// Replaces `nodes` by the leaves with these cells. Room must have been reserved.
    #[inline(always)]
    pub(crate) fn leaves<S: Simd>(&mut self, simd: S, cells: &[Leaf], nodes: &mut Vec<Node>) {
        nodes.resize(cells.len(), Node::EMPTY);
        self.leaves.intern_all(simd, &mut self.wave, cells, nodes);
    }

    /// One branch, for a thread that is alone. Room must have been reserved.
    #[inline(always)]
    pub(crate) fn branch<S: Simd>(&mut self, simd: S, children: Quad) -> Node {
        self.branches.intern(simd, &children)
    }

    /// The same for a leaf.
    #[inline(always)]
    pub(crate) fn leaf<S: Simd>(&mut self, simd: S, cells: &Leaf) -> Node {
        self.leaves.intern(simd, cells)
    }

    #[inline(always)]
    pub(crate) fn children(&self, branch: Node) -> Quad {
        self.branches.leased.keys().get(branch.index())
    }

    #[inline(always)]
    pub(crate) fn cells(&self, leaf: Node) -> Leaf {
        self.leaves.leased.keys().get(leaf.index())
    }

    /// Spelt out, because the compiler does not inline `array::map` in the hot loop.
    #[inline(always)]
    pub(crate) fn grandchildren(&self, branch: Node) -> [Quad; 4] {
        let [nw, ne, sw, se] = self.children(branch);
        [self.children(nw), self.children(ne), self.children(sw), self.children(se)]
    }

    /// As [`Store::centre`].
    #[inline(always)]
    pub(crate) fn centre(&self, [nw, ne, sw, se]: Quad) -> Quad {
        [self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]]
    }

    #[inline(always)]
    pub(crate) fn memo(&self, branch: Node) -> Node {
        cast(self.branches.leased.keys().memo(branch.index()).load(Acquire))
    }

    #[inline(always)]
    pub(crate) fn set_memo(&self, branch: Node, memo: Node) {
        self.branches.leased.keys().memo(branch.index()).store(cast(memo), Release);
    }

    #[inline(always)]
    pub(crate) fn append_memos(&self, branches: &[Node], memos: &mut Vec<Node>) {
        let entries = self.branches.leased.keys();
        memos.extend(
            branches.iter().map(|it| cast::<_, Node>(entries.memo(it.index()).load(Acquire))),
        );
    }

    /// Adds to `claimed` those of `branches` that have no memo, which becomes pending.
    ///
    /// Two threads may both claim a branch, and a claim may replace a memo that has only just been
    /// set. Either is too rare to be worth an atomic exchange.
    #[inline(always)]
    pub(crate) fn claim_unknown_memos(&self, branches: &[Node], claimed: &mut Vec<Node>) {
        let (mut count, nowhere) = (claimed.len(), AtomicU32::new(0));
        let entries = self.branches.leased.keys();
        claimed.resize(count + branches.len(), Node::EMPTY);
        for &branch in branches {
            let memo = entries.memo(branch.index());
            let is_free = Node::UNKNOWN == cast(memo.load(Relaxed));
            std::hint::select_unpredictable(is_free, memo, &nowhere)
                .store(cast(Node::PENDING), Relaxed);
            claimed[count] = branch;
            count += usize::from(is_free);
        }
        claimed.truncate(count);
    }

    /// Replaces `lacking` by those of `branches` whose memos are not known.
    #[inline(always)]
    pub(crate) fn list_without_memos(&self, branches: &[Node], lacking: &mut Vec<Node>) {
        lacking.resize(branches.len(), Node::EMPTY);
        let (entries, mut count) = (self.branches.leased.keys(), 0);
        for &branch in branches {
            lacking[count] = branch;
            let memo: Node = cast(entries.memo(branch.index()).load(Relaxed));
            count += usize::from(!memo.is_known());
        }
        lacking.truncate(count);
    }

    #[inline(always)]
    pub(crate) fn prefetch_branch(&self, branch: Node) {
        self.branches.leased.keys().prefetch(branch.index());
    }

    #[inline(always)]
    pub(crate) fn prefetch_leaf(&self, leaf: Node) {
        self.leaves.leased.keys().prefetch(leaf.index());
    }
}
