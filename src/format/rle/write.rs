//! Writing RLE.

use std::io::Write;

use crate::error::Result;
use crate::format::document::Header;
use crate::format::listing::{Listing, LiveRun, bounds_of, rough_population};
use crate::format::metadata::HASH_MARKERS;
use crate::format::warning::Warning;
use crate::geometry::BigRect;
use crate::layers::States;
use crate::quadtree::Tree;
use crate::rule::Extent;

const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(
    out: &mut dyn Write,
    tree: &Tree,
    header: &Header,
    states: Option<&States>,
) -> Result<Vec<Warning>> {
    let tree = states.map_or(tree, |states| &states.all);
    let (bounds, population) = (bounds_of(tree)?, rough_population(tree));
    // At worst each cell is a run of its own, after a gap with a count.
    let (width, height) = (bounds.columns() as f64, bounds.rows() as f64);
    let count_length = |cells: f64, gaps: f64| (cells / gaps.max(1.0)).max(1.0).log10() + 2.1;
    let rows = height.min(population);
    let runs_size = population * (1.0 + count_length(width * rows, population));
    let listing = Listing::new(tree, bounds, runs_size + rows * count_length(height, rows))?;
    let BigRect { x, y, width, height } = &listing.window;
    writeln!(out, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
    header.metadata.write(out, HASH_MARKERS)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", header.rule_name(states))?;

    let mut line = Vec::with_capacity(2 * LINE_LENGTH);
    let mut item = |count: u64, tag: u8| -> Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.push(tag);
        if line.len() > LINE_LENGTH {
            line.insert(start, b'\n');
            out.write_all(line.drain(..=start).as_slice())?;
        }
        if tag == b'!' {
            line.push(b'\n');
            out.write_all(&line)?;
        }
        Ok(())
    };
    let (mut column, mut row) = (0, 0);
    let mut put = |run: LiveRun, [dead, own]: [u8; 2]| {
        item(run.y - row, b'$')?;
        item(if run.y == row { run.x - column } else { run.x }, dead)?;
        // No run follows one that ends the longest row.
        (column, row) = (run.x.saturating_add(run.length), run.y);
        item(run.length, own)
    };
    match states {
        Some(states) => {
            listing.for_each_run_of(&states.each, |at, run| put(run, [b'.', b'A' + at]))
        }
        None => listing.for_each_run(|run| put(run, *b"bo")),
    }?;
    item(1, b'!')?;

    // Readers keep only as many columns and rows as a bounded grid has.
    let grid = header.rule.topology();
    let exceeds =
        |extent: Extent, cells: i128| extent.size().is_some_and(|size| cells > size.into());
    let is_cropped =
        exceeds(grid.x, listing.window.columns()) || exceeds(grid.y, listing.window.rows());
    let cropping = is_cropped.then_some(Warning::CellsOutsideGrid);
    Ok(cropping.into_iter().chain(listing.beyond_golly()).collect())
}
