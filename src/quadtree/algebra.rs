//! Moving, turning, cutting and combining trees.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::node::{Leaf, Level, Node};
use super::recipe::{Recipe, Sliding};
use super::store::Store;
use super::{FIRST_ROW, Tree};
use crate::error::{Limit, Result};
use crate::geometry::{BigRect, Symmetry};
use crate::platform::{Brake, Budget};

/// One of the patterns on a [`Workbench`]. It lies as a [`Tree`] of its level would.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub(super) root: Node,
    pub(super) level: Level,
}

impl Figure {
    pub(crate) const EMPTY: Self = Self { root: Node::EMPTY, level: Level::BASE };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SetOperation {
    Union,
    Intersection,
    SymmetricDifference,
    Difference,
}

/// Patterns in one store, where equal parts are the same node.
pub(crate) struct Workbench<'a> {
    /// Its root is whichever figure was last looked at.
    pub(super) tree: Tree,
    pub(super) brake: Brake<'a>,
}

impl<'a> Workbench<'a> {
    /// A bench that starts with the tree's store, and the tree as a figure on it.
    pub(crate) fn new(mut tree: Tree, budget: Budget, brake: Brake<'a>) -> (Self, Figure) {
        tree.store.budget = budget;
        let figure = Figure { root: tree.root, level: tree.level };
        (Self { tree, brake }, figure)
    }

    pub(crate) fn import(&mut self, tree: &Tree) -> Result<Figure> {
        self.build(&Copying(&tree.store), tree.root, tree.level)
    }

    /// A figure as a tree, until the bench is next used.
    pub(crate) fn view(&mut self, Figure { root, level }: Figure) -> &Tree {
        (self.tree.root, self.tree.level) = (root, level);
        &self.tree
    }

    /// A figure as a tree of its own, with nothing else in its store.
    pub(crate) fn export(&mut self, figure: Figure) -> Result<Tree> {
        self.trim_to(figure).map(|()| self.tree.clone())
    }

    /// A figure as a tree, with all that was made on the way to it.
    pub(crate) fn into_tree(mut self, figure: Figure) -> Result<Tree> {
        self.trim_to(figure).map(|()| self.tree)
    }

    fn trim_to(&mut self, figure: Figure) -> Result<()> {
        let level = self.view(figure).occupied_level();
        if level > Level::MAX {
            return Err(Limit::Depth.into());
        }
        self.tree.set_level(level)
    }

    pub(super) fn build<R: Recipe>(
        &mut self,
        recipe: &R,
        key: R::Key,
        level: Level,
    ) -> Result<Figure> {
        Ok(Figure { root: recipe.build(&mut self.tree.store, key, level, self.brake)?, level })
    }

    /// The root of a figure that is padded or trimmed to a level, which must hold all its cells.
    pub(super) fn root_at(&mut self, figure: Figure, level: Level) -> Result<Node> {
        self.view(figure);
        self.tree.set_level(level).map(|()| self.tree.root)
    }

    pub(crate) fn translated(
        &mut self,
        figure: Figure,
        dx: &BigInt,
        dy: &BigInt,
    ) -> Result<Figure> {
        if figure.root.is_empty() || (dx.is_zero() && dy.is_zero()) {
            return Ok(figure);
        }
        let own = self.view(figure).occupied_level();
        let figure = Figure { root: self.root_at(figure, own)?, level: own };
        let level = u64::from(own.0).max(dx.bits().max(dy.bits()) + 1) + 1;
        if level > u64::from(Level::MAX.0) + 4 {
            return Err(Limit::Depth.into());
        }
        // The result is a window of the figure with twice its side, so far from that one's corner.
        let level = Level(level as u32);
        let corner = [dx, dy].map(|by| (BigInt::from(1) << level.down().0) - by);
        let [x, y] = corner.each_ref().map(|at| usize::from(Leaf::place_of(at)));
        let recipe = Sliding {
            offset: |level: Level| {
                [0, 1].map(|axis| corner[axis].bit(level.down().0.into()).into())
            },
            cells: |rows: &[u32; 32]| Leaf(std::array::from_fn(|row| (rows[y + row] >> x) as u16)),
        };
        let wide = self.root_at(figure, level.up())?;
        self.build(&recipe, self.tree.store.children(wide), level)
    }

    pub(crate) fn transformed(&mut self, figure: Figure, symmetry: Symmetry) -> Result<Figure> {
        let turned = self.build(&symmetry, figure.root, figure.level)?;
        // That was about the tree's centre, which is the corner of the cell (0, 0) towards (-1, 1).
        let (x, y) = symmetry.map(-1, 1);
        self.translated(turned, &((x + 1) / 2).into(), &((y - 1) / 2).into())
    }

    pub(crate) fn combined(
        &mut self,
        a: Figure,
        operation: SetOperation,
        b: Figure,
    ) -> Result<Figure> {
        let level = a.level.max(b.level);
        let key = (self.root_at(a, level)?, self.root_at(b, level)?);
        self.build(&operation, key, level)
    }

    pub(crate) fn cropped(&mut self, figure: Figure, window: &BigRect) -> Result<Figure> {
        let half = BigInt::from(1) << figure.level.down().0;
        let within_tree = |start: BigInt, length: &BigUint| {
            let (first, end) = (start + &half, &half << 1u8);
            let last = (&first + BigInt::from(length.clone())).min(end) - 1u8;
            let first = first.max(BigInt::ZERO);
            (first <= last).then_some([first, last])
        };
        let columns = within_tree(window.x.clone(), &window.width);
        match columns.zip(within_tree(&window.y - FIRST_ROW, &window.height)) {
            Some(edges) => {
                self.build(&Cropping(edges.into()), (figure.root, [[true; 2]; 2]), figure.level)
            }
            None => Ok(Figure::EMPTY),
        }
    }
}

/// Copies from another store.
struct Copying<'a>(&'a Store);

impl Recipe for Copying<'_> {
    type Key = Node;

    fn shortcut(&self, node: Node) -> Option<Node> {
        node.is_empty().then_some(node)
    }

    fn quadrants(&self, _: &Store, node: Node, _: Level) -> [Node; 4] {
        self.0.children(node)
    }

    fn cells(&self, _: &Store, node: Node) -> Leaf {
        *self.0.cells(node)
    }
}

/// Turns each node about its own centre.
impl Recipe for Symmetry {
    type Key = Node;

    fn shortcut(&self, node: Node) -> Option<Node> {
        (node.is_empty() || *self == Self::Identity).then_some(node)
    }

    fn quadrants(&self, store: &Store, node: Node, _: Level) -> [Node; 4] {
        let mut turned = [Node::EMPTY; 4];
        for (child, (x, y)) in
            store.children(node).into_iter().zip([(-1, -1), (1, -1), (-1, 1), (1, 1)])
        {
            let (x, y) = self.map(x, y);
            turned[usize::from(y > 0) * 2 + usize::from(x > 0)] = child;
        }
        turned
    }

    fn cells(&self, store: &Store, node: Node) -> Leaf {
        let (Leaf(mut rows), (x, y)) = (*store.cells(node), self.map(1, 1));
        if self.swaps_axes() {
            // Swaps the corners off the diagonal of ever smaller squares.
            for (side, mask) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
                for top in (0..Leaf::SIDE).filter(|top| top & side == 0) {
                    let swapped = (rows[top] >> side ^ rows[top + side]) & mask;
                    rows[top] ^= swapped << side;
                    rows[top + side] ^= swapped;
                }
            }
        }
        if x < 0 {
            rows = rows.map(u16::reverse_bits);
        }
        if y < 0 {
            rows.reverse();
        }
        Leaf(rows)
    }
}

impl Recipe for SetOperation {
    type Key = (Node, Node);

    fn shortcut(&self, (a, b): (Node, Node)) -> Option<Node> {
        let kept = |is_kept: bool, node| if is_kept { node } else { Node::EMPTY };
        match (a, b) {
            (_, Node::EMPTY) => Some(kept(*self != Self::Intersection, a)),
            (Node::EMPTY, _) => {
                Some(kept(matches!(self, Self::Union | Self::SymmetricDifference), b))
            }
            _ => (a == b).then(|| kept(matches!(self, Self::Union | Self::Intersection), a)),
        }
    }

    fn quadrants(&self, store: &Store, (a, b): (Node, Node), _: Level) -> [(Node, Node); 4] {
        let (a, b) = (store.children(a), store.children(b));
        [(a[0], b[0]), (a[1], b[1]), (a[2], b[2]), (a[3], b[3])]
    }

    fn cells(&self, store: &Store, (a, b): (Node, Node)) -> Leaf {
        let (a, b) = (store.cells(a).0, store.cells(b).0);
        Leaf(std::array::from_fn(|y| match self {
            Self::Union => a[y] | b[y],
            Self::Intersection => a[y] & b[y],
            Self::SymmetricDifference => a[y] ^ b[y],
            Self::Difference => a[y] & !b[y],
        }))
    }
}

/// The first and last columns, and then rows, that are kept, from the corner of the tree.
struct Cropping([[BigInt; 2]; 2]);

impl Recipe for Cropping {
    /// A node, and which of those four pass through it.
    type Key = (Node, [[bool; 2]; 2]);

    fn shortcut(&self, (node, edges): Self::Key) -> Option<Node> {
        (node.is_empty() || edges == [[false; 2]; 2]).then_some(node)
    }

    fn quadrants(&self, store: &Store, (node, edges): Self::Key, level: Level) -> [Self::Key; 4] {
        let of_half = |axis: usize, half: bool| {
            let edge =
                |end: usize| edges[axis][end].then(|| self.0[axis][end].bit(level.down().0.into()));
            let is_outside = edge(0).is_some_and(|first| first & !half)
                || edge(1).is_some_and(|last| !last & half);
            (!is_outside).then(|| [edge(0) == Some(half), edge(1) == Some(half)])
        };
        std::array::from_fn(|quadrant| {
            match of_half(0, quadrant % 2 == 1).zip(of_half(1, quadrant >= 2)) {
                Some(edges) => (store.children(node)[quadrant], edges.into()),
                None => (Node::EMPTY, edges),
            }
        })
    }

    fn cells(&self, store: &Store, (node, edges): Self::Key) -> Leaf {
        let [columns, rows] = [0, 1].map(|axis| {
            let place = |end: usize| Leaf::place_of(&self.0[axis][end]);
            let first = if edges[axis][0] { u16::MAX << place(0) } else { u16::MAX };
            first & if edges[axis][1] { u16::MAX >> (15 - place(1)) } else { u16::MAX }
        });
        Leaf(std::array::from_fn(|y| store.cells(node).0[y] & (columns * (rows >> y & 1))))
    }
}
