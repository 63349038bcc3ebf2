//! The viewer's universe, worked on in short slices.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use lifeplane::render::Picture;
use lifeplane::{BigRect, BigUint, Cell, Control, Engine, Error, Format, Stop, Universe};

use super::brush::Brush;
use super::lens::Lens;
use super::timeline::{Moment, Timeline};
use crate::{failure, stopping};

/// The time between frames, which is also the longest that a request waits for a heavy step.
const FRAME: Duration = Duration::from_millis(40);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Look(Lens),
    /// Steps of 2^n generations, one after another.
    Play(u32),
    Pause,
    /// One step of 2^n generations.
    Step(u32),
    GoTo(BigUint),
    Back,
    Reset,
    /// Starts a stroke, which erases if there is a live cell under the brush and otherwise draws.
    Toggle(Brush),
    /// Carries the stroke on, in a line to this cell.
    Sweep(Brush, Cell),
    Save(PathBuf),
    /// A request that may discard unsaved edits.
    Confirmed(Box<Request>),
}

/// All that there is to show.
pub struct Scene {
    pub lens: Lens,
    pub picture: Option<Picture>,
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<BigRect>,
    pub engine: Engine,
    pub is_busy: bool,
    pub has_failed: bool,
    pub message: Option<String>,
    pub has_unsaved_edits: bool,
    /// How many toggles and sweeps have been dealt with.
    pub edits_seen: u64,
    /// A request that was not carried out, because it would discard unsaved edits.
    pub withheld: Option<Request>,
}

#[derive(Default)]
pub struct Simulator {
    now: Moment,
    timeline: Timeline,
    lens: Lens,
    /// The speed, while playing.
    playing: Option<u32>,
    /// The generation that is being worked towards.
    target: Option<BigUint>,
    message: Option<String>,
    has_failed: bool,
    edits_seen: u64,
    /// The edits whose results have been saved.
    saved: Vec<u64>,
    is_erasing: bool,
    withheld: Option<Request>,
}

impl Simulator {
    pub fn new(universe: Universe, lens: Lens) -> Self {
        let now = Moment { universe, edit: 0 };
        Self { timeline: Timeline::new(now.clone()), now, lens, ..Self::default() }
    }

    /// Answers requests until the viewer hangs up.
    pub fn serve(mut self, requests: &Receiver<Request>, scenes: &Sender<Scene>) {
        loop {
            let next_frame = Instant::now() + FRAME;
            self.work(next_frame);
            // With nobody left to look, there may still be a save among the requests.
            let _ = scenes.send(self.scene());
            let wait = if self.playing.is_some() || self.target.is_some() {
                next_frame.saturating_duration_since(Instant::now())
            } else {
                Duration::MAX
            };
            match requests.recv_timeout(wait) {
                Ok(first) => std::iter::once(first)
                    .chain(requests.try_iter())
                    .for_each(|request| self.handle(request)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    pub fn handle(&mut self, request: Request) {
        if self.would_discard_edits(&request) {
            (self.withheld, self.playing, self.target) = (Some(request), None, None);
        } else {
            let outcome = self.try_handle(request);
            self.note(outcome);
        }
    }

    fn has_unsaved_edits(&self) -> bool {
        self.now.edit != 0 && !self.saved.contains(&self.now.edit)
    }

    fn would_discard_edits(&self, request: &Request) -> bool {
        let destination = match request {
            Request::Reset => Some(&self.timeline.start),
            Request::Back => self.timeline.last(),
            Request::GoTo(generation) => self.rewound(generation),
            _ => None,
        };
        self.has_unsaved_edits() && destination.is_some_and(|moment| moment.edit != self.now.edit)
    }

    /// The state to run from, if the generation has passed.
    fn rewound(&self, generation: &BigUint) -> Option<&Moment> {
        (*generation < self.now.universe.generation())
            .then(|| self.timeline.before(generation, &self.now))
    }

    fn try_handle(&mut self, request: Request) -> Result<(), Error> {
        let pending = self.target.take().filter(|_| {
            self.playing.is_none() || matches!(request, Request::Look(_) | Request::Save(_))
        });
        let was_playing = self.playing.take();
        match request {
            Request::Look(lens) => {
                (self.lens, self.playing, self.target) = (lens, was_playing, pending)
            }
            Request::Play(speed) => self.playing = Some(speed),
            Request::Pause => {}
            Request::Step(speed) => {
                self.aim(pending.unwrap_or_else(|| self.now.universe.generation()) + step(speed))
            }
            Request::GoTo(generation) => {
                let earlier = self.rewound(&generation).cloned();
                self.aim(generation);
                if let Some(earlier) = earlier {
                    self.now = earlier;
                }
            }
            Request::Back => match self.timeline.pop() {
                Some(earlier) => self.now = earlier,
                None => self.message = Some("no earlier state is remembered".into()),
            },
            Request::Reset => {
                self.timeline.remember(&self.now);
                self.now = self.timeline.start.clone();
            }
            Request::Toggle(brush) => {
                self.timeline.remember(&self.now);
                self.is_erasing = brush.cells().any(|cell| self.now.universe.get(cell));
                self.paint(std::iter::once(brush))?;
            }
            Request::Sweep(brush, end) => self.paint(brush.sweep(end))?,
            Request::Confirmed(request) => self.try_handle(*request)?,
            Request::Save(path) => {
                (self.playing, self.target) = (was_playing, pending);
                let (format, control) = (Format::from_path(&path)?, stopping::control());
                let warnings = self.now.universe.save_controlled(&path, format, &control)?;
                self.saved.push(self.now.edit);
                let caveat =
                    warnings.first().map(|warning| format!(", but {warning}")).unwrap_or_default();
                self.message = Some(format!("saved {}{caveat}", path.display()));
            }
        }
        Ok(())
    }

    fn paint(&mut self, brushes: impl Iterator<Item = Brush>) -> Result<(), Error> {
        self.edits_seen += 1;
        let (alive, reach) = if self.is_erasing { (false, usize::MAX) } else { (true, 1) };
        for cell in brushes.flat_map(|brush| brush.cells().take(reach)) {
            if self.now.universe.get(cell) == alive {
                continue;
            }
            match self.now.universe.set(cell, alive) {
                Ok(()) => self.now.edit = self.edits_seen,
                // The rest of the line may be inside.
                Err(error @ Error::OutsideGrid(_)) => {
                    self.message = Some(failure::describe(&error))
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Works on the present step, or starts the next, until `deadline`.
    pub fn work(&mut self, deadline: Instant) {
        if let (None, Some(speed)) = (&self.target, self.playing) {
            self.aim(self.now.universe.generation() + step(speed));
        }
        if let Some(target) = self.target.take() {
            let stop = self.now.universe.run_to(&target, &mut Control::new().deadline(deadline));
            self.target = matches!(stop, Ok(Stop::Deadline)).then_some(target);
            self.note(stop.map(drop));
        }
    }

    pub fn scene(&mut self) -> Scene {
        let picture = self.lens.camera().and_then(|camera| camera.picture(&self.now.universe));
        Scene {
            lens: self.lens.clone(),
            picture: picture
                .inspect_err(|error| self.message = Some(failure::describe(error)))
                .ok(),
            generation: self.now.universe.generation(),
            population: self.now.universe.population(),
            bounds: self.now.universe.bounds(),
            engine: self.now.universe.engines_used().last().copied().unwrap_or_default(),
            is_busy: self.target.is_some(),
            has_failed: std::mem::take(&mut self.has_failed),
            message: self.message.take(),
            has_unsaved_edits: self.has_unsaved_edits(),
            edits_seen: self.edits_seen,
            withheld: self.withheld.take(),
        }
    }

    fn aim(&mut self, target: BigUint) {
        self.timeline.remember(&self.now);
        self.target = Some(target);
    }

    fn note(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            (self.message, self.has_failed, self.playing, self.target) =
                (Some(failure::describe(&error)), true, None, None);
        }
    }
}

fn step(speed: u32) -> BigUint {
    BigUint::from(1u8) << speed
}
