//! Taking cells apart into clusters: the groups that are joined by hops of at most two.

use std::array::from_fn;
use std::ops::ControlFlow;

use bytemuck::{Pod, Zeroable};

use super::canvas::{Canvas, NodePlace, Patch, corner_of};
use super::{Leaf, Level, Quad, Store, Tree};
use crate::error::{Result, Stop};
use crate::geometry::Zone;
use crate::platform::{Brake, Budget, Buffer};

/// The cells that a cluster has in each leaf. A leaf may come more than once.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Cluster(Vec<(NodePlace, [u32; Leaf::SIDE])>);

impl Cluster {
    pub(crate) fn zone(&self) -> Zone {
        self.patches().filter_map(Patch::zone).reduce(Zone::union).expect("it has a cell")
    }

    /// Those of its cells that are alive on a canvas.
    pub(crate) fn cut_from(&self, canvas: &Canvas) -> Self {
        let cut = self.0.iter().filter_map(|&(place, rows)| {
            let Leaf(cells) = canvas.leaves.get(&place)?;
            Some((place, from_fn(|y| rows[y] & u32::from(cells[y]))))
        });
        Self(cut.filter(|(_, rows)| *rows != [0; Leaf::SIDE]).collect())
    }

    pub(crate) fn patches(&self) -> impl Iterator<Item = Patch<'_>> + Clone {
        self.0.iter().map(|(place, rows)| {
            let (x, y) = corner_of(*place);
            Patch { x, y, rows }
        })
    }
}

/// Leaves column by column, and downwards in each, so that neighbours lie near each other.
pub(crate) struct Leaves(Buffer<Placed>);

/// A leaf, with its column and row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placed([i64; 2], Bits);

impl From<Canvas> for Leaves {
    fn from(canvas: Canvas) -> Self {
        let leaves = canvas.leaves.iter().map(|(&place, it)| Placed(place.into(), it.into()));
        let mut leaves = Vec::from_iter(leaves);
        leaves.sort_unstable_by_key(|leaf| leaf.0);
        Self(Buffer::Heap(leaves))
    }
}

impl Leaves {
    /// Those of a tree that lies within `i64`.
    pub(crate) fn of_tree(tree: &Tree, budget: Budget, brake: Brake<'_>) -> Result<Self> {
        let count = tree.occupied_leaves();
        budget.check((count * size_of::<Placed>() as f64) as u64)?;
        let mut leaves = Buffer::zeroed(count as usize).map_err(|_| budget.exceeded())?;
        let (level, mut rest) = (tree.occupied_level(), leaves.iter_mut());
        let side = 1 << (level.0 - Level::LEAF.0);
        let mut root = vec![(-side / 2, tree.quadrants_at(level))];
        let mut meter = brake.every(1 << 16);
        visit_strip(&tree.store, (-side / 2, side), &mut root, 0, &mut |leaf| {
            *rest.next().expect("they were counted") = leaf;
            meter.spend(1)
        })?;
        Ok(Self(leaves))
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.0.bytes()
    }

    /// Visits each cluster, or breaks off at one of more than `most` patches.
    pub(crate) fn for_each_cluster(
        mut self,
        most: usize,
        mut visit: impl FnMut(&Cluster) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut cluster, mut seeds, all) = (Cluster::default(), Vec::new(), &mut *self.0);
        for first in 0..all.len() {
            // The earlier leaves have no cells left.
            let leaves = &mut all[first..];
            while let Some(seed) = leaves[0].1.first_cell() {
                cluster.0.clear();
                seeds.push((leaves[0].0.into(), seed));
                while let Some((place, seed)) = seeds.pop() {
                    let Some(part) = find(leaves, place).and_then(|it| it.take(seed)) else {
                        continue;
                    };
                    if cluster.0.len() == most {
                        return ControlFlow::Break(());
                    }
                    cluster.0.push((place, part.rows()));
                    part.spill(place, &mut seeds);
                }
                visit(&cluster)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Visits in order the leaves of some squares that lie one below another, start at a column and are
/// `side` leaves wide. They are on a stack from `first` on, with their top rows, and are taken off.
fn visit_strip(
    store: &Store,
    (left, side): (i64, i64),
    stack: &mut Vec<(i64, Quad)>,
    first: usize,
    visit: &mut impl FnMut(Placed) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (end, half) = (stack.len(), side / 2);
    for (right, column) in [(0, left), (1, left + half)] {
        for at in first..end {
            let (top, quad) = stack[at];
            for (row, node) in [(top, quad[right]), (top + half, quad[right + 2])] {
                if node.is_leaf() {
                    visit(Placed([column, row], store.cells(node).into()))?;
                } else if !node.is_empty() {
                    stack.push((row, store.children(node)));
                }
            }
        }
        if stack.len() > end {
            visit_strip(store, (column, half), stack, end, visit)?;
        }
    }
    stack.truncate(first);
    Ok(())
}

/// The leaf in a place, which is sought among the first ones first.
#[inline]
fn find(leaves: &mut [Placed], (column, row): NodePlace) -> Option<&mut Bits> {
    let (place, mut end) = ([column, row], 1);
    while end < leaves.len() && leaves[end - 1].0 < place {
        end *= 2;
    }
    let (first, end) = (end / 2, end.min(leaves.len()));
    let at = leaves[first..end].binary_search_by_key(&place, |leaf| leaf.0).ok()?;
    Some(&mut leaves[first + at].1)
}

/// The cells of a leaf, four rows to a word, with the top row lowest.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Bits([u64; 4]);

impl From<&Leaf> for Bits {
    fn from(Leaf(rows): &Leaf) -> Self {
        Self(from_fn(|at| (0..4).map(|y| u64::from(rows[4 * at + y]) << (16 * y)).sum()))
    }
}

/// The same columns in each row of a word.
const fn columns(row: u16) -> u64 {
    row as u64 * 0x0001_0001_0001_0001
}

impl Bits {
    const NONE: Self = Self([0; 4]);

    fn rows(self) -> [u32; Leaf::SIDE] {
        from_fn(|y| ((self.0[y / 4] >> (16 * (y % 4))) as u16).into())
    }

    fn first_cell(self) -> Option<Self> {
        let first = self.0.iter().position(|&word| word != 0)?;
        Some(Self(from_fn(|at| u64::from(at == first) << self.0[first].trailing_zeros())))
    }

    /// Takes out the cells that lie in `seed`, and all that are joined to them here.
    #[inline]
    fn take(&mut self, mut seed: Self) -> Option<Self> {
        let mut part = Self::NONE;
        loop {
            let grown = Self(from_fn(|at| self.0[at] & seed.0[at]));
            if grown == part || grown == *self {
                *self = Self(from_fn(|at| self.0[at] ^ grown.0[at]));
                return Some(grown).filter(|&it| it != Self::NONE);
            }
            (part, seed) = (grown, grown.widened(0).lengthened(0));
        }
    }

    /// The places within two columns of the cells, in this leaf or in the one to its left or right.
    #[inline]
    fn widened(self, right: i64) -> Self {
        let left_of = |word: u64, by: u32| word >> by & columns(u16::MAX >> by);
        let right_of = |word: u64, by: u32| word << by & columns(u16::MAX << by);
        Self(self.0.map(|it| match right {
            0 => it | left_of(it, 1) | left_of(it, 2) | right_of(it, 1) | right_of(it, 2),
            1 => left_of(it, 14) | left_of(it, 15),
            _ => right_of(it, 14) | right_of(it, 15),
        }))
    }

    /// The places within two rows of them, in this leaf or in the one above or below.
    #[inline]
    fn lengthened(self, down: i64) -> Self {
        let from_above = |word: u64| word >> 32 | word >> 48;
        let from_below = |word: u64| word << 32 | word << 48;
        let within = |word: u64| word | word << 16 | word << 32 | word >> 16 | word >> 32;
        let [a, b, c, d] = self.0;
        Self(match down {
            0 => [
                within(a) | from_below(b),
                from_above(a) | within(b) | from_below(c),
                from_above(b) | within(c) | from_below(d),
                from_above(c) | within(d),
            ],
            1 => [from_above(d), 0, 0, 0],
            _ => [0, 0, 0, from_below(a)],
        })
    }

    /// Lists the places in the leaves around that are within two of the cells.
    #[inline]
    fn spill(self, (column, row): NodePlace, seeds: &mut Vec<(NodePlace, Self)>) {
        let any = self.0.iter().fold(0, |any, word| any | word);
        let reach = |first: u64, last: u64| -i64::from(first != 0)..i64::from(last != 0) + 1;
        for right in reach(any & columns(3), any & columns(3 << 14)) {
            let wide = self.widened(right);
            for down in reach(wide.0[0] << 32, wide.0[3] >> 32) {
                if (right, down) != (0, 0) {
                    seeds.push(((column + right, row + down), wide.lengthened(down)));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Cell;

    #[test]
    fn clusters_are_the_groups_that_hops_of_two_join() {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells = Vec::from_iter((0..900).map(|_| (rng.i64(-45..45), rng.i64(-45..45))));
        let canvas =
            || Canvas::of_cells(cells.iter().map(|&it| Cell::from(it)), Budget::UNLIMITED).unwrap();
        let tree = canvas().into_tree().unwrap();
        check(canvas().into(), cells.clone());
        check(Leaves::of_tree(&tree, Budget::UNLIMITED, Brake::NONE).unwrap(), cells);
    }

    #[test]
    fn listing_the_leaves_of_a_tree_heeds_the_brake() {
        let cells = (0..1 << 17).map(|at| Cell::from((16 * at, 0)));
        let tree = Canvas::of_cells(cells, Budget::UNLIMITED).unwrap().into_tree().unwrap();
        let brake = Brake { cancel_flag: Some(&|| true), ..Brake::NONE };
        assert!(Leaves::of_tree(&tree, Budget::UNLIMITED, brake).is_err());
    }

    fn check(leaves: Leaves, mut cells: Vec<(i64, i64)>) {
        _ = leaves.for_each_cluster(usize::MAX, |cluster| {
            let found = cluster.patches().flat_map(Patch::narrowed_cells);
            let mut found = Vec::from_iter(found.map(|Cell { x, y }| (x, y)));
            let (mut expected, mut done) = (vec![found[0]], 0);
            while let Some(&cell) = expected.get(done) {
                let is_near = |it: &mut _| Zone::at(*it).distance(Zone::at(cell)) <= 2;
                expected.extend(cells.extract_if(.., is_near));
                done += 1;
            }
            found.sort_unstable();
            expected.sort_unstable();
            expected.dedup();
            assert_eq!(found, expected);
            ControlFlow::Continue(())
        });
        assert_eq!(cells, []);
    }
}
