//! The file's leaves. They are 8×8, so four of them make one of ours.

use crate::quadtree::Leaf;

/// Up to 8×8 cells, a byte for each row.
pub(super) type Small = [u8; 8];

pub(super) fn quarters(leaf: &Leaf) -> [Small; 4] {
    std::array::from_fn(|at| {
        std::array::from_fn(|y| (leaf.0[at / 2 * 8 + y] >> (at % 2 * 8)) as u8)
    })
}

/// Joins four squares whose side is at most 8.
pub(super) fn join([nw, ne, sw, se]: [Small; 4], side: usize) -> Leaf {
    let mut leaf = Leaf::default();
    for y in 0..side {
        leaf.0[y] = u16::from(nw[y]) | u16::from(ne[y]) << side;
        leaf.0[y + side] = u16::from(sw[y]) | u16::from(se[y]) << side;
    }
    leaf
}
