//! The vocabulary of the tree: levels, handles, leaves and branches.

use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;

/// A square of side 2^level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level(pub(crate) u32);

impl Level {
    pub(crate) const LEAF: Self = Self(4);
    /// The level of a branch whose children are leaves.
    pub(crate) const BASE: Self = Self(5);
    pub(crate) const MAX: Self = Self(4096);

    pub(crate) const fn up(self) -> Self {
        Self(self.0 + 1)
    }

    pub(crate) const fn down(self) -> Self {
        Self(self.0 - 1)
    }
}

/// A handle on a leaf or a branch of a [`Store`](super::Store). A store refuses to grow before
/// its handles run out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Node(u32);

/// The children of a branch: NW, NE, SW, SE.
pub(crate) type Quad = [Node; 4];

impl Node {
    /// The empty square, at every level.
    pub(crate) const EMPTY: Self = Self(0);
    /// The memo of a new branch.
    pub(crate) const UNKNOWN: Self = Self(u32::MAX);
    /// A memo that is being worked out.
    pub(crate) const PENDING: Self = Self(u32::MAX - 1);

    const LEAF_BIT: u32 = 1 << 31;
    pub(super) const MAX_PER_TABLE: usize = (Self::LEAF_BIT - 2) as usize;

    #[inline(always)]
    pub(crate) const fn branch(index: u32) -> Self {
        Self(index)
    }

    #[inline(always)]
    pub(super) const fn leaf(index: u32) -> Self {
        if index == 0 { Self::EMPTY } else { Self(index | Self::LEAF_BIT) }
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & !Self::LEAF_BIT) as usize
    }

    #[inline(always)]
    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this is a leaf with live cells.
    #[inline(always)]
    pub(crate) const fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    /// Whether a memo holds a real node.
    #[inline(always)]
    pub(crate) const fn is_known(self) -> bool {
        self.0 < Self::PENDING.0
    }
}

/// Sixteen rows, top first. Bit `x` of a row is column `x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Leaf(pub(crate) [u16; Leaf::SIDE]);

impl Leaf {
    pub(crate) const SIDE: usize = 16;

    /// The column or row of its leaf that a place in the tree has.
    pub(super) fn place_of(at: &BigInt) -> u8 {
        (0..4).map(|bit| u8::from(at.bit(bit)) << bit).sum()
    }

    pub(crate) fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64; 4] {
        bytemuck::cast_ref(self)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub(super) children: Quad,
    /// A link for the tree's user, kept here because it is wanted right after a look-up.
    pub(super) memo: Node,
}
