//! Writing the nodes of a History rule, which go all the way down to squares of four states.

use std::io::Write;

use super::write::Number;
use crate::error::Result;
use crate::hash::HashMap;
use crate::layers::States;
use crate::quadtree::{Leaf, Level, Node};

/// A square, as its node in the tree of each state.
type Square = [Node; 6];

/// The state of each cell of a leaf, row by row.
type Cells = [[u8; Leaf::SIDE]; Leaf::SIDE];

/// Beyond this many, squares within leaves are written again rather than remembered.
const MOST_REMEMBERED: usize = 50_000;

struct Writer<'a> {
    out: &'a mut dyn Write,
    written: Number,
    /// The lines below the level of a leaf, by their levels and children.
    small_numbers: HashMap<(u32, [Number; 4]), Number>,
}

pub(super) fn write(out: &mut dyn Write, states: &States) -> Result<()> {
    let (trees, top) = (&states.each, states.all.level);
    let mut writer = Writer { out, written: 0, small_numbers: HashMap::default() };
    let mut numbers = HashMap::<Square, Number>::from_iter([([Node::EMPTY; 6], 0)]);

    let mut path = vec![trees.each_ref().map(|tree| tree.root)];
    while let Some(&square) = path.last() {
        let level = Level(top.0 + 1 - path.len() as u32);
        let number = if level == Level::LEAF {
            let leaves: [_; 6] = std::array::from_fn(|at| trees[at].store.cells(square[at]));
            let state = |x: usize, y: usize| {
                (1..).zip(leaves).find(|(_, leaf)| leaf.0[y] >> x & 1 == 1).map_or(0, |it| it.0)
            };
            let cells = std::array::from_fn(|y| std::array::from_fn(|x| state(x, y)));
            writer.part(&cells, level.0, (0, 0))?
        } else {
            let child = |quadrant: usize| -> Square {
                std::array::from_fn(|at| trees[at].store.children(square[at])[quadrant])
            };
            let children = [0, 1, 2, 3].map(child);
            if let Some(&unwritten) = children.iter().find(|it| !numbers.contains_key(*it)) {
                path.push(unwritten);
                continue;
            }
            writer.node(level.0, children.map(|child| numbers[&child]))?
        };
        numbers.insert(square, number);
        path.pop();
    }
    Ok(())
}

impl Writer<'_> {
    /// The number of a square within a leaf. That of a single cell is its state.
    fn part(&mut self, cells: &Cells, level: u32, (x, y): (usize, usize)) -> Result<Number> {
        let Some(below) = level.checked_sub(1) else { return Ok(cells[y][x].into()) };
        let mut children = [0; 4];
        for (at, child) in children.iter_mut().enumerate() {
            *child = self.part(cells, below, (x + ((at % 2) << below), y + ((at / 2) << below)))?;
        }
        self.node(level, children)
    }

    fn node(&mut self, level: u32, children @ [nw, ne, sw, se]: [Number; 4]) -> Result<Number> {
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.small_numbers.get(&(level, children)) {
            return Ok(number);
        }
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written += 1;
        if level < Level::LEAF.0 && self.small_numbers.len() < MOST_REMEMBERED {
            self.small_numbers.insert((level, children), self.written);
        }
        Ok(self.written)
    }
}
