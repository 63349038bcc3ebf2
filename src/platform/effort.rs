//! What a piece of work may use: it stops at the brake, and keeps within the memory budget.

use super::budget::Budget;
use super::stop::{Brake, Meter};
use crate::error::{Error, Result};

/// A traced cell has up to nine squares round it, a zone, and a place in a dozen past generations.
const BYTES_PER_TRACED_CELL: u64 = 1024;

/// About a millisecond of tracing.
const CELLS_PER_POLL: usize = 4096;

pub(crate) struct Effort<'a> {
    pub(crate) brake: Brake<'a>,
    meter: Meter<'a>,
    work: u64,
    pub(crate) budget: Budget,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(brake: Brake<'a>, budget: Budget) -> Self {
        Self { brake, meter: brake.every(CELLS_PER_POLL), work: 0, budget }
    }

    /// Whether one more generation of so many cells may be traced.
    pub(crate) fn trace(&mut self, cells: usize) -> Option<()> {
        self.budget.check(cells as u64 * BYTES_PER_TRACED_CELL).ok()?;
        self.spend(cells)
    }

    /// Whether to go on after work on so many cells or bodies.
    pub(crate) fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work as u64;
        self.meter.spend(work + 1).ok()?;
        self.brake.most_work.is_none_or(|most| self.work <= most).then_some(())
    }

    /// Why more work was refused.
    pub(crate) fn failure(&self) -> Error {
        self.check().err().unwrap_or_else(|| self.budget.exceeded())
    }

    /// Fails if the brake is on.
    pub(crate) fn check(&self) -> Result<()> {
        Ok(self.brake.check()?)
    }
}
