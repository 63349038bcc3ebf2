//! Writing macrocell straight from a tree. The same cells always give the same file.

use std::io::Write;

use num_traits::Zero;

use super::small::{Small, quarters};
use super::{FIRST_LINE, LAST_LINE, states};
use crate::error::Result;
use crate::format::document::Header;
use crate::format::metadata::HASH_MARKERS;
use crate::hash::HashMap;
use crate::layers::States;
use crate::quadtree::{Level, Node, Quad, Reachable, Tree};

/// Beyond this many, 8×8 leaves are written again rather than remembered.
const MOST_REMEMBERED: usize = 400_000;

/// The number of a line among the nodes. The empty node is 0.
pub(super) type Number = u32;

struct Writer<'a> {
    out: &'a mut dyn Write,
    written: Number,
    small_numbers: HashMap<Small, Number>,
    line: Vec<u8>,
}

pub(in crate::format) fn write(
    out: &mut dyn Write,
    tree: &Tree,
    header: &Header,
    states: Option<&States>,
) -> Result<()> {
    writeln!(out, "{FIRST_LINE}\n#R {}", header.rule_name(states))?;
    if !header.generation.is_zero() {
        writeln!(out, "#G {}", header.generation)?;
    }
    header.metadata.write(out, HASH_MARKERS)?;
    match states {
        Some(states) => states::write(out, states),
        None => write_nodes(out, tree),
    }?;
    Ok(writeln!(out, "{LAST_LINE}")?)
}

fn write_nodes(out: &mut dyn Write, tree: &Tree) -> Result<()> {
    if tree.root.is_empty() {
        return Ok(());
    }

    let level = tree.occupied_level();
    let top = tree.quadrants_at(level);
    let nodes = Reachable::from(&tree.store, top);
    let mut numbers: Vec<Number> = vec![0; nodes.len()];
    let mut writer =
        Writer { out, written: 0, small_numbers: HashMap::default(), line: Vec::new() };

    // The branches on the way down from the root, which itself may not be in the store.
    let mut path: Vec<(Node, Quad)> = vec![(Node::EMPTY, top)];
    while let Some(&(branch, children)) = path.last() {
        let unwritten = |child: &Node| !child.is_empty() && numbers[nodes.rank(*child)] == 0;
        match children.into_iter().find(unwritten) {
            Some(leaf) if leaf.is_leaf() => {
                let [nw, ne, sw, se] =
                    quarters(tree.store.cells(leaf)).map(|cells| writer.small(cells));
                numbers[nodes.rank(leaf)] = writer.branch(Level::LEAF, [nw?, ne?, sw?, se?])?;
            }
            Some(child) => path.push((child, tree.store.children(child))),
            None => {
                path.pop();
                let children = children.map(|child| numbers[nodes.rank(child)]);
                numbers[nodes.rank(branch)] =
                    writer.branch(Level(level.0 - path.len() as u32), children)?;
            }
        }
    }
    Ok(())
}

impl Writer<'_> {
    fn small(&mut self, cells: Small) -> Result<Number> {
        let Some(last_row) = cells.iter().rposition(|&row| row != 0) else { return Ok(0) };
        if let Some(&number) = self.small_numbers.get(&cells) {
            return Ok(number);
        }
        for row in &cells[..=last_row] {
            let columns = 0..u8::BITS - row.leading_zeros();
            self.line.extend(columns.map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
            self.line.push(b'$');
        }
        if self.small_numbers.len() < MOST_REMEMBERED {
            self.small_numbers.insert(cells, self.written + 1);
        }
        self.end_line()
    }

    fn branch(&mut self, level: Level, [nw, ne, sw, se]: [Number; 4]) -> Result<Number> {
        write!(self.line, "{} {nw} {ne} {sw} {se}", level.0)?;
        self.end_line()
    }

    fn end_line(&mut self) -> Result<Number> {
        self.line.push(b'\n');
        self.out.write_all(self.line.drain(..).as_slice())?;
        self.written += 1;
        Ok(self.written)
    }
}
