//! Lists of live cells: `(x, y)` pairs, objects with `x` and `y`, or pairs of any kind if a heading
//! or a negative number shows that they are no matrix.

use super::axis::Axis;
use super::heading::Heading;
use super::object::{self, is_object};
use super::pairs::{Pair, for_each_pair, has_negative_pair};
use super::scanner::Scanner;
use super::wrapping;
use crate::error::Result;
use crate::format::source::Source;
use crate::platform::Budget;
use crate::quadtree::Canvas;

/// Whether the text below a heading is a list.
pub(super) fn is_ahead(text: &[u8], heading: &Heading) -> bool {
    heading.first_axis.is_some()
        || heading.pair_count.is_some()
        || starts_with_a_cell(text)
        || wrapping::find_brackets(text).is_some_and(|brackets| brackets.hold_pairs)
        || has_negative_pair(text, heading.index)
}

/// Whether the text starts with an object that is one cell, as in JSON Lines.
pub(super) fn starts_with_a_cell(text: &[u8]) -> bool {
    is_object(text)
        && object::read_cell(&mut Scanner::new(&mut Source::new(Box::new(text)))).is_ok()
}

pub(super) fn read(
    scanner: &mut Scanner<'_, '_>,
    heading: &Heading,
    budget: Budget,
) -> Result<Canvas> {
    let (start, mut canvas) = (scanner.source.place(), Canvas::new(budget));
    // Pairs of 0 and 1 are also the rows of a narrow matrix. One that comes twice suggests that.
    let (mut seen, mut repeats) = ([[false; 2]; 2], false);
    let (mut are_cells, mut count) = (heading.first_axis.is_none(), 0);
    let is_tuple = for_each_pair(scanner, heading.index, |Pair { first, second, has_keys }| {
        match (first, second) {
            (0 | 1, 0 | 1) if !has_keys => {
                repeats |= std::mem::replace(&mut seen[first as usize][second as usize], true)
            }
            _ => are_cells = false,
        }
        count += 1;
        let is_swapped = heading.first_axis == Some(Axis::Y) && !has_keys;
        let (x, y) = if is_swapped { (second, first) } else { (first, second) };
        canvas.draw_bits(x.into(), y.into(), 1)
    })?;
    heading.check_pair_count(count, are_cells && (repeats || count == 2))?;
    if are_cells && (repeats || is_tuple) {
        return Err(start.error(
            b"",
            "these pairs could be coordinates or the rows of a matrix: for coordinates put the line \
             x,y above them, and for a matrix use [ ] in place of ( )",
        ));
    }
    Ok(canvas)
}
