//! What the readers of all formats share: the text, the header so far, and the limits.

use std::io::Read;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::document::{Cells, Document, Header};
use super::metadata::{Markers, is_unruly};
use super::source::{Place, Source, first_line, to_text};
use super::warning::Warning;
use crate::error::{Error, Limit, MOST_DIGITS, Result, check_generation};
use crate::geometry::{Vector, Zone};
use crate::layers::{Layer, Layers};
use crate::platform::Budget;
use crate::quadtree::{Canvas, Tree, widening};
use crate::rule::{Extent, Rule};

/// Where column 0 of row 0 lies.
pub(super) type Corner = (BigInt, BigInt);

/// Splits a corner into whole leaves, by which a tree is moved for nothing, and the cells left over.
pub(super) fn in_leaves((x, y): Corner) -> (Corner, (i128, i128)) {
    let [(leaves_x, x), (leaves_y, y)] = [x, y].map(|at| at.div_mod_floor(&16.into()));
    ((leaves_x, leaves_y), (x.to_i128().unwrap_or(0), y.to_i128().unwrap_or(0)))
}

/// A whole line of a file, without the blanks round it.
pub(super) struct Line {
    pub(super) place: Place,
    pub(super) text: String,
}

impl Line {
    /// What follows a keyword such as `#R`, if the line starts with it.
    pub(super) fn after(&self, keyword: &str) -> Option<&str> {
        let rest = self.text.strip_prefix(keyword)?;
        (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim())
    }

    /// An error about `part`, which is some of this line's text.
    pub(super) fn error(&self, part: &str, message: impl ToString) -> Error {
        let offset = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let before = self.text.as_bytes().get(..offset).unwrap_or_default();
        self.place.after(before).error(part.as_bytes(), message)
    }

    /// An error about all of it.
    pub(super) fn refusal(&self, message: impl ToString) -> Error {
        self.place.error(self.text.as_bytes(), message)
    }

    /// Reads `part` as a generation.
    pub(super) fn generation(&self, part: &str) -> Result<BigUint> {
        let digits = part.replace(',', "");
        if digits.len() > MOST_DIGITS {
            return Err(self.error(part, Limit::Generations));
        }
        let generation = digits
            .parse()
            .map_err(|_| self.error(part, "expected a generation, as a whole number"))?;
        check_generation(&generation).map_err(|limit| self.error(part, limit))?;
        Ok(generation)
    }

    /// Reads `part` as two whole numbers, parted by blanks or a comma.
    pub(super) fn pair(&self, part: &str) -> Result<(BigInt, BigInt)> {
        let words =
            part.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let number = |word: &str| {
            if word.len() > MOST_DIGITS {
                return Err(self.error(word, Limit::Depth));
            }
            word.parse().map_err(|_| self.error(word, "expected a whole number"))
        };
        match words.take(3).collect::<Vec<_>>()[..] {
            [x, y] => Ok((number(x)?, number(y)?)),
            _ => Err(self.error(part, "expected two whole numbers, x and y")),
        }
    }
}

/// All that comes before the first line of cells, or before an RLE header.
#[derive(Default)]
pub(super) struct Preamble {
    /// Comments, directives and titles.
    pub(super) lines: Vec<Line>,
    /// The blank lines and the blanks just before the cells, which matter in a picture.
    pub(super) blank_lines: u64,
    pub(super) indent: u64,
    /// The indent, counting tabs too.
    pub(super) margin: u64,
    /// How many of the blank lines were not empty.
    pub(super) rows_of_blanks: u64,
}

impl Preamble {
    /// Goes to the next line that shows anything, and says whether the input ended instead.
    pub(super) fn skip_blanks(&mut self, source: &mut Source<'_>) -> Result<bool> {
        (self.blank_lines, self.rows_of_blanks, self.indent, self.margin) = (0, 0, 0, 0);
        let next = source.skip_while(|byte| {
            if byte == b'\n' {
                self.blank_lines += 1;
                self.rows_of_blanks += u64::from(self.indent > 0);
                (self.indent, self.margin) = (0, 0);
            } else if byte.is_ascii_whitespace() {
                self.indent += u64::from(byte == b' ');
                self.margin += 1;
            }
            byte.is_ascii_whitespace()
        })?;
        Ok(next.is_none())
    }
}

/// How a pattern is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// It replaces the file's own.
    pub(crate) rule: Option<Rule>,
    pub(crate) budget: Budget,
    /// Whether the text comes from no file, so that its place need not be the one Golly gives it.
    pub(crate) is_inline: bool,
    /// Whether the live and dead colours of an image change places.
    pub(crate) inverts: bool,
    /// Whether all the layers of a History rule are kept, and not only its walls.
    pub(crate) keeps_history: bool,
}

pub(super) struct Reader<'a> {
    pub(super) source: Source<'a>,
    pub(super) header: Header,
    /// What the comments have left of the budget.
    pub(super) budget: Budget,
    pub(super) is_inline: bool,
    rule_is_forced: bool,
    /// The rule that the file gives, if it gives one that can be run.
    own_rule: Option<Rule>,
    /// 1, or more under a History or Super rule.
    pub(super) last_state: u64,
    keeps_history: bool,
    /// The layers that have been drawn beside a canvas of live cells, and those that are in place.
    loose_layers: Vec<(Layer, Canvas)>,
    layers: Option<Box<Layers>>,
    warnings: Vec<Warning>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(input: Box<dyn Read + 'a>, settings: Settings) -> Self {
        let Settings { rule, budget, is_inline, keeps_history, .. } = settings;
        Self {
            source: Source::new(input),
            header: Header { rule: rule.unwrap_or_default(), ..Header::default() },
            budget,
            is_inline,
            rule_is_forced: rule.is_some(),
            own_rule: None,
            last_state: 1,
            keeps_history,
            loose_layers: Vec::new(),
            layers: None,
            warnings: Vec::new(),
        }
    }

    /// Consumes the rest of the line, however long, and charges it to the budget.
    pub(super) fn line(&mut self) -> Result<Line> {
        const OVERHEAD: usize = 160;
        const ESCAPE_COST: u64 = 24;
        let (place, mut bytes) = (self.source.place(), Vec::new());
        loop {
            let text = self.source.peek(1)?;
            let part = first_line(text);
            let (length, ended) = (part.len(), part.len() < text.len());
            bytes.extend_from_slice(part);
            self.source.consume(length + usize::from(ended));
            // Decoded and copied into the header, the line exists several times over.
            let cost = (6 * bytes.len() + OVERHEAD) as u64;
            self.budget.check(cost)?;
            if ended || length == 0 {
                let text = to_text(bytes.trim_ascii_end());
                let cost = cost + ESCAPE_COST * text.matches(is_unruly).count() as u64;
                self.budget.check(cost)?;
                self.budget = self.budget.less(cost / 2);
                return Ok(Line { place, text });
            }
        }
    }

    /// Takes every line of the preamble as a name, an author or a comment.
    pub(super) fn take_comments(&mut self, preamble: &Preamble, markers: Markers) {
        preamble.lines.iter().for_each(|line| self.header.metadata.read(&line.text, markers));
    }

    /// Takes the file's rule, or the one behind a History or Super rule.
    pub(super) fn set_rule(&mut self, text: &str) -> Result<()> {
        match Rule::with_last_state(text) {
            Ok((rule, last_state)) => {
                (self.own_rule, self.last_state) = (Some(rule), last_state);
                if !self.rule_is_forced {
                    self.header.rule = rule;
                }
            }
            Err(_) if self.rule_is_forced => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Takes the rule from `part` of a line.
    pub(super) fn set_rule_from(&mut self, line: &Line, part: &str) -> Result<()> {
        self.set_rule(part).map_err(|error| line.error(part, error))
    }

    /// Whether a cell in this state is alive, or what is wrong with the state.
    pub(super) fn is_alive(&mut self, state: u64) -> Result<bool, String> {
        if state > self.last_state {
            let last = self.last_state;
            return Err(format!("unexpected state {state}: the rule has states 0 to {last}"));
        }
        self.header.is_flattened |= state > 1 && self.layers_of(state).next().is_none();
        if Layer::Walls.holds(state) && !self.keeps_history {
            self.warn(Warning::WallsLost);
        }
        Ok(state % 2 == 1)
    }

    /// The layers that are kept of a cell in this state. Of a Super rule, that is only the walls.
    pub(super) fn layers_of(&self, state: u64) -> impl Iterator<Item = Layer> + use<> {
        let keeps_all = self.keeps_history && self.last_state == Rule::LAST_HISTORY_STATE;
        let is_kept = move |layer: Layer| keeps_all || layer == Layer::Walls;
        Layer::ALL.into_iter().filter(move |&layer| layer.holds(state) && is_kept(layer))
    }

    /// Draws a run of cells in some state on its layers, where the live cells' canvas would have it.
    pub(super) fn draw_on_layers(&mut self, state: u64, (x, y): Vector, length: u64) -> Result<()> {
        for layer in self.layers_of(state) {
            let at = self.loose_layers.iter().position(|it| it.0 == layer).unwrap_or_else(|| {
                self.loose_layers.push((layer, Canvas::new(self.budget.divided_by(4))));
                self.loose_layers.len() - 1
            });
            self.loose_layers[at].1.draw_run(x, y, length)?;
        }
        Ok(())
    }

    /// Puts what has been drawn on the layers in its place, with its origin at `corner`.
    pub(super) fn place_layers(&mut self, corner: &Corner) -> Result<()> {
        for (layer, canvas) in std::mem::take(&mut self.loose_layers) {
            let cells = self.place_at(canvas, corner.clone())?;
            self.set_layer(layer, cells);
        }
        Ok(())
    }

    pub(super) fn set_layer(&mut self, layer: Layer, cells: Tree) {
        self.layers.get_or_insert_with(|| Layers::blank().into()).set(layer, cells);
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The tree for cells that came with no position. On a bounded grid they are centred, and their
    /// layers go with them.
    pub(super) fn place_unpositioned(&mut self, canvas: Canvas) -> Result<Tree> {
        if !self.header.rule.is_bounded() {
            self.place_layers(&Corner::default())?;
            return canvas.into_tree();
        }
        let mut bounds = None;
        canvas.for_each_patch(widening(&mut bounds))?;
        let Zone { min, max } = bounds.unwrap_or(Zone::at((0, 0)));
        // Typed runs keep their dead margin, so that all that fitted the grid still does.
        let min = if self.is_inline { (0, 0) } else { min };
        let corner = self.centring_corner(max.0 - min.0 + 1, max.1 - min.1 + 1);
        self.place_layers(&corner)?;
        self.place_at(canvas, corner)
    }

    /// The tree for an array of this size, which is centred if the grid is bounded.
    pub(super) fn centre(&self, canvas: Canvas, width: i128, height: i128) -> Result<Tree> {
        self.place_at(canvas, self.centring_corner(width, height))
    }

    fn centring_corner(&self, width: i128, height: i128) -> Corner {
        let grid = self.header.rule.topology();
        let start = |extent: Extent, cells: i128| {
            extent.range().map_or(0, |Range { start, end }| {
                i128::from(start) + (i128::from(end - start) + 1 - cells) / 2
            })
        };
        (start(grid.x, width).into(), start(grid.y, height).into())
    }

    /// The tree for cells whose origin is to lie at `corner`.
    pub(super) fn place_at(&self, mut canvas: Canvas, corner: Corner) -> Result<Tree> {
        /// The most that a leaf takes on a canvas that has stopped growing.
        const BYTES_PER_LEAF: u64 = 112;
        let ((leaves_x, leaves_y), (dx, dy)) = in_leaves(corner);
        if (dx, dy) != (0, 0) {
            let mut moved =
                Canvas::new(self.budget.less(BYTES_PER_LEAF * canvas.leaf_count() as u64));
            canvas.for_each_patch(|patch| moved.draw(patch.moved(dx, dy)))?;
            canvas = moved;
        }
        let mut tree = canvas.into_tree_at(leaves_x, leaves_y)?;
        tree.store.budget = self.budget;
        Ok(tree)
    }

    pub(super) fn finish(mut self, cells: Cells) -> Document {
        let grid = self.header.rule.topology();
        let overhangs = |extent: Extent, start: BigInt, length: BigUint| {
            extent.range().is_some_and(|grid| {
                start < grid.start.into() || start + BigInt::from(length) > grid.end.into()
            })
        };
        let is_outside = |tree: &Tree| {
            tree.bounds().is_some_and(|it| {
                overhangs(grid.x, it.x, it.width) || overhangs(grid.y, it.y, it.height)
            })
        };
        if self.header.rule.is_bounded()
            && let Cells::Tree(tree) = &cells
            && (is_outside(tree)
                || self.layers.iter().any(|all| Layer::ALL.iter().any(|&it| is_outside(&all[it]))))
        {
            self.warn(Warning::CellsOutsideGrid);
        }
        // The formats that lose the rule lose the generation too, but keep the comments.
        if self.own_rule != Some(self.header.rule) {
            self.header.metadata.forget_origin();
        }
        Document { cells, layers: self.layers, header: self.header, warnings: self.warnings }
    }
}
