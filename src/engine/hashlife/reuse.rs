//! Which memos are worth keeping when memory is short.
//!
//! Nearly every branch is asked for a few times just after it is made, by its neighbours. One that
//! is asked for again much later, such as a glider in empty space, will probably go on being so.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::platform::ones;
use crate::quadtree::{Access, Node, Reachable, Store};

/// A branch is old once one part in so many of the table has been filled after it.
const AGE: usize = 64;

/// The branches are offered to a collection in so many portions.
const PORTIONS: usize = 8;

/// How far a collection follows memos of memos.
const MEMO_ROUNDS: usize = 3;

/// What a collection should keep: the nodes that `roots` need and, while they leave half of the
/// budget free, the branches whose memos have been reused and the memos of all that is kept.
pub(super) fn worth_keeping(store: &Store, roots: &[Node], reuse: Option<&Reuse>) -> Reachable {
    let mut kept = Reachable::from(store, roots.iter().copied());
    let fits = |nodes: &Reachable| nodes.bytes() <= store.allowance() / 2;
    for portion in reuse.into_iter().flat_map(Reuse::portions) {
        let mut more = kept.clone();
        let with_memos = portion.into_iter().flat_map(|branch| [branch, store.memo(branch)]);
        more.add(store, with_memos.filter(|node| node.is_known()));
        if !fits(&more) {
            break;
        }
        kept = more;
    }
    for _ in 0..MEMO_ROUNDS {
        let mut more = kept.clone();
        let memos = kept.branches().map(|branch| store.memo(branch));
        more.add(store, memos.filter(|memo| memo.is_known()));
        if !fits(&more) || more.len() == kept.len() {
            break;
        }
        kept = more;
    }
    kept
}

/// Whether the nodes in the store leave too little room to be worth collecting again.
pub(super) fn is_crowded(store: &Store) -> bool {
    store.node_bytes() > store.allowance() / 4 * 3
}

#[derive(Default)]
pub(super) struct Reuse {
    /// A bit for each old branch that has been asked for since the last collection.
    asked: Vec<AtomicU64>,
    /// So many branches survived that collection, and are old already.
    survivors: usize,
}

impl Reuse {
    /// Makes room for all the branches that a store can hold.
    pub(super) fn fit(&mut self, store: &Store) {
        self.asked.resize_with(store.branch_capacity().div_ceil(64), AtomicU64::default);
    }

    /// Two threads that write to one word at once may lose a bit, which costs at most a memo.
    #[inline(always)]
    pub(super) fn note(&self, store: &Access<'_>, branches: &[Node]) {
        let young = 64 * self.asked.len() / AGE;
        let first_young = self.survivors.max(store.branch_count().saturating_sub(young));
        let nowhere = AtomicU64::default();
        for index in branches.iter().map(|branch| branch.index()) {
            let word = &self.asked[index / 64];
            let before = word.load(Relaxed);
            let after = before | u64::from(index < first_young) << (index % 64);
            std::hint::select_unpredictable(after == before, &nowhere, word).store(after, Relaxed);
        }
    }

    /// The reused branches, oldest first: those have been reused for longest.
    fn portions(&self) -> impl Iterator<Item = Vec<Node>> {
        let words = self.asked.len().div_ceil(PORTIONS).max(1);
        (0..).step_by(64 * words).zip(self.asked.chunks(words)).map(|(first, portion)| {
            let portion: Vec<u64> = portion.iter().map(|word| word.load(Relaxed)).collect();
            ones(&portion).map(|index| Node::branch((first + index) as u32)).collect()
        })
    }

    pub(super) fn restart(&mut self, survivors: usize) {
        self.asked.clear();
        self.survivors = survivors;
    }
}
