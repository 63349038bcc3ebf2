//! Plaintext (`.cells`): a picture of `.` and `O`, with comments after `!`.

use std::io::Write;

use super::document::Header;
use super::listing::{Listing, picture_size};
use super::metadata::Markers;
use super::reader::{Preamble, Reader};
use super::source::LONGEST_LINE;
use crate::error::Result;
use crate::quadtree::{Canvas, Tree};

const MARKERS: Markers = ["!Name: ", "!Author: ", "! "];

pub(super) fn is_cell(byte: u8) -> bool {
    b".Oo*X".contains(&byte)
}

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    let is_comment = |row: &[u8]| matches!(row.trim_ascii_start().first(), Some(b'!' | b'#'));
    for line in &preamble.lines {
        reader.header.metadata.read(&line.text, MARKERS);
    }
    // In a picture with no dots, blanks must stand for the dead cells.
    let ahead = reader.source.peek(LONGEST_LINE)?;
    let mut rows = ahead.split(|&byte| byte == b'\n').filter(|row| !is_comment(row));
    let blanks_are_dead = !rows.any(|row| row.contains(&b'.'));

    let after_comment = preamble.lines.last().is_some_and(|line| line.text.starts_with('!'));
    let mut y = if after_comment { preamble.blank_lines.into() } else { 0 };
    let mut x = if blanks_are_dead { preamble.indent.into() } else { 0 };
    let mut canvas = Canvas::new(reader.budget);
    loop {
        reader.source.skip_while(|byte| {
            y += i128::from(byte == b'\n');
            byte == b'\n'
        })?;
        match reader.source.peek_line()? {
            [] => return reader.place_unpositioned(canvas),
            row if is_comment(row) => {
                let line = reader.line()?;
                reader.header.metadata.read(line.text.trim_start(), MARKERS);
            }
            _ => read_row(reader, &mut canvas, (std::mem::take(&mut x), y), blanks_are_dead)?,
        }
    }
}

/// Draws a row of a picture, up to its line end.
pub(super) fn read_row(
    reader: &mut Reader<'_>,
    canvas: &mut Canvas,
    (mut x, y): (i128, i128),
    blanks_are_dead: bool,
) -> Result<()> {
    loop {
        let (mut bits, mut used) = (0u64, 0);
        let next = reader.source.skip_while(|byte| {
            let is_blank = byte == b' ' || byte == b'\t';
            let taken = used < 64 && (is_cell(byte) || is_blank);
            if taken && (!is_blank || (blanks_are_dead && byte == b' ')) {
                bits |= u64::from(byte != b'.' && !is_blank) << used;
                used += 1;
            }
            taken
        })?;
        canvas.draw_bits(x, y, bits)?;
        x += used;
        match next {
            None | Some(b'\n') => return Ok(()),
            Some(_) if used == 64 => {}
            Some(_) => {
                return Err(reader.source.error(
                    "unexpected character: expected . for a dead cell, or O or * for a live one",
                ));
            }
        }
    }
}

pub(super) fn write(out: &mut dyn Write, tree: &Tree, header: &Header) -> Result<()> {
    let listing = Listing::new(tree, |bounds, _| picture_size(bounds, 1.0))?;
    header.metadata.write(out, MARKERS)?;
    if listing.window.width == 0 {
        writeln!(out, ".")?;
    }
    listing.for_each_row(*b".O", |row| {
        out.write_all(row)?;
        Ok(writeln!(out)?)
    })
}
