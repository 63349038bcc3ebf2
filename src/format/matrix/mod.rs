//! Boards as programmers keep them: matrices of 0 and 1, and lists of coordinates.
//!
//! Both are words, which `words` knows, amid punctuation, which `scanner` steps over. Round them
//! there may be a `heading`, an `object`, or a `wrapping` of code such as `board = np.array(…)`.

pub(super) mod axis;
mod heading;
mod list;
pub(super) mod object;
mod ones;
mod pairs;
mod rows;
mod scanner;
pub(super) mod words;
pub(super) mod wrapping;

use self::heading::Heading;
use self::object::Wrapper;
use self::rows::RowReader;
use self::scanner::Scanner;
use super::array::{Array, Contents, NoSink, RowSink, draw_cells};
use super::metadata::HASH_MARKERS;
use super::reader::{Preamble, Reader};
use crate::error::Result;
use crate::platform::Budget;
use crate::quadtree::Canvas;
use crate::rule::Rule;

/// How much text is looked at to tell its structure. What follows is an error if it does not fit.
const LOOKAHEAD: usize = 1 << 20;

pub(super) fn read(
    reader: &mut Reader<'_>,
    preamble: &mut Preamble,
    sink: &mut dyn RowSink,
) -> Result<Contents> {
    let ahead = reader.source.peek(LOOKAHEAD)?;
    let (is_long, is_picture) = (ahead.len() >= LOOKAHEAD, ones::is_picture(ahead, preamble));
    let heading = if is_picture { Heading::default() } else { Heading::read(reader, preamble)? };
    reader.take_comments(preamble, HASH_MARKERS);
    if is_picture {
        return ones::read(reader, preamble).map(Contents::Framed);
    }

    let (budget, rule) = (reader.budget, reader.header.rule);
    let mut scanner = Scanner::new(&mut reader.source);
    let ahead = scanner.source.peek_ahead()?;
    let is_wrapped = object::is_object(ahead) && !list::starts_with_a_cell(ahead);
    let mut wrapper = is_wrapped.then(|| Wrapper::open(&mut scanner)).transpose()?;
    // The sink needs the rule before the rows, but an object may give it after them.
    let may_divert = wrapper.as_ref().is_none_or(|wrapper| is_long && wrapper.rule.is_none());
    let sink = if may_divert { sink } else { &mut NoSink };

    let is_list = list::is_ahead(scanner.source.peek(LOOKAHEAD)?, &heading);
    let mut array = if is_list {
        Array::new(list::read(&mut scanner, &heading, budget)?, 0, 0, Default::default())
    } else {
        let rows = RowReader::open(&mut scanner, heading.index, preamble.margin, budget)?;
        read_rows(rows, &heading, &rule, budget, sink)?
    };
    if let Some(wrapper) = &mut wrapper {
        array.corner = wrapper.close(&mut scanner)?;
    }
    wrapping::pass_ending(&mut scanner)?;
    array.dialect.closing = [scanner.gap.trim_ascii_end(), b"\n"].concat();

    if let Some(line) = wrapper.and_then(|wrapper| wrapper.rule) {
        reader.set_rule_from(&line, &line.text)?;
        if array.is_diverted && reader.header.rule != rule {
            return Err(line.refusal("the rule of so large a board must come before it"));
        }
    }
    if is_list {
        reader.place_at(array.canvas, array.corner.unwrap_or_default()).map(Contents::Placed)
    } else {
        Ok(Contents::Framed(array))
    }
}

fn read_rows(
    mut rows: RowReader<'_, '_, '_>,
    heading: &Heading,
    rule: &Rule,
    budget: Budget,
    sink: &mut dyn RowSink,
) -> Result<Array> {
    rows.dialect.heading = heading.text();
    let mut array = Array::new(Canvas::new(budget), 0, 0, Default::default());
    while let Some((row, dialect)) = rows.next_row()? {
        if array.height == 0 {
            array.width = row.len() as u64;
            array.canvas = Canvas::new(budget.less(RowReader::BYTES_PER_COLUMN * array.width));
            array.is_diverted = sink.accepts(array.width, rule, budget);
        }
        if array.is_diverted {
            array.gave_live_cells = array.gave_live_cells || row.contains(&1);
            sink.take(row, dialect)?;
        } else {
            draw_cells(&mut array.canvas, 0, array.height, row)?;
        }
        array.height += 1;
    }
    array.dialect = rows.close()?;
    heading.check_size(array.width, array.height)?;
    Ok(array)
}
