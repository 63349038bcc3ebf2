//! Boards as programmers keep them: matrices of 0 and 1, and lists of coordinates.
//!
//! Both are words, which `words` knows, amid punctuation, which `scanner` steps over. `wrapping`
//! deals with the code round them, such as `board = np.array(…)`.

pub(super) mod list;
mod rows;
mod scanner;
pub(super) mod words;
pub(super) mod wrapping;

use self::rows::RowReader;
use super::array::{Array, RowSink, draw_cells};
use super::metadata::HASH_MARKERS;
use super::reader::{Preamble, Reader};
use crate::error::Result;
use crate::quadtree::Canvas;

pub(super) fn read(
    reader: &mut Reader<'_>,
    preamble: &Preamble,
    sink: &mut dyn RowSink,
) -> Result<Array> {
    preamble.lines.iter().for_each(|line| reader.header.metadata.read(&line.text, HASH_MARKERS));
    let mut rows = RowReader::open(&mut reader.source, preamble.margin, reader.budget)?;
    let (mut canvas, mut width, mut height) = (Canvas::new(reader.budget), 0, 0);
    let (mut is_diverted, mut gave_live_cells) = (false, false);
    while let Some((row, dialect)) = rows.next_row()? {
        if height == 0 {
            width = row.len() as u64;
            canvas = Canvas::new(reader.budget.less(RowReader::BYTES_PER_COLUMN * width));
            is_diverted = sink.accepts(width, &reader.header.rule, reader.budget);
        }
        if is_diverted {
            gave_live_cells = gave_live_cells || row.contains(&1);
            sink.take(row, dialect)?;
        } else {
            draw_cells(&mut canvas, 0, height, row)?;
        }
        height += 1;
    }
    let (dialect, corner) = rows.close()?;
    Ok(Array { canvas, gave_live_cells, width, height, corner, dialect })
}
