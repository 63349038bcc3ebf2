//! Finding a small pattern in a tree, and stamping one wherever a tree has a cell.
//!
//! The places where something is found are themselves a tree, so that they are counted as cells
//! are. A small pattern is cut into pieces of a leaf's size, each of which takes one pass.

use num_bigint::BigInt;

use super::algebra::{Figure, SetOperation, Workbench};
use super::canvas::{Canvas, NodePlace, Patch};
use super::node::{Leaf, Level, Node};
use super::recipe::Sliding;
use super::{FIRST_ROW, Tree};
use crate::error::Result;
use crate::geometry::Vector;
use crate::platform::Budget;

/// Cells to find or to stamp, as pieces of a leaf's size, in order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Template(Vec<(NodePlace, Leaf)>);

/// The columns and rows of some cells within a piece.
type LeafCells = Vec<(u32, usize)>;

impl Template {
    pub(crate) fn new(cells: impl Iterator<Item = Vector>, budget: Budget) -> Result<Self> {
        let mut canvas = Canvas::new(budget);
        for (x, y) in cells {
            canvas.draw_bits(x, y + i128::from(FIRST_ROW), 1)?;
        }
        Ok(Self::of(canvas))
    }

    fn of(canvas: Canvas) -> Self {
        let mut pieces = Vec::from_iter(canvas.leaves);
        pieces.sort_unstable_by_key(|&(place, _)| place);
        Self(pieces)
    }

    pub(crate) fn memory_used(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&*self.0)) as u64
    }

    /// Its cells, and all that touch them.
    fn with_halo(&self, budget: Budget) -> Result<Self> {
        let mut canvas = Canvas::new(budget);
        for &(place, leaf) in &self.0 {
            let mut rows = [0; Leaf::SIDE + 2];
            for (y, row) in leaf.0.into_iter().map(u32::from).enumerate() {
                rows[y..y + 3].iter_mut().for_each(|near| *near |= row | row << 1 | row << 2);
            }
            let (x, y) = corner(place);
            canvas.draw(Patch { x: x - 1, y: y - 1 + i128::from(FIRST_ROW), rows: &rows })?;
        }
        Ok(Self::of(canvas))
    }

    fn piece(&self, place: NodePlace) -> Option<Leaf> {
        self.0.binary_search_by_key(&place, |&(place, _)| place).ok().map(|at| self.0[at].1)
    }
}

fn corner((column, row): NodePlace) -> Vector {
    (i128::from(column) << 4, i128::from(row) << 4)
}

fn cells_of(leaf: Leaf) -> impl Iterator<Item = (u32, usize)> {
    let all = (0..Leaf::SIDE).flat_map(|y| (0..Leaf::SIDE as u32).map(move |x| (x, y)));
    all.filter(move |&(x, y)| leaf.0[y] >> x & 1 == 1)
}

/// For each cell of the first of four leaves, the one that lies so far from it.
fn beyond(rows: &[u32; 32], (x, y): (u32, usize)) -> impl Iterator<Item = u32> {
    rows[y..y + Leaf::SIDE].iter().map(move |row| row >> x)
}

/// The cells of the first of four leaves from which any of the given ones is alive.
fn any_alive(rows: &[u32; 32], piece: &LeafCells) -> Leaf {
    let mut found = [0; Leaf::SIDE];
    for &cell in piece {
        found.iter_mut().zip(beyond(rows, cell)).for_each(|(found, row)| *found |= row);
    }
    Leaf(found.map(|row| row as u16))
}

/// Those from which all the live ones are alive and all the dead ones dead.
fn all_agree(rows: &[u32; 32], [live, dead]: &[LeafCells; 2]) -> Leaf {
    let mut found = [u32::from(u16::MAX); Leaf::SIDE];
    for (cells, flip) in [(live, 0), (dead, u32::MAX)] {
        for &cell in cells {
            found.iter_mut().zip(beyond(rows, cell)).for_each(|(found, row)| *found &= row ^ flip);
            if found.iter().fold(0, |any, row| any | row) == 0 {
                return Leaf::default();
            }
        }
    }
    Leaf(found.map(|row| row as u16))
}

impl Workbench<'_> {
    /// The places from which a template's cells, of which there must be some, are all alive, and
    /// all others that touch them dead. The budget is for listing those.
    pub(crate) fn matches(
        &mut self,
        figure: Figure,
        template: &Template,
        budget: Budget,
    ) -> Result<Figure> {
        let level = figure.level.up();
        let key = [self.root_at(figure, level)?, Node::EMPTY, Node::EMPTY, Node::EMPTY];
        // A piece with no live cell would agree with all of empty space, so it can only rule out.
        let mut pieces = template.with_halo(budget)?.0;
        pieces.sort_by_key(|&(place, _)| template.piece(place).is_none());
        let mut found: Option<Figure> = None;
        for (place, near) in pieces {
            let ((x, y), live) = (corner(place), template.piece(place).unwrap_or_default());
            let dead = Leaf(std::array::from_fn(|row| near.0[row] & !live.0[row]));
            let piece: [LeafCells; 2] = [live, dead].map(|leaf| cells_of(leaf).collect());
            let is_veto = piece[0].is_empty();
            let cells = |rows: &[u32; 32]| {
                if is_veto { any_alive(rows, &piece[1]) } else { all_agree(rows, &piece) }
            };
            let places = self.build(&Sliding { offset: |_| [0, 0], cells }, key, level)?;
            let places = self.translated(places, &(-x).into(), &(-y).into())?;
            let operation =
                if is_veto { SetOperation::Difference } else { SetOperation::Intersection };
            let so_far =
                found.map_or(Ok(places), |found| self.combined(found, operation, places))?;
            if found.insert(so_far).root.is_empty() {
                break;
            }
        }
        Ok(found.unwrap_or(Figure::EMPTY))
    }

    /// A copy of a template from each of the places.
    pub(crate) fn stamped(&mut self, places: Figure, template: &Template) -> Result<Figure> {
        let level = places.level.up();
        let key = [Node::EMPTY, Node::EMPTY, Node::EMPTY, self.root_at(places, level)?];
        let mut stamps = Figure::EMPTY;
        for &(place, piece) in &template.0 {
            let (x, y) = corner(place);
            // Looking back from the last of four leaves is looking forwards from the first, by one more.
            let back: LeafCells = cells_of(piece).map(|(x, y)| (16 - x, 16 - y)).collect();
            let recipe =
                Sliding { offset: |_| [1, 1], cells: |rows: &[u32; 32]| any_alive(rows, &back) };
            let stamped = self.build(&recipe, key, level)?;
            let stamped = self.translated(stamped, &x.into(), &y.into())?;
            stamps = self.combined(stamps, SetOperation::Union, stamped)?;
        }
        Ok(stamps)
    }
}

impl Tree {
    /// The live cells, one at a time, quadrant by quadrant.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (BigInt, BigInt)> {
        let corner = -(BigInt::from(1) << self.level.down().0);
        let mut unvisited = vec![(self.root, self.level, corner.clone(), corner + FIRST_ROW)];
        let leaves = std::iter::from_fn(move || {
            loop {
                let (node, level, x, y) = unvisited.pop()?;
                if level == Level::LEAF {
                    return Some((self.store.cells(node), x, y));
                }
                let children = (0..4u8).zip(self.store.children(node)).rev();
                let offset = |is_far: bool| BigInt::from(is_far) << level.down().0;
                unvisited.extend(children.filter(|(_, child)| !child.is_empty()).map(
                    |(at, child)| {
                        (child, level.down(), &x + offset(at % 2 == 1), &y + offset(at >= 2))
                    },
                ));
            }
        });
        leaves.flat_map(|(leaf, x, y)| cells_of(*leaf).map(move |(dx, dy)| (&x + dx, &y + dy)))
    }
}
