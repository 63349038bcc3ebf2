//! Looking past a pattern's lone spaceships, for the bounds of the rest.
//!
//! The tree is swept inwards from each side until a cell turns up that is in no ship. A node is
//! looked at once for each set of neighbours that it has, so a stream of any length is a few nodes
//! at each level.

use num_bigint::{BigInt, BigUint};

use crate::error::Result;
use crate::flight::{self, Shapes};
use crate::geometry::{BigRect, Cell};
use crate::hash::HashSet;
use crate::platform::{Brake, Budget, Effort, ones};
use crate::quadtree::{FIRST_ROW, Leaf, Level, Node, Tree};
use crate::universe::Universe;

/// A sweep that has seen this many blocks stops where it is, which can only widen the bounds.
const MOST_BLOCKS: usize = 400_000;

/// A block in a hash set that is growing, and in a strip.
const BYTES_PER_BLOCK: u64 = 160;

/// After so many islands in a sweep that were no ships, the others are not run, and count as none.
const MOST_FAILURES: usize = 2000;

const LONGEST_PERIOD: u64 = 32;

/// An island with more cells is no ship.
const MOST_CELLS: usize = 100;

const SIDE: usize = Leaf::SIDE;

/// A node amid its eight neighbours, row by row.
type NodeBlock = [Node; 9];

/// The cells of a block of leaves.
type BlockCells = [u64; 3 * SIDE];

/// `None` if there is nothing but ships.
pub(super) fn bounds_without_ships(
    universe: &Universe,
    brake: Brake<'_>,
) -> Result<Option<BigRect>> {
    let tree = &universe.board().as_tree()?;
    let (room, shapes) = (universe.working_room(), Shapes::new(universe.rule()));
    let mut finder = ShipFinder { tree, room, brake, shapes, failures: 0 };
    let side = BigInt::from(1) << tree.level.0;
    let mut spans = [const { (BigInt::ZERO, BigUint::ZERO) }; 2];
    for (axis, span) in spans.iter_mut().enumerate() {
        let Some(before) = finder.sweep(axis, false)? else { return Ok(None) };
        let Some(after) = finder.sweep(axis, true)? else { return Ok(None) };
        *span = (&before - (&side >> 1), (&side - before - after).into_parts().1);
    }
    let [(x, width), (y, height)] = spans;
    Ok(Some(BigRect { x, y: y + FIRST_ROW, width, height }))
}

struct ShipFinder<'a> {
    tree: &'a Tree,
    room: Budget,
    brake: Brake<'a>,
    shapes: Shapes,
    failures: usize,
}

impl ShipFinder<'_> {
    /// How far from one side of the tree the first cell lies that is in no ship.
    fn sweep(&mut self, axis: usize, is_backwards: bool) -> Result<Option<BigInt>> {
        let mut root = [Node::EMPTY; 9];
        root[4] = self.tree.root;
        let mut strips = vec![(self.tree.level, BigInt::ZERO, vec![root])];
        let mut seen = HashSet::default();
        self.failures = 0;
        while let Some((level, depth, mut blocks)) = strips.pop() {
            self.brake.check()?;
            // An earlier strip of this level held only ships, or the sweep would have ended.
            blocks.retain(|block| !block[4].is_empty() && seen.insert(*block));
            if blocks.is_empty() {
                continue;
            }
            let bytes = seen.len() as u64 * BYTES_PER_BLOCK;
            if seen.len() > MOST_BLOCKS || self.room.check(bytes).is_err() {
                return Ok(Some(depth));
            }
            if level == Level::LEAF {
                let cells = blocks.iter().flat_map(|block| self.cells_in_no_ship(block));
                let depths =
                    cells.map(|at| if is_backwards { SIDE - 1 - at[axis] } else { at[axis] });
                match depths.min() {
                    Some(within) => return Ok(Some(depth + within)),
                    None => continue,
                }
            }
            let mut halves = [Vec::new(), Vec::new()];
            for block in &blocks {
                for at in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                    halves[at[axis] ^ usize::from(is_backwards)].push(self.quarter(block, at));
                }
            }
            let ([near, far], level) = (halves, level.down());
            strips.push((level, &depth + (BigInt::from(1) << level.0), far));
            strips.push((level, depth, near));
        }
        Ok(None)
    }

    /// The block round one child of the middle node.
    fn quarter(&self, block: &NodeBlock, [x, y]: [usize; 2]) -> NodeBlock {
        std::array::from_fn(|i| {
            let (x, y) = (x + 1 + i % 3, y + 1 + i / 3);
            self.tree.store.children(block[y / 2 * 3 + x / 2])[y % 2 * 2 + x % 2]
        })
    }

    /// Those of the middle leaf.
    fn cells_in_no_ship(&mut self, block: &NodeBlock) -> Vec<[usize; 2]> {
        const MIDDLE: u64 = ((1 << SIDE) - 1) << SIDE;
        let mut rest: BlockCells = std::array::from_fn(|y| {
            let row = |x| u64::from(self.tree.store.cells(block[y / SIDE * 3 + x]).0[y % SIDE]);
            row(0) | row(1) << SIDE | row(2) << (2 * SIDE)
        });
        let mut cells = Vec::new();
        while let Some(y) = (SIDE..2 * SIDE).find(|&y| rest[y] & MIDDLE != 0) {
            let x = (rest[y] & MIDDLE).trailing_zeros();
            let island = take_island(&mut rest, x, y);
            if !self.holds_a_ship(&island) {
                for (y, row) in island[SIDE..2 * SIDE].iter().enumerate() {
                    cells.extend((0..SIDE).filter(|x| row >> (SIDE + x) & 1 == 1).map(|x| [x, y]));
                }
            }
        }
        cells
    }

    fn holds_a_ship(&mut self, island: &BlockCells) -> bool {
        const RIM: u64 = 0b11 | 0b11 << (3 * SIDE - 2);
        let columns = island.iter().fold(0, |all, row| all | row);
        let top = island.iter().position(|&row| row != 0).unwrap_or(0);
        let bottom = island.iter().rposition(|&row| row != 0).unwrap_or(0);
        // What comes near the rim may go on beyond it.
        if columns & RIM != 0 || top < 2 || bottom >= 3 * SIDE - 2 {
            return false;
        }
        let cells = (0..).zip(island).flat_map(|(y, row)| {
            ones(std::slice::from_ref(row)).map(move |x| Cell::new(x as i64, y))
        });
        let (cells, effort) = (flight::sorted(cells), &mut Effort::new(Brake::NONE, self.room));
        let is_tried = cells.len() <= MOST_CELLS && self.failures < MOST_FAILURES;
        let is_ship = is_tried && self.shapes.ship(&cells, LONGEST_PERIOD, effort).is_some();
        self.failures += usize::from(is_tried && !is_ship);
        is_ship
    }
}

/// Removes the cells that are joined to this one by steps of up to two, which could all interact.
fn take_island(rest: &mut BlockCells, x: u32, y: usize) -> BlockCells {
    let mut island = [0; 3 * SIDE];
    let mut fresh = vec![(y, 1u64 << x)];
    rest[y] ^= 1 << x;
    while let Some((y, cells)) = fresh.pop() {
        island[y] |= cells;
        let reach = cells | cells << 1 | cells << 2 | cells >> 1 | cells >> 2;
        for (y, row) in rest.iter_mut().enumerate().take(y + 3).skip(y.saturating_sub(2)) {
            if *row & reach != 0 {
                fresh.push((y, *row & reach));
                *row &= !reach;
            }
        }
    }
    island
}
