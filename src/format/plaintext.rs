//! Plaintext (`.cells`) and its kin: `.` and `O`, a puzzle's `#` or `X`, and dblife's counts.

use std::io::Write;

use super::array::Array;
use super::dialect::Dialect;
use super::document::Header;
use super::listing::bounds_of;
use super::metadata::Markers;
use super::picture::{self, Pen};
use super::reader::{Preamble, Reader};
use super::warning::Warning;
use crate::error::{Error, Result};
use crate::quadtree::{Canvas, Tree};

const MARKERS: Markers = ["!Name: ", "!Author: ", "! "];

/// Golly reads a line in pieces of this length, and takes each piece for a row.
const GOLLYS_LONGEST_ROW: i128 = 20_000;

/// The evidence on whether rows that start with `#` are in fact comments.
#[derive(Default)]
struct Hashes {
    /// An error for the first such row.
    first_row: Option<Error>,
    /// Some line is a comment after a `#`, or looks like a row that was made one.
    mark_comments: bool,
    /// A comment came after rows that were all `#`, as under the top of a banner.
    frame_a_comment: bool,
}

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Array> {
    reader.take_comments(preamble, MARKERS);
    let ahead = reader.source.peek_ahead()?;
    let lines = ahead.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let rows = lines.filter(|line| !line.is_empty() && !is_comment(line));
    // In a picture with no symbol for dead cells, blanks must stand for them.
    let blanks_are_dead = !rows.clone().flatten().any(|&byte| picture::is_dead(byte));
    let is_spaced = !blanks_are_dead
        && rows.clone().all(|row| row.iter().skip(1).step_by(2).all(|&byte| byte == b' '));
    let hash_is_alive = rows.flatten().all(|&byte| byte == b'#' || !picture::is_alive(byte));

    let after_comment = preamble.lines.last().is_some_and(|line| line.text.starts_with('!'));
    let mut y = if after_comment { preamble.blank_lines.into() } else { 0 };
    let mut x = if blanks_are_dead { preamble.indent.into() } else { 0 };
    let mut canvas = Canvas::new(reader.budget);
    let mut pen = Pen { blanks_are_dead, ..Pen::default() };
    let mark_comments = preamble.lines.iter().any(|line| line.text.starts_with('#'));
    let mut hashes = Hashes { mark_comments, ..Hashes::default() };
    let (mut narrowest, mut width, mut height) = (i128::MAX, 0, 0);
    let mut only_hashes = true;
    loop {
        reader.source.skip_while(|byte| {
            y += i128::from(byte == b'\n');
            byte == b'\n'
        })?;
        let line = reader.source.peek_line()?;
        let (is_last, line) = (line.is_empty(), line.trim_ascii());
        let starts_with_hash = line.starts_with(b"#");
        let continues_picture = hash_is_alive && height > 0 && line.starts_with(b"##");
        if is_last {
            break;
        } else if (is_comment(line) && !continues_picture) || (line == b"#" && !hash_is_alive) {
            hashes.mark_comments |= starts_with_hash;
            hashes.frame_a_comment |= starts_with_hash && only_hashes && height > 0;
            let line = reader.line()?;
            reader.header.metadata.read(line.text.trim_start(), MARKERS);
            continue;
        }
        let is_blank = line.is_empty();
        only_hashes &= line.iter().all(|&byte| byte == b'#');
        hashes.mark_comments |= line.starts_with(b"# ") && !blanks_are_dead && !is_spaced;
        if starts_with_hash && hashes.first_row.is_none() {
            hashes.first_row = Some(reader.source.error(
                "this line could be a comment or a row of cells: start comments with !, and draw \
                 every live cell with the same symbol",
            ));
        }
        let end = pen.draw_row(&mut reader.source, &mut canvas, (std::mem::take(&mut x), y))?;
        if !is_blank {
            (narrowest, width, height) = (narrowest.min(end), width.max(end), y + 1);
        }
    }

    let is_ragged = narrowest < width;
    let is_doubtful = pen.symbols.has_live_symbol_besides_hash()
        || hashes.frame_a_comment
        || (hashes.mark_comments && is_ragged);
    if let Some(error) = hashes.first_row.filter(|_| is_doubtful) {
        return Err(error);
    }
    if pen.has_counts && canvas.leaf_count() == 0 {
        return Err(reader.source.error(
            "the digits of this picture could be counts or live cells: draw live cells as O",
        ));
    }
    let dialect = Dialect::lines(pen.symbols.dead_and_alive(), if is_spaced { " " } else { "" });
    Ok(Array::new(canvas, width as u64, height as u64, dialect))
}

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"!") || (line.starts_with(b"#") && !picture::resembles_row(line))
}

pub(super) fn write(out: &mut dyn Write, tree: &Tree, header: &Header) -> Result<Option<Warning>> {
    let mut window = bounds_of(tree)?;
    (window.width, window.height) = (window.width.max(1u8.into()), window.height.max(1u8.into()));
    let is_too_wide = window.columns() > GOLLYS_LONGEST_ROW;
    let mut dialect = Dialect::lines(*b".O", "");
    header.metadata.write(&mut dialect.heading, MARKERS)?;
    dialect.write(out, tree, window)?;
    Ok(is_too_wide.then_some(Warning::TooWideForGolly))
}
