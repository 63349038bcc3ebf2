//! Reading macrocell straight into a tree.

use super::small::{Small, join, quarters};
use super::{FIRST_LINE, LAST_LINE, UNSEALED_FIRST_LINE};
use crate::error::{Limit, Result};
use crate::format::metadata::HASH_MARKERS;
use crate::format::reader::{Preamble, Reader};
use crate::format::source::LONGEST_LINE;
use crate::layers::Layer;
use crate::platform::Budget;
use crate::quadtree::{Canvas, FIRST_ROW, Level, Node, Patch, Tree};

/// The level of the file's own leaves.
const SMALL: Level = Level(3);

const NO_NODE: &str = "expected a leaf of ., * and $, or a node's level and four children";

/// A node of the file. Below [`Level::LEAF`] it is just its cells.
#[derive(Clone, Copy)]
enum FileNode {
    Small(u8, Small),
    Large(u16, Node),
}

/// The nodes so far, as they are for the live cells or for one layer.
struct Plane {
    layer: Option<Layer>,
    tree: Tree,
    squares: Vec<FileNode>,
}

impl FileNode {
    /// An empty one of the same level.
    fn blank(self) -> Self {
        match self {
            Self::Small(level, _) => Self::Small(level, Small::default()),
            Self::Large(level, _) => Self::Large(level, Node::EMPTY),
        }
    }

    fn level(self) -> Level {
        Level(match self {
            Self::Small(level, _) => level.into(),
            Self::Large(level, _) => level.into(),
        })
    }
}

/// What is wrong with a line, and how many bytes into it.
type Fault = (usize, String);

/// What the lines that are not nodes say about the file.
#[derive(Default)]
struct Traits {
    /// Its first line promises a last one.
    is_sealed: bool,
    has_ended: bool,
    /// The lowest level that its writer gives a root, if the writer is known.
    lowest_root: Option<Level>,
    /// It is a timeline, with a root for each frame.
    has_frames: bool,
    /// Its states are lifelib's layers of bits, of which the lowest is life.
    has_layers: bool,
}

impl Traits {
    fn from_first_line(reader: &mut Reader<'_>) -> Result<Self> {
        let start = reader.source.peek(FIRST_LINE.len() + 1)?;
        let is_cut = FIRST_LINE.as_bytes().starts_with(start);
        let line = reader.line()?.text;
        Ok(Self {
            is_sealed: is_cut || line == FIRST_LINE,
            lowest_root: (line == UNSEALED_FIRST_LINE).then_some(Level::BASE),
            ..Self::default()
        })
    }

    fn sign_of_a_cut(&self, squares: &[FileNode]) -> Option<String> {
        if self.is_sealed && !self.has_ended {
            return Some(format!("it should end with {LAST_LINE} and a line end"));
        }
        let (last, earlier) = squares.split_last().filter(|_| !self.has_frames)?;
        let is_root = earlier.iter().all(|square| square.level() != last.level())
            && self.lowest_root.is_none_or(|lowest| last.level() >= lowest);
        (!is_root).then(|| "its last node is not the root of the others".into())
    }
}

pub(in crate::format) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    reader.take_comments(preamble, HASH_MARKERS);
    let mut traits = Traits::from_first_line(reader)?;
    let mut live = Plane { layer: None, tree: Tree::new(reader.budget), squares: Vec::new() };
    let mut layers: Vec<Plane> = Vec::new();
    while let Some(first) = reader.source.skip_space()? {
        if first == b'#' {
            directive(reader, &mut traits)?;
            continue;
        }
        if traits.is_sealed && traits.has_ended {
            return Err(reader.source.error(format!("expected nothing after {LAST_LINE}")));
        }
        live.make_room(reader.budget.divided_by(1 + layers.len() as u64))?;
        let line = reader.source.peek_line()?;
        let length = line.len();
        let square = if length == LONGEST_LINE {
            Err((0, "this line is too long to be a node".into()))
        } else if first.is_ascii_digit() {
            match numbers(line) {
                Ok(numbers) => {
                    let square = live.branch(numbers, reader, &traits)?;
                    if square.is_ok() && (reader.last_state > 1 || !layers.is_empty()) {
                        add_to_layers(numbers, &live, &mut layers, reader, &traits)?;
                    }
                    square
                }
                Err(fault) => Err(fault),
            }
        } else {
            leaf(line)
        };
        match square {
            Ok(square) => {
                live.squares.push(square);
                layers
                    .iter_mut()
                    .for_each(|it| it.squares.resize(live.squares.len(), square.blank()));
            }
            // The cut is reported, and not the half line that it left.
            Err(_) if traits.is_sealed && reader.source.peek(length + 1)?.len() == length => {}
            Err((at, fault)) => {
                reader.source.consume(at);
                return Err(reader.source.error(fault));
            }
        }
        reader.source.consume(length);
    }
    if let Some(sign) = traits.sign_of_a_cut(&live.squares) {
        return Err(reader.source.error(format!("the macrocell file is cut short: {sign}")));
    }
    for plane in layers {
        if let (Some(layer), cells) = (plane.layer, plane.into_tree(reader.budget)?) {
            reader.set_layer(layer, cells);
        }
    }
    live.into_tree(reader.budget)
}

/// Adds a sound node to each layer. A layer begins at the first of its cells.
fn add_to_layers(
    numbers @ [(_, level), states @ ..]: [(usize, u64); 5],
    live: &Plane,
    layers: &mut Vec<Plane>,
    reader: &mut Reader<'_>,
    traits: &Traits,
) -> Result<()> {
    let states = states.iter().filter(|_| level == 1 && !traits.has_layers);
    for layer in states.flat_map(|it| reader.layers_of(it.1)).map(Some) {
        if layers.iter().all(|plane| plane.layer != layer) {
            let squares = live.squares.iter().map(|square| square.blank()).collect();
            layers.push(Plane { layer, tree: Tree::new(reader.budget), squares });
        }
    }
    let budget = reader.budget.divided_by(1 + layers.len() as u64);
    for plane in layers {
        plane.make_room(budget)?;
        let square = plane.branch(numbers, reader, traits)?;
        plane.squares.extend(square);
    }
    Ok(())
}

fn directive(reader: &mut Reader<'_>, traits: &mut Traits) -> Result<()> {
    let length = reader.source.peek_line()?.len();
    let is_whole = reader.source.peek(length + 1)?.len() > length;
    let line = reader.line()?;
    if line.text == LAST_LINE {
        traits.has_ended = is_whole;
    } else if traits.is_sealed && !is_whole && !traits.has_ended {
        // Half a line has no fault of its own: the cut is reported instead.
    } else if let Some(rule) = line.text.strip_prefix("#R") {
        reader.set_rule_from(&line, rule.trim())?;
    } else if let Some(generation) = line.after("#G") {
        reader.header.generation = line.generation(generation)?;
    } else if let Some(numbering) = line.after("#CLL state-numbering") {
        traits.has_layers = numbering == "lifelib";
    } else if line.text.starts_with("#FRAME") {
        traits.has_frames |= line.after("#FRAMES").is_some();
    } else {
        reader.header.metadata.read(&line.text, HASH_MARKERS);
    }
    Ok(())
}

fn leaf(line: &[u8]) -> Result<FileNode, Fault> {
    let (mut cells, mut x, mut y) = (Small::default(), 0, 0);
    for (at, &byte) in line.trim_ascii_end().iter().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells[y] |= u8::from(byte == b'*') << x;
                x += 1;
            }
            b'.' | b'*' => return Err((at, "a leaf node has only 8 rows and 8 columns".into())),
            _ => return Err((at, NO_NODE.into())),
        }
    }
    Ok(FileNode::Small(SMALL.0 as u8, cells))
}

/// A level and four children, each with its place in the line.
fn numbers(line: &[u8]) -> Result<[(usize, u64); 5], Fault> {
    let fault = |at| (at, "expected a node: a level and four children, as whole numbers".into());
    let (mut numbers, mut at) = ([(0, 0u64); 5], 0);
    for (start, value) in &mut numbers {
        *start = at;
        while let Some(digit @ b'0'..=b'9') = line.get(at) {
            *value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            at += 1;
        }
        if at == *start {
            return Err(fault(at));
        }
        while line.get(at).is_some_and(u8::is_ascii_whitespace) {
            at += 1;
        }
    }
    if at == line.len() { Ok(numbers) } else { Err(fault(at)) }
}

impl Plane {
    fn make_room(&mut self, budget: Budget) -> Result<()> {
        let Self { tree, squares, .. } = self;
        if squares.len() == squares.capacity() {
            squares.reserve_exact(squares.len() / 2 + 64);
            let bytes = (squares.capacity() * size_of::<FileNode>()) as u64;
            budget.check(bytes + tree.store.memory_used())?;
            tree.store.budget = budget.less(bytes);
        }
        Ok(())
    }

    fn branch(
        &mut self,
        [(_, level), children @ ..]: [(usize, u64); 5],
        reader: &mut Reader<'_>,
        traits: &Traits,
    ) -> Result<Result<FileNode, Fault>> {
        let Self { layer, tree, squares } = self;
        let fault = |at: usize, reason: String| Ok(Err((at, reason)));
        let level = match level {
            0 => return fault(0, "a node's level is at least 1".into()),
            _ if level > Level::MAX.0.into() => return fault(0, Limit::Depth.to_string()),
            _ => Level(level as u32),
        };
        let (mut small, mut large) = ([Small::default(); 4], [Node::EMPTY; 4]);
        for (quadrant, (at, number)) in
            children.into_iter().enumerate().filter(|(_, child)| child.1 != 0)
        {
            if level.0 == 1 {
                reader.header.is_flattened |= traits.has_layers && number > 1;
                match reader.is_alive(if traits.has_layers { number % 2 } else { number }) {
                    Ok(alive) => {
                        small[quadrant][0] = layer.map_or(alive, |it| it.holds(number)).into()
                    }
                    Err(reason) => return fault(at, reason),
                }
                continue;
            }
            match usize::try_from(number - 1).ok().and_then(|index| squares.get(index)) {
                None => {
                    let reason =
                        format!("node {number} is not defined yet: children must come first");
                    return fault(at, reason);
                }
                Some(child) if child.level() != level.down() => {
                    let (found, expected) = (child.level().0, level.down().0);
                    let reason =
                        format!("node {number} has level {found}, but expected level {expected}");
                    return fault(at, reason);
                }
                Some(&FileNode::Small(_, cells)) => small[quadrant] = cells,
                Some(&FileNode::Large(_, node)) => large[quadrant] = node,
            }
        }
        Ok(Ok(if level <= SMALL {
            FileNode::Small(level.0 as u8, quarters(&join(small, 1 << level.down().0))[0])
        } else if level == Level::LEAF {
            FileNode::Large(level.0 as u16, tree.store.leaf(&join(small, 8))?)
        } else {
            FileNode::Large(level.0 as u16, tree.store.branch(large)?)
        }))
    }

    /// The tree whose root is the last node.
    fn into_tree(self, budget: Budget) -> Result<Tree> {
        let Self { mut tree, mut squares, .. } = self;
        tree.store.budget = budget;
        let (level, rows) = match squares.pop() {
            None => return Ok(tree),
            Some(FileNode::Large(level, root)) if Level(level.into()) > Level::LEAF => {
                return Ok(Tree { root, level: Level(level.into()), ..tree });
            }
            Some(FileNode::Large(_, leaf)) => {
                (Level::LEAF.0, tree.store.cells(leaf).0.map(u32::from).to_vec())
            }
            Some(FileNode::Small(level, cells)) => (level.into(), cells.map(u32::from).to_vec()),
        };
        let (mut canvas, half) = (Canvas::new(budget), 1 << (level - 1));
        canvas.draw(Patch { x: -half, y: i128::from(FIRST_ROW) - half, rows: &rows })?;
        canvas.into_tree()
    }
}
