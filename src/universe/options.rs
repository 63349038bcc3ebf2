//! The settings that a universe is made with.

use std::num::NonZeroUsize;

use crate::engine::Engine;
use crate::format::Settings;
use crate::platform::{AddressSpace, Budget};
use crate::rule::Rule;

/// How a [`Universe`](crate::Universe) is loaded and run.
///
/// ```
/// use lifeplane::{Engine, Options, Universe};
///
/// let options = Options::new().engine(Engine::HashLife).memory(64 << 20);
/// let universe = Universe::read_with("bo$2bo$3o!".as_bytes(), options)?;
/// assert_eq!(universe.engine(), Engine::HashLife);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Options {
    pub(super) engine: Engine,
    threads: Option<NonZeroUsize>,
    pub(super) rule: Option<Rule>,
    memory: Option<u64>,
    pub(super) inverts: bool,
    pub(super) keeps_history: bool,
}

impl Options {
    /// The `auto` engine, every core, and up to half of the machine's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses up to so many threads, and at most four for each core. With 0 it uses one for each.
    /// The cells never depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Limits the bytes for storing and loading the pattern. They are taken only as needed.
    ///
    /// Writing and drawing it count too. Under a limit on the process's address space, no more is
    /// granted than fits there.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Uses this rule, whatever a file says.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Reads an image with its colours the other way round: the darker is live, or in PBM 0 is.
    /// Any other format is then refused.
    pub fn invert(self, inverts: bool) -> Self {
        Self { inverts, ..self }
    }

    /// Keeps the [layers](crate::Layer) of a file under a History rule, and
    /// [records history](crate::Universe::set_history) whatever the file. Walls are obeyed either way.
    pub fn history(self, keeps_history: bool) -> Self {
        Self { keeps_history, ..self }
    }

    pub(super) fn thread_limit(&self) -> Option<NonZeroUsize> {
        self.threads.into_iter().chain(AddressSpace::limited().map(|space| space.threads)).min()
    }

    pub(super) fn for_reading(&self) -> Settings {
        let Self { rule, inverts, keeps_history, .. } = *self;
        Settings { rule, budget: self.budget(), is_inline: false, inverts, keeps_history }
    }

    pub(super) fn budget(&self) -> Budget {
        self.memory.map_or_else(Budget::for_this_machine, Budget::granted)
    }
}
