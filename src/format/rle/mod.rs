//! Run-length encoding, with Golly's `#CXRLE` extension.

mod body;
mod header;
mod write;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use self::body::Body;
pub(super) use self::header::{comments_before_header, is_header};
pub(super) use self::write::write;
use super::metadata::HASH_MARKERS;
use super::reader::{Line, Preamble, Reader};
use crate::error::Result;
use crate::quadtree::Tree;
use crate::rule::{Extent, Topology};

type Corner = (BigInt, BigInt);

pub(super) fn read(reader: &mut Reader<'_>, preamble: &Preamble) -> Result<Tree> {
    let mut corner = None;
    for line in &preamble.lines {
        directive(reader, line, &mut corner)?;
    }
    let size = header::read(reader)?;
    while reader.source.skip_space()? == Some(b'#') {
        let line = reader.line()?;
        directive(reader, &line, &mut corner)?;
    }
    let (x, y) = corner.unwrap_or_else(|| default_corner(reader.header.rule.topology(), size));

    // The body is drawn near the origin, and then moved by whole leaves.
    let [(leaves_x, x), (leaves_y, y)] = [x, y].map(|at| at.div_mod_floor(&16.into()));
    let within_leaf = (x.to_i128().unwrap_or(0), y.to_i128().unwrap_or(0));
    let canvas = Body::new(reader, within_leaf).read(reader, size.map(|(_, rows)| rows))?;

    while reader.source.skip_while(|byte| byte <= b' ')?.is_some() {
        let line = reader.line()?;
        reader.header.metadata.read(&line.text, HASH_MARKERS);
    }
    canvas.into_tree_at(leaves_x, leaves_y)
}

/// Takes a line above the body.
fn directive(reader: &mut Reader<'_>, line: &Line, corner: &mut Option<Corner>) -> Result<()> {
    let is_numeric =
        |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    if let Some(mut rest) = line.after("#CXRLE") {
        while let Some((key, more)) = rest.split_once('=') {
            let end = more.find(char::is_alphabetic).unwrap_or(more.len());
            let (value, key) = (more[..end].trim(), key.trim());
            if more[..end].ends_with(|c: char| c.is_ascii_digit()) && end < more.len() {
                return Err(line.error(&more[end..], "expected a whole number"));
            } else if key.eq_ignore_ascii_case("Pos") {
                *corner = Some(line.pair(value)?);
            } else if key.eq_ignore_ascii_case("Gen") {
                reader.header.generation = line.generation(value)?;
            }
            rest = &more[end..];
        }
    } else if let Some(rule) =
        line.after("#r").or(line.after("#R").filter(|text| text.contains('/')))
    {
        reader.set_rule_from(line, rule)?;
    } else if let Some(pair) = line.after("#P").or(line.after("#R")).filter(is_numeric) {
        corner.get_or_insert(line.pair(pair)?);
    } else {
        reader.header.metadata.read(&line.text, HASH_MARKERS);
    }
    Ok(())
}

/// Where Golly puts a pattern with no position: on a bounded grid, centred if the header's size
/// fits, and otherwise in the grid's corner.
fn default_corner(grid: Topology, size: Option<(u64, u64)>) -> Corner {
    let fits = |extent: Extent, cells: u64| {
        cells > 0 && extent.size().is_none_or(|size| cells <= size.into())
    };
    let start = |extent: Extent| extent.range().map_or(0, |range| range.start).into();
    match size {
        Some((width, height))
            if grid != Topology::INFINITE && fits(grid.x, width) && fits(grid.y, height) =>
        {
            (-BigInt::from(width / 2), -BigInt::from(height / 2))
        }
        _ => (start(grid.x), start(grid.y)),
    }
}
