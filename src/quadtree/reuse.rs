//! Which memos are worth keeping when memory is short.
//!
//! Nearly every branch is asked for a few times just after it is made, by its neighbours. One that
//! is asked for again much later, such as a glider in empty space, will probably go on being so.

use super::node::Node;
use crate::memory::ones;

/// A branch is old once one part in so many of the table has been filled after it.
const AGE: usize = 64;

/// The branches are offered to a collection in so many portions.
const PORTIONS: usize = 8;

#[derive(Default)]
pub(super) struct Reuse {
    /// A bit for each old branch that has been asked for since the last collection.
    asked: Vec<u64>,
    /// So many branches survived that collection, and are old already.
    survivors: usize,
}

impl Reuse {
    #[inline(always)]
    pub(super) fn note(&mut self, branches: &[Node], len: usize, capacity: usize) {
        self.asked.resize(capacity.div_ceil(64), 0);
        let first_young = self.survivors.max(len.saturating_sub(capacity / AGE));
        for index in branches.iter().map(|branch| branch.index()) {
            self.asked[index / 64] |= u64::from(index < first_young) << (index % 64);
        }
    }

    /// The reused branches, oldest first: those have been reused for longest.
    pub(super) fn portions(&self) -> impl Iterator<Item = impl Iterator<Item = Node>> {
        let words = self.asked.len().div_ceil(PORTIONS).max(1);
        (0..).step_by(64 * words).zip(self.asked.chunks(words)).map(|(first, portion)| {
            ones(portion).map(move |index| Node::branch((first + index) as u32))
        })
    }

    pub(super) fn restart(&mut self, survivors: usize) {
        self.asked.clear();
        self.survivors = survivors;
    }
}
