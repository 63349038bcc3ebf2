//! Finding the nodes that are in use, and collecting the rest as garbage.

use super::node::{Branch, Node};
use super::store::Store;
use super::table::Table;
use crate::memory::ones;

/// A set of entries of one table, which can tell each member's place among the others.
#[derive(Clone)]
struct Marks {
    words: Vec<u64>,
    /// How many members precede each word.
    ranks: Vec<u32>,
    count: usize,
}

impl Marks {
    /// A set that holds the empty node.
    fn new(entries: usize) -> Self {
        let mut words = vec![0; entries.div_ceil(64)];
        words[0] = 1;
        Self { words, ranks: Vec::new(), count: 1 }
    }

    fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    fn insert(&mut self, index: usize) -> bool {
        let new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        self.count += usize::from(new);
        new
    }

    fn count_ranks(&mut self) {
        let running = |total: &mut u32, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones()))
        };
        self.ranks = self.words.iter().scan(0, running).collect();
    }

    fn rank(&self, index: usize) -> u32 {
        self.ranks[index / 64] + (self.words[index / 64] & ((1 << (index % 64)) - 1)).count_ones()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        ones(&self.words)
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

    /// Marks breadth first, so that the branches to be read next can be prefetched.
    pub(crate) fn add(&mut self, store: &Store, roots: impl IntoIterator<Item = Node>) {
        const WAVE: usize = 64;
        let (mut roots, mut waiting, mut wave) =
            (roots.into_iter(), Vec::new(), Vec::with_capacity(WAVE));
        loop {
            if waiting.is_empty() {
                waiting.extend(roots.by_ref().filter(|&root| self.mark(root)).take(WAVE));
            }
            if waiting.is_empty() {
                break;
            }
            wave.extend(waiting.drain(waiting.len().saturating_sub(WAVE)..));
            for child in wave.drain(..).flat_map(|branch| store.children(branch)) {
                if self.mark(child) {
                    store.prefetch_branch(child);
                    waiting.push(child);
                }
            }
        }
        self.branches.count_ranks();
        self.leaves.count_ranks();
    }

    /// Returns whether the node is a branch that was not marked before.
    fn mark(&mut self, node: Node) -> bool {
        if node.is_leaf() {
            self.leaves.insert(node.index());
            return false;
        }
        self.branches.insert(node.index())
    }

    pub(crate) fn contains(&self, node: Node) -> bool {
        if node.is_leaf() { &self.leaves } else { &self.branches }.contains(node.index())
    }

    pub(crate) fn len(&self) -> usize {
        self.branches.count + self.leaves.count
    }

    /// A number below [`len`](Self::len) for each member, in the order of [`nodes`](Self::nodes).
    pub(crate) fn rank(&self, node: Node) -> usize {
        if node.is_leaf() || node.is_empty() {
            self.leaves.rank(node.index()) as usize
        } else {
            self.leaves.count - 1 + self.branches.rank(node.index()) as usize
        }
    }

    /// The members, children before parents. The first is the empty node.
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
        let branches = self.branches.entries_mut();
        for (to, from) in kept.branches.iter().enumerate() {
            branches[to] = kept.renumbered_branch(branches[from]);
        }
        let leaves = self.leaves.entries_mut();
        for (to, from) in kept.leaves.iter().enumerate() {
            leaves[to] = leaves[from];
        }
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
            (Table::holding(branches.collect()), Table::holding(leaves.collect()));
        (Self { branches, leaves, ..*self }, kept.renumbered(root))
    }
}
