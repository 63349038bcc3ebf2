//! The overlapping squares into which the stages cut a node.

use crate::quadtree::{Node, Quad};

/// The nine squares of half a node's side, in reading order, given the children of its children.
#[inline(always)]
pub(super) fn nine_of([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let north = [nw[1], ne[0], nw[3], ne[2]];
    let west = [nw[2], nw[3], sw[0], sw[1]];
    let middle = [nw[3], ne[2], sw[1], se[0]];
    let east = [ne[2], ne[3], se[0], se[1]];
    let south = [sw[1], se[0], sw[3], se[2]];
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The four squares that the middles of those nine make.
#[inline(always)]
pub(super) fn four_of([nw, north, ne, west, middle, east, sw, south, se]: [Node; 9]) -> [Quad; 4] {
    [
        [nw, north, west, middle],
        [north, ne, middle, east],
        [west, middle, sw, south],
        [middle, east, south, se],
    ]
}
