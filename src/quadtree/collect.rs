//! Finding the nodes that are in use, and collecting the rest as garbage.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::node::{Branch, Node};
use super::store::Store;
use super::table::NodeTable;
use crate::platform::{Threads, ones_of};

/// How many branches are read at once while marking.
const WAVE: usize = 64;

/// A thread gets a share in a collection if the store has so many nodes for each.
const NODES_PER_THREAD: usize = 1 << 16;

/// A set of entries of one table, which can tell each member's place among the others.
struct Marks {
    words: Vec<AtomicU64>,
    /// How many members precede each word.
    ranks: Vec<u32>,
    count: usize,
}

impl Marks {
    /// A set that holds the empty node.
    fn new(entries: usize) -> Self {
        let words = (0..entries.div_ceil(64)).map(|at| u64::from(at == 0).into()).collect();
        Self { words, ranks: Vec::new(), count: 1 }
    }

    fn word(&self, index: usize) -> u64 {
        self.words[index / 64].load(Relaxed)
    }

    fn contains(&self, index: usize) -> bool {
        self.word(index) >> (index % 64) & 1 == 1
    }

    /// Returns whether it is new, or may be.
    #[inline(always)]
    fn insert<const SHARED: bool>(&self, index: usize) -> bool {
        let (before, bit) = (self.word(index), 1 << (index % 64));
        if !SHARED {
            self.words[index / 64].store(before | bit, Relaxed);
        } else if before & bit == 0 {
            self.words[index / 64].fetch_or(bit, Relaxed);
        }
        before & bit == 0
    }

    fn count_ranks(&mut self) {
        self.count = 0;
        self.ranks.clear();
        for word in &mut self.words {
            self.ranks.push(self.count as u32);
            self.count += word.get_mut().count_ones() as usize;
        }
    }

    fn rank(&self, index: usize) -> u32 {
        self.ranks[index / 64] + (self.word(index) & ((1 << (index % 64)) - 1)).count_ones()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.within(0..64 * self.words.len())
    }

    /// The members in a range that starts and ends between words.
    fn within(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        range.step_by(64).flat_map(|first| ones_of(self.word(first)).map(move |bit| first + bit))
    }
}

impl Clone for Marks {
    fn clone(&self) -> Self {
        let words = self.words.iter().map(|word| word.load(Relaxed).into()).collect();
        Self { words, ranks: self.ranks.clone(), count: self.count }
    }
}

/// Some nodes, with all their descendants.
#[derive(Clone)]
pub(crate) struct Reachable {
    branches: Marks,
    leaves: Marks,
}

impl Reachable {
    pub(crate) fn from(store: &Store, roots: impl IntoIterator<Item = Node>) -> Self {
        let mut reachable = Self {
            branches: Marks::new(store.branches.len()),
            leaves: Marks::new(store.leaves.len()),
        };
        reachable.add(store, roots);
        reachable
    }

    pub(crate) fn add(&mut self, store: &Store, roots: impl IntoIterator<Item = Node>) {
        let mut waiting: Vec<Node> =
            roots.into_iter().filter(|&it| self.mark::<false>(it)).collect();
        // The top is marked alone, until there are enough subtrees to share out.
        while (1..16 * WAVE).contains(&waiting.len()) {
            let level = std::mem::take(&mut waiting);
            self.mark_children::<false>(store, &level, &mut waiting);
        }
        let nodes = if waiting.is_empty() { 0 } else { store.node_count() };
        match store.threads.for_work(nodes, NODES_PER_THREAD) {
            1 => waiting.chunks(WAVE).for_each(|roots| self.mark_below::<false>(store, roots)),
            threads => {
                let next = AtomicUsize::new(0);
                store.threads.share(0..threads, |_| {
                    while let Some(roots) = waiting.chunks(WAVE).nth(next.fetch_add(1, Relaxed)) {
                        self.mark_below::<true>(store, roots);
                    }
                });
            }
        }
        self.branches.count_ranks();
        self.leaves.count_ranks();
    }

    /// Marks in waves, so that the branches to be read next can be prefetched.
    fn mark_below<const SHARED: bool>(&self, store: &Store, branches: &[Node]) {
        let (mut waiting, mut wave) = (branches.to_vec(), Vec::with_capacity(WAVE));
        while !waiting.is_empty() {
            wave.clear();
            wave.extend(waiting.drain(waiting.len().saturating_sub(WAVE)..));
            self.mark_children::<SHARED>(store, &wave, &mut waiting);
        }
    }

    fn mark_children<const SHARED: bool>(&self, store: &Store, of: &[Node], new: &mut Vec<Node>) {
        for child in of.iter().flat_map(|&branch| store.children(branch)) {
            if self.mark::<SHARED>(child) {
                store.prefetch_branch(child);
                new.push(child);
            }
        }
    }

    /// Returns whether the node is a branch that was not marked before.
    #[inline(always)]
    fn mark<const SHARED: bool>(&self, node: Node) -> bool {
        if node.is_leaf() {
            self.leaves.insert::<SHARED>(node.index());
            return false;
        }
        self.branches.insert::<SHARED>(node.index())
    }

    pub(crate) fn contains(&self, node: Node) -> bool {
        if node.is_leaf() { &self.leaves } else { &self.branches }.contains(node.index())
    }

    pub(crate) fn len(&self) -> usize {
        self.branches.count + self.leaves.count
    }

    /// A number below [`len`](Self::len) for each member, in the order of [`nodes`](Self::nodes).
    #[inline(always)]
    pub(crate) fn rank(&self, node: Node) -> usize {
        if node.is_leaf() || node.is_empty() {
            self.leaves.rank(node.index()) as usize
        } else {
            self.leaves.count - 1 + self.branches.rank(node.index()) as usize
        }
    }

    /// The members, leaves first and then by number. The first is the empty node.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        let leaves = self.leaves.iter().map(|index| Node::leaf(index as u32));
        leaves.chain(self.branches.iter().skip(1).map(|index| Node::branch(index as u32)))
    }

    /// The members that are branches, the empty node among them.
    pub(crate) fn branches(&self) -> impl Iterator<Item = Node> {
        self.branches.iter().map(|index| Node::branch(index as u32))
    }

    /// The handle that a member has once all other nodes are gone.
    pub(crate) fn renumbered(&self, node: Node) -> Node {
        if node.is_leaf() {
            Node::leaf(self.leaves.rank(node.index()))
        } else {
            Node::branch(self.branches.rank(node.index()))
        }
    }

    fn renumbered_branch(&self, branch: Branch) -> Branch {
        let memo = match branch.memo {
            memo if !memo.is_known() => memo,
            memo if self.contains(memo) => self.renumbered(memo),
            _ => Node::UNKNOWN,
        };
        Branch { children: branch.children.map(|child| self.renumbered(child)), memo }
    }

    /// What the members take in a store.
    pub(crate) fn bytes(&self) -> u64 {
        Store::bytes_for(self.branches.count, self.leaves.count)
    }
}

impl Store {
    /// Drops all nodes but those that are `kept`, and forgets the links to them.
    ///
    /// Every handle held outside the store must then be [renumbered](Reachable::renumbered).
    pub(crate) fn collect(&mut self, kept: &Reachable) {
        let before = (self.branches.len(), self.leaves.len());
        let threads = &self.threads;
        compact(self.branches.entries_mut(), &kept.branches, threads, |it| {
            kept.renumbered_branch(it)
        });
        compact(self.leaves.entries_mut(), &kept.leaves, threads, |leaf| leaf);
        let after = (kept.branches.count, kept.leaves.count);
        self.branches.truncate(after.0);
        self.leaves.truncate(after.1);

        // The tables will probably fill as they did before, so they start at about that size. If
        // they cannot, they have no room, and the next reservation reports it.
        let shares = self.shares(before.0, before.1);
        let size =
            |share: usize, before: usize, after: usize| share.min(before + before / 4).max(after);
        let wanted = (size(shares.0, before.0, after.0), size(shares.1, before.1, after.1));
        let _ = self.resize(after, wanted);
    }

    /// A new store that holds only `root`, without memos, and its handle there.
    pub(super) fn extract(&self, root: Node) -> (Self, Node) {
        let kept = Reachable::from(self, [root]);
        let branches = kept.branches.iter().map(|index| {
            let memo = if index == 0 { Node::EMPTY } else { Node::UNKNOWN };
            kept.renumbered_branch(Branch { memo, ..self.branches.entries()[index] })
        });
        let leaves = kept.leaves.iter().map(|index| self.leaves.entries()[index]);
        let (branches, leaves) =
            (NodeTable::holding(branches.collect()), NodeTable::holding(leaves.collect()));
        (Self { branches, leaves, threads: self.threads.clone(), ..*self }, kept.renumbered(root))
    }
}

/// Moves the entries that are kept to the front, and changes them on the way. Each thread does so
/// within its own part, and then the parts are closed up.
fn compact<E: Copy + Send>(
    entries: &mut [E],
    kept: &Marks,
    threads: &Threads,
    changed: impl Fn(E) -> E + Sync,
) {
    let sharers = threads.for_work(entries.len(), NODES_PER_THREAD);
    let size = entries.len().div_ceil(sharers).next_multiple_of(64);
    threads.share((0..).step_by(size).zip(entries.chunks_mut(size)), |(first, part)| {
        for (to, from) in kept.within(first..first + part.len()).enumerate() {
            part[to] = changed(part[from - first]);
        }
    });
    let kept_before = |at: usize| kept.ranks.get(at / 64).map_or(kept.count, |&it| it as usize);
    for first in (size..entries.len()).step_by(size) {
        let count = kept_before(first + size) - kept_before(first);
        entries.copy_within(first..first + count, kept_before(first));
    }
}
