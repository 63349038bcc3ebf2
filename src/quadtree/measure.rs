//! Population, bounds and digest of a tree, each at a cost that follows its distinct nodes.

use std::ops::Add;

use num_bigint::{BigInt, BigUint};

use super::{FIRST_ROW, Leaf, Level, Node, Reachable, Store, Tree};
use crate::geometry::BigRect;
use crate::hash::HashMap;

/// Both have their lowest digit first, and the sum must fit.
fn add_digits(sum: &mut [u64], term: &[u64]) {
    let mut carry = 0;
    for (digit, &other) in sum.iter_mut().zip(term.iter().chain([&0])) {
        carry += u128::from(*digit) + u128::from(other);
        (*digit, carry) = (carry as u64, carry >> 64);
    }
}

impl Tree {
    /// Works out a value for each distinct node, children first, and returns that of the root.
    fn fold<V>(&self, of_leaf: impl Fn(&Leaf) -> V, of_branch: impl Fn([&V; 4]) -> V) -> V {
        let reachable = Reachable::from(&self.store, [self.root]);
        let mut values: Vec<Option<V>> =
            std::iter::repeat_with(|| None).take(reachable.len()).collect();
        // Nearly every node comes after its children. The others wait here.
        let mut waiting = Vec::new();
        for first in reachable.nodes() {
            let mut next = Some(first);
            while let Some(node) = next {
                let value = if node.is_leaf() || node.is_empty() {
                    of_leaf(self.store.cells(node))
                } else {
                    let children = self.store.children(node);
                    let value_of = |at: usize| values[reachable.rank(children[at])].as_ref();
                    let parts = [value_of(0), value_of(1), value_of(2), value_of(3)];
                    let [Some(nw), Some(ne), Some(sw), Some(se)] = parts else {
                        waiting.push(node);
                        next = parts.iter().position(Option::is_none).map(|at| children[at]);
                        continue;
                    };
                    of_branch([nw, ne, sw, se])
                };
                values[reachable.rank(node)] = Some(value);
                next = waiting.pop();
            }
        }
        values.swap_remove(reachable.rank(self.root)).expect("the root is reachable")
    }

    fn count<N: From<u32> + for<'a> Add<&'a N, Output = N>>(&self, of_leaf: fn(&Leaf) -> u32) -> N {
        self.fold(|leaf| of_leaf(leaf).into(), |parts| parts.into_iter().fold(0.into(), N::add))
    }

    pub(crate) fn population(&self) -> BigUint {
        match self.level.0 {
            ..32 => self.count::<u64>(Leaf::population).into(),
            32..64 => self.count::<u128>(Leaf::population).into(),
            _ => self.big_population(),
        }
    }

    /// It goes down a level at a time, and counts the copies of each node there. A `BigUint` for each
    /// would take most of the time, so their digits share one list.
    fn big_population(&self) -> BigUint {
        let (mut nodes, mut copies, mut width) = (vec![self.root], vec![1u64], 1);
        let mut places = HashMap::<Node, usize>::default();
        for _ in Level::LEAF.0..self.level.0 {
            // No sum overflows a digit that is 0 in all its terms.
            let wider = width + usize::from(copies.chunks(width).any(|it| it[width - 1] != 0));
            let (mut children, mut sums) = (Vec::new(), Vec::new());
            for (&node, own) in nodes.iter().zip(copies.chunks(width)) {
                for child in self.store.children(node).into_iter().filter(|it| !it.is_empty()) {
                    let place = *places.entry(child).or_insert_with(|| {
                        children.push(child);
                        sums.resize(sums.len() + wider, 0);
                        sums.len() - wider
                    });
                    add_digits(&mut sums[place..][..wider], own);
                }
            }
            places.clear();
            (nodes, copies, width) = (children, sums, wider);
        }
        let cells = |(&leaf, copies): (&Node, &[u64])| {
            let copies = copies.iter().rfold(BigUint::ZERO, |sum, digit| (sum << 64u8) + digit);
            copies * self.store.cells(leaf).population()
        };
        nodes.iter().zip(copies.chunks(width)).map(cells).sum()
    }

    /// Roughly how many leaves have live cells, with repeats. It may be infinite.
    pub(crate) fn occupied_leaves(&self) -> f64 {
        self.count(|leaf| u32::from(*leaf != Leaf::default()))
    }

    /// The rows of the 32×32 squares that hold so many live cells, evenly spread among them all.
    pub(crate) fn sample(&self, cells: u32) -> impl Iterator<Item = [u32; 32]> {
        let mut census = Populations::default();
        let spacing = census.population(&self.store, self.root) / f64::from(cells);
        (0..cells).map(move |cell| {
            let (mut before, mut quad) =
                ((f64::from(cell) + 0.5) * spacing, self.store.children(self.root));
            for _ in Level::BASE.0..self.level.0 {
                let mut chosen = Node::EMPTY;
                for child in quad.into_iter().filter(|child| !child.is_empty()) {
                    chosen = child;
                    let population = census.population(&self.store, child);
                    if before < population {
                        break;
                    }
                    before -= population;
                }
                quad = self.store.children(chosen);
            }
            self.store.rows(quad)
        })
    }

    /// At most how many nodes, of all levels and with repeats, one row of cells passes through.
    pub(crate) fn nodes_in_fullest_row(&self) -> f64 {
        let of_leaf = |leaf: &Leaf| f64::from(*leaf != Leaf::default());
        self.fold(of_leaf, |[nw, ne, sw, se]| 1.0 + f64::max(nw + ne, sw + se))
    }

    pub(crate) fn bounds(&self) -> Option<BigRect> {
        if self.root.is_empty() {
            return None;
        }
        let columns = |leaf: &Leaf| leaf.0.iter().fold(0, |any, row| any | row);
        let rows =
            |leaf: &Leaf| leaf.0.iter().rev().fold(0, |any, &row| any << 1 | u16::from(row != 0));
        let left = self.margin([0, 2], |leaf| columns(leaf).trailing_zeros());
        let right = self.margin([1, 3], |leaf| columns(leaf).leading_zeros());
        let top = self.margin([0, 1], |leaf| rows(leaf).trailing_zeros());
        let bottom = self.margin([2, 3], |leaf| rows(leaf).leading_zeros());
        let side = BigUint::from(1u8) << self.level.0;
        let half = BigInt::from(&side >> 1);
        Some(BigRect {
            width: &side - &left - right,
            height: side - &top - bottom,
            x: BigInt::from(left) - &half,
            y: BigInt::from(top) - half + FIRST_ROW,
        })
    }

    /// The dead space between one side of the root, where the `outer` quadrants lie, and the
    /// nearest live cell.
    fn margin(&self, outer: [usize; 2], within_leaf: impl Fn(&Leaf) -> u32) -> BigUint {
        let (mut margin, mut nearest) = (BigUint::ZERO, vec![self.root]);
        for level in (Level::LEAF.0..self.level.0).rev() {
            let children_in = |quadrants: [usize; 2]| -> Vec<Node> {
                let children = nearest
                    .iter()
                    .flat_map(|&node| quadrants.map(|q| self.store.children(node)[q]));
                children.filter(|child| !child.is_empty()).collect()
            };
            let mut next = children_in(outer);
            if next.is_empty() {
                margin.set_bit(level.into(), true);
                next = children_in(outer.map(|quadrant| 3 - quadrant));
            }
            next.sort_unstable();
            next.dedup();
            nearest = next;
        }
        margin + nearest.iter().map(|&leaf| within_leaf(self.store.cells(leaf))).min().unwrap_or(0)
    }

    /// Whether another tree has the same live cells.
    pub(crate) fn has_the_cells_of(&self, other: &Self) -> bool {
        let level = self.occupied_level();
        if level != other.occupied_level() {
            return false;
        }
        let mut pairs =
            Vec::from_iter(self.quadrants_at(level).into_iter().zip(other.quadrants_at(level)));
        // Equal squares are one node, so each node can have only one twin.
        let mut twins = HashMap::<Node, Node>::default();
        while let Some((own, theirs)) = pairs.pop() {
            let is_same = match twins.insert(own, theirs) {
                Some(twin) => twin == theirs,
                None if own.is_empty() || theirs.is_empty() => own == theirs,
                None if own.is_leaf() => self.store.cells(own) == other.store.cells(theirs),
                None => {
                    pairs.extend(
                        self.store.children(own).into_iter().zip(other.store.children(theirs)),
                    );
                    true
                }
            };
            if !is_same {
                return false;
            }
        }
        true
    }

    /// The sum of `X^x * Y^y` over the live cells, modulo a prime. It depends on where each cell
    /// is and not on how it is stored. Checkpoints record it, so it must never change.
    pub(crate) fn digest(&self) -> u64 {
        const X: Residue = Residue(0x243F_6A88_85A3_08D3);
        const Y: Residue = Residue(0x1319_8A2E_0370_7344);
        let doublings = |base: Residue| -> Vec<Residue> {
            let squares = std::iter::successors(Some(base), |&power| Some(power.times(power)));
            squares.take(self.level.0 as usize).collect()
        };
        let (across, down) = (doublings(X), doublings(Y));
        let of_leaf = |leaf: &Leaf| {
            let of_row = |row: u16| {
                let columns = (0..u16::BITS - row.leading_zeros()).rev();
                columns.fold(Residue(0), |sum, x| sum.times(X).plus(Residue((row >> x & 1).into())))
            };
            let sum =
                leaf.0.iter().rev().fold(Residue(0), |sum, &row| sum.times(Y).plus(of_row(row)));
            (sum, Level::LEAF)
        };
        let (sum, _) = self.fold(of_leaf, |parts| {
            // An empty child does not know its level, but a branch always has another.
            let level = parts.iter().fold(Level::LEAF, |level, part| level.max(part.1));
            let (x, y) = (across[level.0 as usize], down[level.0 as usize]);
            let [nw, ne, sw, se] = parts.map(|part| part.0);
            (nw.plus(ne.times(x)).plus(sw.plus(se.times(x)).times(y)), level.up())
        });
        let half = self.level.down().0 as usize;
        sum.times(across[half].times(down[half]).inverse()).times(Y).0
    }
}

/// The populations of some nodes, roughly, each worked out once.
#[derive(Default)]
pub(crate) struct Populations(HashMap<Node, f64>);

impl Populations {
    pub(crate) fn population(&mut self, store: &Store, node: Node) -> f64 {
        if let Some(population) = self.known(store, node) {
            return population;
        }
        let (mut next, mut path) = (node, Vec::new());
        loop {
            let children = store.children(next);
            if let Some(child) = children.into_iter().find(|&it| self.known(store, it).is_none()) {
                path.push(std::mem::replace(&mut next, child));
                continue;
            }
            let sum = children.into_iter().filter_map(|child| self.known(store, child)).sum();
            self.0.insert(next, sum);
            let Some(parent) = path.pop() else { return sum };
            next = parent;
        }
    }

    fn known(&self, store: &Store, node: Node) -> Option<f64> {
        if node.is_leaf() || node.is_empty() {
            Some(store.cells(node).population().into())
        } else {
            self.0.get(&node).copied()
        }
    }
}

/// A number modulo the largest 64-bit prime.
#[derive(Clone, Copy)]
struct Residue(u64);

impl Residue {
    const PRIME: u64 = u64::MAX - 58;

    fn reduced(value: u128) -> Self {
        Self((value % u128::from(Self::PRIME)) as u64)
    }

    fn plus(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) + u128::from(other.0))
    }

    fn times(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) * u128::from(other.0))
    }

    /// By Fermat's little theorem.
    fn inverse(self) -> Self {
        (0..u64::BITS).rev().fold(Self(1), |power, bit| {
            let square = power.times(power);
            if (Self::PRIME - 2) >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}
