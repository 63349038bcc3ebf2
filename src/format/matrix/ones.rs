//! Rows of `1` and blanks, in which the blanks are dead cells.

use super::words::words;
use crate::error::Result;
use crate::format::array::Array;
use crate::format::dialect::Dialect;
use crate::format::reader::{Preamble, Reader};
use crate::format::source::first_line;
use crate::quadtree::Canvas;

/// Whether the text below the preamble is such a picture. If its rows are all alike, and spaced and
/// padded as numbers would be, it is a matrix with no dead cell, such as `1 1`.
pub(super) fn is_picture(text: &[u8], preamble: &Preamble) -> bool {
    if !text.iter().all(|byte| b"1 \n".contains(byte)) {
        return false;
    }
    let indent = preamble.indent.min(text.len() as u64) as usize;
    let (first, ones) = (first_line(text), Vec::from_iter(words(first_line(text))));
    let is_spaced_by = |gap| {
        ones.iter().all(|word| word.len() == 1)
            && ones.join(&*vec![b' '; gap]) == first.trim_ascii_end()
    };
    let is_numbers = ones.len() == 1 || [1, indent, indent + 1].into_iter().any(is_spaced_by);
    let text = [&vec![b' '; indent], text].concat();
    let is_dead_row = |line: &[u8]| line.len() == indent + first.len() && !line.contains(&b'1');
    let is_padded = (1..4).contains(&indent) && first.ends_with(b" ");
    let has_dead_border = (ones.len() == 1 && (is_padded || preamble.rows_of_blanks > 0))
        || text.split(|&byte| byte == b'\n').any(is_dead_row);
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let period = 1 + lines.clone().skip(1).take_while(|line| line.is_empty()).count();
    let varies = lines.clone().zip(lines.skip(period)).any(|(line, later)| line != later);
    varies || has_dead_border || !is_numbers
}

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Array> {
    let mut canvas = Canvas::new(reader.budget);
    let (mut x, mut y) = (preamble.indent, preamble.rows_of_blanks);
    let (mut width, mut height) = (0, 0);
    while let Some(&byte) = reader.source.peek(1)?.first() {
        match byte {
            b'\n' => (x, y) = (0, y + 1),
            b'1' | b' ' => {
                canvas.draw_bits(x.into(), y.into(), (byte == b'1').into())?;
                x += 1;
                (width, height) = (width.max(x), y + 1);
            }
            _ => return Err(reader.source.error("expected 1 for a live cell, or a blank")),
        }
        reader.source.consume(1);
    }
    Ok(Array::new(canvas, width, height, Dialect::lines(*b" 1", "")))
}
