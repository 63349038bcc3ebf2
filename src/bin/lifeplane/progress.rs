//! The progress bar, which appears only on a terminal and only once a run has proved long.

use std::cell::{Cell, OnceCell};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use lifeplane::{BigUint, Control, Universe};

use crate::text::{approximate, brief};

const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u32 = 1000;

pub struct Progress {
    first: BigUint,
    last: BigUint,
    started: Instant,
    next_draw: Cell<Instant>,
    is_wanted: bool,
    bar: OnceCell<ProgressBar>,
}

impl Progress {
    /// For a run from the generation `first` to `last`.
    pub fn new(first: BigUint, last: BigUint) -> Self {
        let (started, is_wanted) = (Instant::now(), io::stderr().is_terminal());
        Self {
            first,
            last,
            started,
            next_draw: Cell::new(started + PATIENCE),
            is_wanted,
            bar: OnceCell::new(),
        }
    }

    /// A control that keeps the bar up to date.
    pub fn control(&self) -> Control<'_> {
        if !self.is_wanted {
            return Control::new();
        }
        Control::new().progress(|universe| self.show(universe))
    }

    pub fn show(&self, universe: &Universe) {
        if self.is_due() {
            self.show_at(&universe.generation(), &universe.population(), universe);
        }
    }

    fn is_due(&self) -> bool {
        self.is_wanted && Instant::now() >= self.next_draw.get()
    }

    /// Shows a generation that the universe itself may not have reached.
    pub fn show_at(&self, generation: &BigUint, population: &BigUint, universe: &Universe) {
        if !self.is_due() {
            return;
        }
        self.next_draw.set(Instant::now() + REDRAW);
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{bar:12} {percent:>3}% {wide_msg}");
            ProgressBar::new(STEPS.into())
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        let done = generation - &self.first;
        let per_second = &done * 1000u32 / self.started.elapsed().as_millis().max(1);
        bar.set_position(
            approximate(done * STEPS / (&self.last - &self.first).max(1u8.into())) as u64
        );
        bar.set_message(format!(
            "gen {}  pop {}  {} gen/s  {}  {}",
            brief(generation),
            brief(population),
            brief(per_second),
            universe.engines_used().last().unwrap_or(&universe.engine()),
            ByteSize(universe.memory_used()),
        ));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}
