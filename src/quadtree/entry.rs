//! The two kinds of entry in a table, and their hashes.

use bytemuck::Pod;

use super::node::{Branch, Leaf, Node, Quad};

/// What a table holds.
pub(super) trait TableEntry: Pod + Send + Sync {
    /// It is the first field.
    type Key: Pod;
    /// Whether a table that has some thousands will probably go on to many more.
    const IS_NUMEROUS: bool;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
    fn handle(index: u32) -> Node;
}

impl TableEntry for Branch {
    type Key = Quad;
    const IS_NUMEROUS: bool = true;

    #[inline(always)]
    fn new(children: Quad) -> Self {
        Self { children, memo: Node::UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn hash(children: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*children);
        mix(north, south)
    }

    #[inline(always)]
    fn handle(index: u32) -> Node {
        Node::branch(index)
    }
}

impl TableEntry for Leaf {
    type Key = Self;
    const IS_NUMEROUS: bool = false;

    #[inline(always)]
    fn new(leaf: Self) -> Self {
        leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let &[a, b, c, d] = leaf.words();
        mix(mix(a, b), mix(c, d))
    }

    #[inline(always)]
    fn handle(index: u32) -> Node {
        Node::leaf(index)
    }
}

/// Whether two keys are equal. Unlike `==`, it does not branch on each part.
#[inline(always)]
pub(super) fn same<K: Pod>(a: &K, b: &K) -> bool {
    let words = |key| bytemuck::bytes_of(key).as_chunks().0.iter().copied().map(u64::from_ne_bytes);
    words(a).zip(words(b)).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
}

/// A folded multiplication. The constants are the fractions of the golden ratio and of √3.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xBB67_AE85_84CA_A73B);
    product as u64 ^ (product >> 64) as u64
}
