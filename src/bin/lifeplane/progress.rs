//! The progress bar, which appears only on a terminal and only once a run has proved long.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use lifeplane::{BigUint, Control, Universe};
use terminal_size::{Width, terminal_size_of};

use crate::text::{approximate, brief};
use crate::{standard, stopping};

const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 12;

/// The terminal echoes Ctrl-C as `^C` after the line. Were that to wrap, the cursor would be on
/// the next line, and this one could not be erased.
const SPARE_COLUMNS: usize = 5;

const ERASE_REST_OF_LINE: &str = "\x1b[K";

/// A bar and some words, on a line of standard error that is drawn over and in the end erased.
pub struct StatusLine {
    next_draw: Cell<Instant>,
    is_wanted: bool,
    is_shown: Cell<bool>,
}

impl StatusLine {
    pub fn new() -> Self {
        let can_erase = std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        Self {
            next_draw: Cell::new(Instant::now() + PATIENCE),
            is_wanted: can_erase && io::stderr().is_terminal(),
            is_shown: Cell::new(false),
        }
    }

    pub fn is_due(&self) -> bool {
        self.is_wanted && Instant::now() >= self.next_draw.get()
    }

    pub fn draw(&self, percent: usize, words: &str) {
        self.next_draw.set(Instant::now() + REDRAW);
        let bar = "█".repeat(percent.min(100) * BAR_WIDTH / 100);
        let line = format!("{bar:░<BAR_WIDTH$} {percent:>3}% {words}");
        let columns = terminal_size_of(io::stderr()).map_or(80, |(Width(columns), _)| columns);
        let room = usize::from(columns).saturating_sub(SPARE_COLUMNS);
        standard::write_error(&format!("\r{line:.room$}{ERASE_REST_OF_LINE}"));
        self.is_shown.set(true);
    }

    /// Makes way for a message.
    pub fn erase(&self) {
        if self.is_shown.replace(false) {
            standard::write_error(&format!("\r{ERASE_REST_OF_LINE}"));
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.erase();
    }
}

pub struct Progress {
    first: BigUint,
    last: BigUint,
    started: Instant,
    line: StatusLine,
}

impl Progress {
    /// For a run from the generation `first` to `last`.
    pub fn new(first: BigUint, last: BigUint) -> Self {
        Self { first, last, started: Instant::now(), line: StatusLine::new() }
    }

    pub fn is_wanted(&self) -> bool {
        self.line.is_wanted
    }

    /// The control that all work obeys, which also keeps the bar up to date.
    pub fn control(&self) -> Control<'_> {
        let show = |it: &Universe| self.show(&it.generation(), &it.population(), it);
        if self.is_wanted() { stopping::control().progress(show) } else { stopping::control() }
    }

    /// Shows a generation that the universe itself may not have reached.
    pub fn show(&self, generation: &BigUint, population: &BigUint, universe: &Universe) {
        if !self.line.is_due() {
            return;
        }
        let done = generation - &self.first;
        let per_second = &done * 1000u32 / self.started.elapsed().as_millis().max(1);
        let percent =
            approximate(done * 100u8 / (&self.last - &self.first).max(1u8.into())) as usize;
        let words = format!(
            "gen {}  pop {}  {} gen/s  {}  {}",
            brief(generation),
            brief(population),
            brief(per_second),
            universe.engines_used().last().unwrap_or(&universe.engine()),
            ByteSize(universe.memory_used()),
        );
        self.line.draw(percent, &words);
    }
}
