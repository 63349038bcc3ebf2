//! Rows of `1` and blanks, in which the blanks are dead cells.

use crate::error::Result;
use crate::format::array::Array;
use crate::format::dialect::Dialect;
use crate::format::reader::{Preamble, Reader};
use crate::quadtree::Canvas;

/// Whether the text, whose `indent` has been consumed, is such a picture. With its rows all alike
/// and evenly spaced it is a matrix with no dead cell, such as `1 1`.
pub(super) fn is_picture(text: &[u8], indent: u64) -> bool {
    if !text.iter().all(|byte| b"1 \n".contains(byte)) {
        return false;
    }
    let text =
        [&vec![b' '; indent.min(text.len() as u64) as usize], text.trim_ascii_end()].concat();
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let period = 1 + lines.clone().skip(1).take_while(|line| line.is_empty()).count();
    lines.clone().zip(lines.skip(period)).any(|(line, later)| line != later)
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
