//! Life 1.05, with blocks of pictures, and Life 1.06, with a pair of coordinates for each cell.

use std::io::Write;

use num_traits::ToPrimitive;

use super::document::Header;
use super::listing::{Listing, bounds_of, rough_population};
use super::matrix::words;
use super::metadata::Markers;
use super::picture::{self, Pen};
use super::reader::{Line, Preamble, Reader};
use super::warning::Warning;
use crate::error::{Limit, Result};
use crate::quadtree::{Canvas, Tree};

pub(super) const MARKERS: Markers = ["#D Name: ", "#D Author: ", "#D "];
const OUT_OF_RANGE: &str = "expected a whole number within the range of 64 bits";

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    let mut next_row = (0, 0);
    for line in &preamble.lines {
        directive(reader, line, &mut next_row)?;
    }
    let mut canvas = Canvas::new(reader.budget);
    let mut in_block = preamble.lines.last().is_some_and(|line| line.after("#P").is_some());
    while let Some(first) = reader.source.skip_space()? {
        if first == b'#' {
            let line = reader.line()?;
            if in_block && line.text != "#" && picture::resembles_row(line.text.as_bytes()) {
                return Err(line.refusal(
                    "this line could be a comment or a row of cells: start comments with #D, and \
                     draw live cells as *",
                ));
            }
            in_block = line.after("#P").is_some();
            directive(reader, &line, &mut next_row)?;
        } else if picture::is_symbol(first) && first != b'-' {
            Pen::default().draw_row(&mut reader.source, &mut canvas, next_row)?;
            (next_row.1, in_block) = (next_row.1 + 1, true);
        } else {
            let (x, y) = (coordinate(reader)?, coordinate(reader)?);
            if !matches!(reader.source.peek(1)?.first(), None | Some(b'\n')) {
                return Err(reader.source.error("expected the end of the line after x and y"));
            }
            canvas.draw_bits(x.into(), y.into(), 1)?;
        }
    }
    canvas.into_tree()
}

fn directive(reader: &mut Reader<'_>, line: &Line, next_row: &mut (i128, i128)) -> Result<()> {
    if let Some(corner) = line.after("#P") {
        let (x, y) = if corner.is_empty() { Default::default() } else { line.pair(corner)? };
        let (x, y) = x.to_i64().zip(y.to_i64()).ok_or_else(|| line.error(corner, OUT_OF_RANGE))?;
        *next_row = (x.into(), y.into());
    } else if let Some(rule) = line
        .after("#R")
        .or(line.text.strip_prefix("#R").filter(|text| text.contains('/') && !text.contains(' ')))
    {
        reader.set_rule_from(line, rule)?;
    } else if line.text == "#N" {
        reader.set_rule("B3/S23")?;
    } else if !line.text.to_ascii_lowercase().starts_with("#life 1.0") {
        reader.header.metadata.read(&line.text, MARKERS);
    }
    Ok(())
}

/// Reads a number and the blanks after it.
fn coordinate(reader: &mut Reader<'_>) -> Result<i64> {
    const LONGEST: usize = 32;
    let ahead = reader.source.peek(LONGEST)?;
    let is_in_word = |&&byte: &&u8| !byte.is_ascii_whitespace() && byte != b',';
    let length = ahead.iter().take(LONGEST).take_while(is_in_word).count();
    let number =
        str::from_utf8(&ahead[..length]).ok().filter(|_| length < LONGEST).and_then(words::integer);
    let fault = if length == 0 { "expected two whole numbers, x and y" } else { OUT_OF_RANGE };
    let number = number.ok_or_else(|| reader.source.error(fault))?;
    reader.source.consume(length);
    reader.source.skip_while(|byte| b" \t,".contains(&byte))?;
    Ok(number)
}

pub(super) fn write(out: &mut dyn Write, tree: &Tree, header: &Header) -> Result<Option<Warning>> {
    let bounds = bounds_of(tree)?;
    let corner = bounds.to_rect().ok_or(Limit::OutputSize)?.corner;
    let length =
        |start: i64, cells: i128| ((start as f64).abs() + cells as f64 + 1.0).log10() + 3.0;
    let line_length = length(corner.x, bounds.columns()) + length(corner.y, bounds.rows());
    let listing = Listing::new(tree, bounds, rough_population(tree) * line_length)?;
    writeln!(out, "#Life 1.06")?;
    header.metadata.write(out, MARKERS)?;
    listing.for_each_run(|run| {
        let (x, y) = (corner.x.wrapping_add_unsigned(run.x), corner.y.wrapping_add_unsigned(run.y));
        (0..run.length as i64).try_for_each(|step| Ok(writeln!(out, "{} {y}", x + step)?))
    })?;
    Ok(listing.beyond_golly())
}
