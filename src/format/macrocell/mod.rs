//! Golly's macrocell format: a quadtree, one node to a line, children before parents.
//!
//! Its leaves are 8×8, so four of them make one of ours.

mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
use crate::quadtree::Leaf;

/// Up to 8×8 cells, a byte for each row.
type Small = [u8; 8];

fn quarters(leaf: &Leaf) -> [Small; 4] {
    std::array::from_fn(|at| {
        std::array::from_fn(|y| (leaf.0[at / 2 * 8 + y] >> (at % 2 * 8)) as u8)
    })
}

/// Joins four squares whose side is at most 8.
fn join([nw, ne, sw, se]: [Small; 4], side: usize) -> Leaf {
    let mut leaf = Leaf::default();
    for y in 0..side {
        leaf.0[y] = u16::from(nw[y]) | u16::from(ne[y]) << side;
        leaf.0[y + side] = u16::from(sw[y]) | u16::from(se[y]) << side;
    }
    leaf
}
