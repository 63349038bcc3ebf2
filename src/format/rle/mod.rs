//! Run-length encoding, with Golly's `#CXRLE` extension.

mod body;
mod header;
mod write;

use num_bigint::BigInt;
use num_traits::Zero;

use self::body::RunReader;
use self::header::Declared;
pub(super) use self::header::{comments_before_header, is_header};
pub(super) use self::write::write;
use super::array::Contents;
use super::metadata::HASH_MARKERS;
use super::reader::{Corner, Line, Preamble, Reader, in_leaves};
use crate::error::Result;
use crate::rule::{Extent, Rule, Topology};

/// More `=` signs than this on a `#CXRLE` line are not looked at.
const MOST_FIELDS: usize = 1000;

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Contents> {
    let mut corner = None;
    for line in &preamble.lines {
        directive(reader, line, &mut corner, true)?;
    }
    let Declared { size, has_rule } = header::read(reader)?;
    while reader.source.skip_space()? == Some(b'#') {
        let line = reader.line()?;
        directive(reader, &line, &mut corner, !has_rule)?;
    }
    let grid = reader.header.rule.topology();
    let corner = corner.or_else(|| centring_corner(grid, size?));
    let is_centred_later = corner.is_none() && reader.is_inline;
    let corner = corner.unwrap_or_else(|| {
        // Golly puts a file of unknown size in the corner of a bounded grid.
        let start = |extent: Extent| extent.range().map_or(0, |range| range.start).into();
        if is_centred_later { Corner::default() } else { (start(grid.x), start(grid.y)) }
    });

    // The body is drawn near the origin, and then moved by whole leaves.
    let ((leaves_x, leaves_y), within_leaf) = in_leaves(corner);
    let canvas = RunReader::new(reader, within_leaf).read(reader, size.map(|(_, rows)| rows))?;

    while reader.source.skip_while(|byte| byte <= b' ')?.is_some() {
        let line = reader.line()?;
        reader.header.metadata.read(&line.text, HASH_MARKERS);
    }
    if is_centred_later && grid != Topology::INFINITE {
        return reader.place_unpositioned(canvas).map(Contents::Placed);
    }
    reader.place_layers(&(&leaves_x << 4, &leaves_y << 4))?;
    if grid == Topology::INFINITE && leaves_x.is_zero() && leaves_y.is_zero() {
        Ok(Contents::Drawn(canvas))
    } else {
        canvas.into_tree_at(leaves_x, leaves_y).map(Contents::Placed)
    }
}

/// Takes a line above the body. A rule there counts only if `sets_rule`.
fn directive(
    reader: &mut Reader<'_>,
    line: &Line,
    corner: &mut Option<Corner>,
    sets_rule: bool,
) -> Result<()> {
    if let Some(fields) = line.after("#CXRLE") {
        if let Some(pair) = field(line, fields, "Pos")? {
            *corner = Some(line.pair(pair)?);
        }
        if let Some(generation) = field(line, fields, "Gen")? {
            reader.header.generation = line.generation(generation)?;
        }
    } else if let Some(rule) = rule_in(line) {
        if sets_rule {
            reader.set_rule_from(line, rule)?;
        }
    } else if let Some(pair) = line.after("#P").or(line.after("#R")).filter(|text| is_pair(text)) {
        corner.get_or_insert(line.pair(pair)?);
    } else {
        reader.header.metadata.read(&line.text, HASH_MARKERS);
    }
    Ok(())
}

/// The numbers after `key=` among the fields of a `#CXRLE` line, whatever the other fields hold.
fn field<'a>(line: &Line, fields: &'a str, key: &str) -> Result<Option<&'a str>> {
    let has_key = |at: &usize| {
        let name = fields[..*at].trim_end().rsplit([' ', '\t', ',', ';']).next();
        name.is_some_and(|name| name.eq_ignore_ascii_case(key))
    };
    let equals_signs = fields.match_indices('=').map(|(at, _)| at);
    let Some(at) = equals_signs.take(MOST_FIELDS).filter(has_key).last() else { return Ok(None) };
    let rest = &fields[at + 1..];
    let (value, more) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
    if value.ends_with(|c: char| c.is_ascii_digit()) && !more.is_empty() {
        return Err(line.error(more, "expected a whole number"));
    }
    Ok(Some(value.trim()))
}

/// What is meant as a rule on an `#r` or `#R` line, supported or not. Those can hold prose too.
fn rule_in(line: &Line) -> Option<&str> {
    let text = line.text.strip_prefix("#r").or(line.text.strip_prefix("#R"))?.trim();
    let counts = text.trim_start_matches(['B', 'b', 'S', 's']);
    let has_form = text.contains('/')
        && counts.starts_with(|c: char| c.is_ascii_digit() || c == '/')
        && !has_prose(text);
    let is_name = line.after("#r").is_some() && !text.is_empty() && !text.contains(' ');
    (has_form || is_name || text.parse::<Rule>().is_ok()).then_some(text)
}

fn is_pair(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') && !has_prose(text)
}

fn has_prose(text: &str) -> bool {
    let is_word = |word: &str| {
        word.len() > 1 && word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric)
    };
    text.split_whitespace().any(is_word)
}

/// The corner that centres a pattern on a bounded grid, if the size in its header fits there.
fn centring_corner(grid: Topology, (width, height): (u64, u64)) -> Option<Corner> {
    let fits = |extent: Extent, cells: u64| {
        cells > 0 && extent.size().is_none_or(|size| cells <= size.into())
    };
    (grid != Topology::INFINITE && fits(grid.x, width) && fits(grid.y, height))
        .then(|| (-BigInt::from(width / 2), -BigInt::from(height / 2)))
}
