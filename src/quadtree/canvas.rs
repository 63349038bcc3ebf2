//! Cells on their way into a tree, as loose leaves that can be drawn on in any order.

use std::convert::identity;

use num_bigint::BigInt;
use num_traits::{One, Zero};
use rustc_hash::FxBuildHasher;

use super::{FIRST_ROW, Leaf, Level, Node, Quad, Tree};
use crate::error::{Limit, Result};
use crate::geometry::{Cell, Vector, Zone};
use crate::hash::HashMap;
use crate::pattern::Pattern;
use crate::platform::{Budget, ones_of};

/// A small bitmap and the place of its top left corner: the form in which cells travel in bulk.
/// Bit `i` of a row is column `x + i`.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    pub(crate) x: i128,
    pub(crate) y: i128,
    pub(crate) rows: &'a [u32],
}

impl Patch<'_> {
    pub(crate) fn moved(self, dx: i128, dy: i128) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub(crate) fn population(self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// The box round its live cells.
    pub(crate) fn zone(self) -> Option<Zone> {
        let columns = self.rows.iter().fold(0, |any, row| any | row);
        let (left, right) = (columns.trailing_zeros(), columns.checked_ilog2()?);
        let top = self.rows.iter().position(|&row| row != 0)?;
        let bottom = self.rows.iter().rposition(|&row| row != 0)?;
        let zone = Zone { min: (left.into(), top as i128), max: (right.into(), bottom as i128) };
        Some(zone.moved((self.x, self.y)))
    }

    /// Adds the cells that fall on some rows, whose top left corner is given.
    #[inline(always)]
    pub(crate) fn draw_on(self, rows: &mut [u32], corner: Vector) {
        let (x, y) = (self.x - corner.0, self.y - corner.1);
        if x.abs() < u32::BITS.into() && -y < self.rows.len() as i128 && y < rows.len() as i128 {
            let (left, right) = (x.max(0) as u32, (-x).max(0) as u32);
            let own = &self.rows[(-y).max(0) as usize..];
            for (cells, row) in rows[y.max(0) as usize..].iter_mut().zip(own) {
                *cells |= row << left >> right;
            }
        }
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Vector> {
        (self.y..).zip(self.rows).flat_map(move |(y, &row)| {
            ones_of(row.into()).map(move |column| (self.x + column as i128, y))
        })
    }

    /// Those within the range of `i64`.
    pub(crate) fn narrowed_cells(self) -> impl Iterator<Item = Cell> {
        self.cells().filter_map(|(x, y)| Cell::narrowed(x, y))
    }
}

/// Takes the patches of a board. A generic visitor would cost a copy of every engine's walk.
pub(crate) type PatchVisitor<'a> = &'a mut dyn FnMut(Patch<'_>) -> Result<()>;

/// A visitor of patches that keeps a box round their live cells.
pub(crate) fn widening(bounds: &mut Option<Zone>) -> impl FnMut(Patch<'_>) -> Result<()> {
    |patch| {
        *bounds = bounds.take().into_iter().chain(patch.zone()).reduce(Zone::union);
        Ok(())
    }
}

impl From<Cell> for Patch<'static> {
    fn from(cell: Cell) -> Self {
        Self { x: cell.x.into(), y: cell.y.into(), rows: &[1] }
    }
}

/// The place of a node among those of its level.
pub(super) type NodePlace = (i64, i64);

pub(super) fn corner_of((column, row): NodePlace) -> Vector {
    (i128::from(column) << 4, (i128::from(row) << 4) + i128::from(FIRST_ROW))
}

#[derive(Clone)]
pub(crate) struct Canvas {
    pub(super) leaves: HashMap<NodePlace, Leaf>,
    budget: Budget,
}

impl Canvas {
    /// The most that a leaf costs while the map grows or turns into a tree.
    pub(crate) const BYTES_PER_LEAF: u64 = 128;

    /// Beyond so many, loose cells reach tiles several times as fast by way of a canvas.
    pub(crate) const FEWEST_CELLS: usize = 64;

    pub(crate) fn new(budget: Budget) -> Self {
        Self { leaves: HashMap::default(), budget }
    }

    pub(crate) fn of_cells(cells: impl IntoIterator<Item = Cell>, budget: Budget) -> Result<Self> {
        let mut canvas = Self::new(budget);
        for cell in cells {
            canvas.draw_bits(cell.x.into(), cell.y.into(), 1)?;
        }
        Ok(canvas)
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.leaves.allocation_size() as u64
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    #[inline]
    fn leaf_mut(&mut self, square: NodePlace) -> Result<&mut Leaf> {
        if self.leaves.len() == self.leaves.capacity() {
            // The old table and the new one, of twice the size, exist side by side.
            self.budget.check(3 * self.leaves.allocation_size() as u64)?;
        }
        Ok(self.leaves.entry(square).or_default())
    }

    /// Draws up to 64 cells of one row. Coordinates must be below 2^66 in size.
    #[inline]
    pub(crate) fn draw_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        let y = y - i128::from(FIRST_ROW);
        let (mut column, mut rest) = ((x >> 4) as i64, u128::from(bits) << (x & 15));
        while rest != 0 {
            if rest as u16 != 0 {
                self.leaf_mut((column, (y >> 4) as i64))?.0[(y & 15) as usize] |= rest as u16;
            }
            (column, rest) = (column + 1, rest >> 16);
        }
        Ok(())
    }

    /// Draws `length` live cells in a row, or refuses at once if they cannot fit.
    pub(crate) fn draw_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        self.budget.check((length / Leaf::SIDE as u64).saturating_mul(Self::BYTES_PER_LEAF))?;
        for done in (0..length).step_by(64) {
            let bits = u64::MAX >> (64 - (length - done).min(64));
            self.draw_bits(x + i128::from(done), y, bits)?;
        }
        Ok(())
    }

    pub(crate) fn draw(&mut self, patch: Patch<'_>) -> Result<()> {
        let (mut y, mut rows) = (patch.y - i128::from(FIRST_ROW), patch.rows);
        let shift = (patch.x & 15) as u32;
        while !rows.is_empty() {
            let top = (y & 15) as usize;
            let (band, rest) = rows.split_at(rows.len().min(Leaf::SIDE - top));
            let occupied = u64::from(band.iter().fold(0, |any, row| any | row)) << shift;
            for part in (0..3).filter(|part| (occupied >> (16 * part)) as u16 != 0) {
                let leaf = self.leaf_mut(((patch.x >> 4) as i64 + part, (y >> 4) as i64))?;
                for (cells, &row) in leaf.0[top..].iter_mut().zip(band) {
                    *cells |= (u64::from(row) << shift >> (16 * part)) as u16;
                }
            }
            (y, rows) = (y + band.len() as i128, rest);
        }
        Ok(())
    }

    pub(crate) fn for_each_patch(
        &self,
        mut visit: impl FnMut(Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        self.leaves.iter().try_for_each(|(&place, leaf)| {
            let (x, y) = corner_of(place);
            visit(Patch { x, y, rows: &leaf.0.map(u32::from) })
        })
    }

    /// The live cells, if they are few and within `i64`.
    pub(crate) fn few_cells(&self) -> Option<Pattern> {
        let leaves = Some(&self.leaves).filter(|leaves| leaves.len() <= Pattern::FEW_CELLS)?;
        let population = leaves.values().map(|leaf| leaf.population() as usize).sum();
        let mut cells =
            (population <= Pattern::FEW_CELLS).then(|| Pattern::with_capacity(population))?;
        let add = |patch: Patch<'_>| {
            patch.narrowed_cells().for_each(|cell| _ = cells.insert(cell));
            Ok(())
        };
        self.for_each_patch(add).ok().filter(|()| cells.population() == population).map(|()| cells)
    }

    /// Some cell that is alive here and dead on the other canvas.
    pub(crate) fn any_cell_not_in(&self, other: &Self) -> Option<(i128, i128)> {
        self.leaves.iter().find_map(|(&(column, row), leaf)| {
            let twin = other.leaves.get(&(column, row)).copied().unwrap_or_default();
            let mut extra = (0..).zip(leaf.0.iter().zip(twin.0).map(|(own, twin)| own & !twin));
            let (y, cells) = extra.find(|&(_, cells)| cells != 0)?;
            let x = (i128::from(column) << 4) + i128::from(cells.trailing_zeros());
            Some((x, (i128::from(row) << 4) + i128::from(FIRST_ROW) + y))
        })
    }

    pub(crate) fn into_tree(self) -> Result<Tree> {
        self.into_tree_at(BigInt::ZERO, BigInt::ZERO)
    }

    /// Builds the tree, moved by so many whole leaves.
    pub(crate) fn into_tree_at(self, dx: BigInt, dy: BigInt) -> Result<Tree> {
        let mut tree = Tree::new(self.budget);
        self.plant(&mut tree, dx, dy)?;
        Ok(tree)
    }

    /// Makes these cells, moved by so many whole leaves, the pattern of a tree. On failure the
    /// tree must be dropped.
    pub(crate) fn plant(self, tree: &mut Tree, mut dx: BigInt, mut dy: BigInt) -> Result<()> {
        let mut nodes: Vec<(NodePlace, Node)> = Vec::with_capacity(self.leaves.len());
        let loose =
            self.leaves.allocation_size() + nodes.capacity() * size_of::<(NodePlace, Node)>();
        tree.store.budget = self.budget.less(loose as u64);
        for (square, leaf) in self.leaves {
            nodes.push((square, tree.store.leaf(&leaf)?));
        }
        tree.store.budget = self.budget.less(3 * size_of_val(&*nodes) as u64);

        // Each round pairs up rows and columns, and takes one bit of the offset into account.
        // What is left of the offset ends as 0 or -1.
        tree.level = Level::LEAF;
        loop {
            let rest = |offset: &BigInt| {
                if offset.is_zero() { Some(0) } else { (-offset).is_one().then_some(-1) }
            };
            if let Some((dx, dy)) = rest(&dx).zip(rest(&dy)) {
                (nodes.iter_mut()).for_each(|((x, y), _)| (*x, *y) = (*x + dx, *y + dy));
                break;
            }
            nodes = tree.join(nodes, (dx.bit(0).into(), dy.bit(0).into()), identity)?;
            (dx, dy) = (dx >> 1, dy >> 1);
        }
        while nodes.iter().any(|&((x, y), _)| !(-1..=0).contains(&x) || !(-1..=0).contains(&y)) {
            nodes = tree.join(nodes, (0, 0), identity)?;
        }
        tree.root = tree.join(nodes, (1, 1), identity)?.pop().map_or(Node::EMPTY, |(_, root)| root);
        tree.store.budget = self.budget;
        Ok(())
    }
}

impl Tree {
    /// Moves the nodes of the present level by `(dx, dy)`, and groups them into the next. A
    /// group goes in the place that `wrap` makes of its own.
    pub(super) fn join(
        &mut self,
        nodes: Vec<(NodePlace, Node)>,
        (dx, dy): NodePlace,
        wrap: impl Fn(NodePlace) -> NodePlace,
    ) -> Result<Vec<(NodePlace, Node)>> {
        if self.level == Level::MAX {
            return Err(Limit::Depth.into());
        }
        self.level = self.level.up();
        let mut parents =
            HashMap::<NodePlace, Quad>::with_capacity_and_hasher(nodes.len() / 2, FxBuildHasher);
        for ((x, y), node) in nodes {
            let (x, y) = (x + dx, y + dy);
            parents.entry(wrap((x >> 1, y >> 1))).or_default()[((y & 1) * 2 + (x & 1)) as usize] =
                node;
        }
        parents.into_iter().map(|(square, quad)| Ok((square, self.store.branch(quad)?))).collect()
    }
}
