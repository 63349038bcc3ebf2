//! Stepping an array between its reader and its writer, without ever holding it whole.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::error::Result;
use crate::format::{Dialect, RowSink, RowWriter, WIDEST_ROW};
use crate::grid::{Pipeline, unpack};
use crate::platform::{Brake, Budget, Meter};
use crate::rule::{Extent, Rule};

/// So much output waits for the end of the input. Then a small board with a fault writes nothing,
/// and a large one has shown its dialect.
const HELD_BYTES: usize = 4 << 20;

/// Every generation of every row is worked out. Beyond this the engines do better, since they
/// pass over what has settled and skip whole cycles.
const MOST_GENERATIONS: usize = 1024;

/// The brake is looked at once in so many generations of a cell.
const WORK_PER_CHECK: usize = 1 << 24;

/// Takes the rows from a reader if it can, and writes their future.
pub(super) struct Streaming<'a> {
    generations: Option<usize>,
    meter: Meter<'a>,
    /// There is one from when the rows are accepted.
    pipeline: Option<Pipeline>,
    output: Output<'a>,
}

struct Output<'a> {
    out: &'a mut dyn Write,
    width: usize,
    /// The packed rows that have not been written, and how many they are.
    held: Vec<u32>,
    rows_held: usize,
    /// There is one from when rows are no longer held back.
    writer: Option<RowWriter>,
    cells: Vec<u8>,
}

impl<'a> Streaming<'a> {
    pub(super) fn new(out: &'a mut dyn Write, generations: &BigUint, brake: Brake<'a>) -> Self {
        let (held, cells) = (Vec::new(), Vec::new());
        Self {
            generations: generations.to_usize().filter(|&count| count <= MOST_GENERATIONS),
            meter: brake.every(WORK_PER_CHECK),
            pipeline: None,
            output: Output { out, width: 0, held, rows_held: 0, writer: None, cells },
        }
    }

    /// Writes all that is left. Says whether the rows came this way at all.
    pub(super) fn finish(mut self, dialect: &Dialect) -> Result<bool> {
        let work = self.work_per_row();
        let Some(pipeline) = &mut self.pipeline else { return Ok(false) };
        while pipeline.drain() {
            self.meter.spend(work)?;
            self.output.hold(pipeline.row());
            self.output.release(dialect)?;
        }
        self.output.release(dialect)?;
        self.output.out.write_all(&dialect.closing)?;
        self.output.out.flush()?;
        Ok(true)
    }

    fn work_per_row(&self) -> usize {
        self.output.width.saturating_mul(self.generations.unwrap_or(0))
    }
}

impl RowSink for Streaming<'_> {
    fn accepts(&mut self, width: u64, rule: &Rule, budget: Budget) -> bool {
        let grid = rule.topology();
        // The reader checks in the end that the walls are the board's own.
        let is_walled = matches!((grid.x, grid.y), (Extent::Walled(_), Extent::Walled(_)));
        if let Some(generations) = self.generations
            && !rule.has_b0()
            && (is_walled || !rule.is_bounded())
            && (1..=WIDEST_ROW).contains(&width)
            // The row that is being read and the one being written take a byte to a cell.
            && budget.check(Pipeline::bytes(width as usize, generations) + 4 * width).is_ok()
        {
            self.output.width = width as usize;
            self.pipeline = Some(Pipeline::new(rule, width as usize, generations));
        }
        self.pipeline.is_some()
    }

    fn take(&mut self, row: &[u8], dialect: &Dialect) -> Result<()> {
        self.meter.spend(self.work_per_row())?;
        let output = &mut self.output;
        if let Some(pipeline) = &mut self.pipeline
            && pipeline.push(row)
        {
            output.hold(pipeline.row());
            let bytes = output.rows_held.saturating_mul(dialect.row_bytes(row.len()));
            let is_full = bytes.max(size_of_val(&output.held[..])) > HELD_BYTES;
            // It takes two rows to show what lies between rows.
            if output.writer.is_some() || (is_full && output.rows_held > 1) {
                output.release(dialect)?;
            }
        }
        Ok(())
    }
}

impl Output<'_> {
    fn hold(&mut self, row: &[u32]) {
        self.held.extend_from_slice(row);
        self.rows_held += 1;
    }

    fn release(&mut self, dialect: &Dialect) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => self.writer.insert(dialect.open(self.out)?),
        };
        let words = (self.held.len() / self.rows_held.max(1)).max(1);
        for row in self.held.chunks(words) {
            unpack(row, self.width, &mut self.cells);
            writer.write(self.out, dialect, &self.cells)?;
        }
        self.held.clear();
        self.rows_held = 0;
        Ok(())
    }
}
