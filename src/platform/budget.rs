//! The limit on a universe's storage.

use std::sync::LazyLock;

use super::machine::{self, AddressSpace};
use crate::error::{Error, Result};

/// A share of the bytes that a universe may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    share: u64,
    /// The limit as the user set it, which is the figure that an error should quote.
    whole: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self::new(u64::MAX);

    pub(crate) const fn new(bytes: u64) -> Self {
        Self { share: bytes, whole: bytes }
    }

    /// Half of what the machine, its container or the limit on address space allows.
    pub(crate) fn for_this_machine() -> Self {
        const IF_UNKNOWN: u64 = 4 << 30;
        static INSTALLED: LazyLock<Option<u64>> = LazyLock::new(machine::installed);
        let room = AddressSpace::limited().map_or(u64::MAX, |space| space.bytes);
        Self::new(INSTALLED.unwrap_or(IF_UNKNOWN).min(room) / 2)
    }

    /// What was asked for, as far as the address space goes. Past that an allocation would abort
    /// the process, and lose its work.
    pub(crate) fn granted(bytes: u64) -> Self {
        Self::new(AddressSpace::limited().map_or(bytes, |space| bytes.min(space.bytes / 4 * 3)))
    }

    /// The same, with the part of the process's own 32 MiB that buffers may take. So a small
    /// picture or file can be made however full the budget is.
    pub(crate) fn with_buffer_allowance(self) -> Self {
        Self { share: self.share.saturating_add(12 << 20), ..self }
    }

    pub(crate) fn bytes(self) -> u64 {
        self.share
    }

    /// What is left once `bytes` are spent elsewhere.
    pub(crate) fn less(self, bytes: u64) -> Self {
        Self { share: self.share.saturating_sub(bytes), ..self }
    }

    pub(crate) fn divided_by(self, parts: u64) -> Self {
        Self { share: self.share / parts, ..self }
    }

    pub(crate) fn check(self, bytes: u64) -> Result<()> {
        if bytes <= self.share { Ok(()) } else { Err(self.exceeded()) }
    }

    pub(crate) fn exceeded(self) -> Error {
        Error::OutOfMemory { budget: self.whole }
    }
}
