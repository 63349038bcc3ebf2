//! A JSON matrix of 0 and 1, read as a stream so that its size does not matter.

use std::io::Write;

use super::listing::{Listing, picture_size};
use super::metadata::HASH_MARKERS;
use super::reader::{Preamble, Reader};
use super::source::Source;
use crate::error::Result;
use crate::quadtree::{Canvas, Tree};

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    preamble.lines.iter().for_each(|line| reader.header.metadata.read(&line.text, HASH_MARKERS));
    let mut canvas = Canvas::new(reader.budget);
    let mut width = None;
    list(&mut reader.source, |source, y| {
        let found = list(source, |source, x| {
            let Some((alive, length)) = cell(source.peek(4)?) else {
                return Err(source.error(format!("expected 0 or 1 in row {y}, column {x}")));
            };
            source.consume(length);
            canvas.draw_bits(x.into(), y.into(), alive.into())
        })?;
        match *width.get_or_insert(found) {
            expected if expected == found => Ok(()),
            expected => {
                Err(source.error(format!("row {y} has {found} columns, but row 0 has {expected}")))
            }
        }
    })?;
    if reader.source.skip_space()?.is_some() {
        return Err(reader.source.error("expected nothing after the matrix"));
    }
    reader.place_unpositioned(canvas)
}

/// The cell that `text` starts with, and its length. Numeric libraries write `0.0` and `1.0`.
fn cell(text: &[u8]) -> Option<(bool, usize)> {
    let length = match text {
        [b'0' | b'1', b'.', b'0', ..] => 3,
        [b'0' | b'1', ..] => 1,
        _ => return None,
    };
    let goes_on = matches!(text.get(length), Some(b'0'..=b'9' | b'.' | b'e' | b'E'));
    (!goes_on).then_some((text[0] == b'1', length))
}

/// Reads `[item, item, …]`, and returns its length.
fn list(
    source: &mut Source<'_>,
    mut item: impl FnMut(&mut Source<'_>, u64) -> Result<()>,
) -> Result<u64> {
    if source.skip_space()? != Some(b'[') {
        return Err(source.error("expected [ to open a row"));
    }
    source.consume(1);
    let mut length = 0;
    while source.skip_space()? != Some(b']') {
        item(source, length)?;
        length += 1;
        match source.skip_space()? {
            Some(b',') => source.consume(1),
            Some(b']') => {}
            Some(_) => return Err(source.error("expected , or ]")),
            None => return Err(source.error("the matrix is cut short: expected ]")),
        }
    }
    source.consume(1);
    Ok(length)
}

pub(super) fn write(out: &mut dyn Write, tree: &Tree) -> Result<()> {
    let listing = Listing::new(tree, |bounds, _| picture_size(bounds, 2.0))?;
    let mut separator = "";
    write!(out, "[")?;
    listing.for_each_row(*b"01", |row| {
        let cells: Vec<u8> = row.iter().flat_map(|&cell| [b',', cell]).collect();
        write!(out, "{}[", std::mem::replace(&mut separator, ",\n "))?;
        out.write_all(&cells[1..])?;
        Ok(write!(out, "]")?)
    })?;
    Ok(writeln!(out, "]")?)
}
