//! The two tables of nodes, and how they share a memory budget.

use std::ops::Range;

use fearless_simd::Level as SimdLevel;

use super::entry::TableEntry;
use super::node::{Branch, Leaf, Node, Quad};
use super::table::NodeTable;
use crate::error::Result;
use crate::platform::{Budget, Threads, dispatch, prefetch, simd_level};

/// A table that needs so many entries gets a whole huge page, which costs less than the small pages
/// and the rebuilding on the way there. The end is such that each later index just fits in whole
/// huge pages too.
const LEAP: Range<usize> = 6_000..23_000;

/// Every distinct square, once.
pub(crate) struct Store {
    pub(super) branches: NodeTable<Branch>,
    pub(super) leaves: NodeTable<Leaf>,
    pub(crate) budget: Budget,
    pub(crate) simd: SimdLevel,
    /// Those that share the growth of the tables, and the collection of garbage.
    pub(crate) threads: Threads,
}

impl Store {
    const BRANCH_BYTES: u64 = NodeTable::<Branch>::BYTES_PER_ENTRY as u64;
    const LEAF_BYTES: u64 = NodeTable::<Leaf>::BYTES_PER_ENTRY as u64;

    pub(crate) fn new(budget: Budget) -> Self {
        let (simd, threads) = (simd_level(), Threads::default());
        Self { branches: NodeTable::new(), leaves: NodeTable::new(), budget, simd, threads }
    }

    /// The bytes that the tables may take. The rest is for the marks and counts of a walk.
    pub(crate) fn allowance(&self) -> u64 {
        self.budget.bytes() / 8 * 7
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.branches.bytes() + self.leaves.bytes()
    }

    pub(crate) fn node_count(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    #[inline(always)]
    pub(crate) fn branch_count(&self) -> usize {
        self.branches.len()
    }

    #[inline(always)]
    pub(crate) fn branch_capacity(&self) -> usize {
        self.branches.capacity()
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// What the nodes take, without the room for more.
    pub(crate) fn node_bytes(&self) -> u64 {
        Self::bytes_for(self.branches.len(), self.leaves.len())
    }

    pub(super) fn bytes_for(branches: usize, leaves: usize) -> u64 {
        branches as u64 * Self::BRANCH_BYTES + leaves as u64 * Self::LEAF_BYTES
    }

    /// Makes room for so many new nodes, or fails if the budget has none.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, branches: usize, leaves: usize) -> Result<()> {
        if self.branches.room() >= branches && self.leaves.room() >= leaves {
            return Ok(());
        }
        self.grow(branches, leaves)
    }

    #[cold]
    fn grow(&mut self, branches: usize, leaves: usize) -> Result<()> {
        let needed = (self.branches.len() + branches, self.leaves.len() + leaves);
        let wanted = (roomier(&self.branches, branches), roomier(&self.leaves, leaves));
        if Self::bytes_for(wanted.0, wanted.1) <= self.allowance() {
            return self.resize(needed, wanted);
        }
        // Near the limit, both tables get shares of all there is. A gain too small to pay for
        // rebuilding the indexes counts as none.
        let shares = self.shares(needed.0, needed.1);
        if shares.0 < needed.0 + needed.0 / 16 {
            return Err(self.budget.exceeded());
        }
        self.resize(needed, shares)
    }

    /// Capacities that use the whole allowance, in proportion to the given counts.
    pub(super) fn shares(&self, branches: usize, leaves: usize) -> (usize, usize) {
        let scale = self.allowance() as f64 / Self::bytes_for(branches, leaves) as f64;
        ((branches as f64 * scale) as usize, (leaves as f64 * scale) as usize)
    }

    pub(super) fn resize(&mut self, needed: (usize, usize), wanted: (usize, usize)) -> Result<()> {
        let (branches, leaves) =
            (wanted.0.min(Node::MAX_PER_TABLE), wanted.1.min(Node::MAX_PER_TABLE));
        let resized = branches >= needed.0
            && leaves >= needed.1
            && resize(&mut self.leaves, self.simd, &self.threads, leaves)
            && resize(&mut self.branches, self.simd, &self.threads, branches);
        if resized { Ok(()) } else { Err(self.budget.exceeded()) }
    }

    /// The branch with these children.
    pub(crate) fn branch(&mut self, children: Quad) -> Result<Node> {
        self.reserve(1, 0)?;
        Ok(dispatch!(self.simd, simd => self.branches.intern(simd, &children)))
    }

    /// The leaf with these cells.
    pub(crate) fn leaf(&mut self, cells: &Leaf) -> Result<Node> {
        self.reserve(0, 1)?;
        Ok(dispatch!(self.simd, simd => self.leaves.intern(simd, cells)))
    }

    #[inline(always)]
    pub(crate) fn children(&self, branch: Node) -> Quad {
        self.branches.entries()[branch.index()].children
    }

    #[inline(always)]
    pub(crate) fn cells(&self, leaf: Node) -> &Leaf {
        &self.leaves.entries()[leaf.index()]
    }

    /// The four grandchildren that meet in the middle of four branches.
    #[inline(always)]
    pub(crate) fn centre(&self, [nw, ne, sw, se]: Quad) -> Quad {
        [self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]]
    }

    /// The link that the tree's user keeps in a branch. That of the empty node is itself.
    #[inline(always)]
    pub(crate) fn memo(&self, branch: Node) -> Node {
        self.branches.entries()[branch.index()].memo
    }

    pub(crate) fn forget_memos(&mut self) {
        self.branches.entries_mut()[1..].iter_mut().for_each(|branch| branch.memo = Node::UNKNOWN);
    }

    #[inline(always)]
    pub(crate) fn prefetch_branch(&self, branch: Node) {
        prefetch(self.branches.entries(), branch.index());
    }
}

/// The capacity that a table should have in order to take `more` keys.
fn roomier<E: TableEntry>(table: &NodeTable<E>, more: usize) -> usize {
    if table.room() >= more {
        return table.capacity();
    }
    // While a table is small, rebuilding its index matters more than a loose fit.
    match table.len() + more {
        needed if LEAP.contains(&needed) && E::IS_NUMEROUS => 4 * LEAP.end,
        needed if needed < 1 << 18 => (4 * needed).max(64),
        needed => 2 * needed,
    }
}

fn resize<E: TableEntry>(
    table: &mut NodeTable<E>,
    simd: SimdLevel,
    threads: &Threads,
    capacity: usize,
) -> bool {
    let unchanged = capacity == table.capacity() && table.room() > 0;
    unchanged || table.resize(simd, threads, capacity).is_ok()
}
