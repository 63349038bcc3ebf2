//! The viewer's universe and its recent past, worked on in short slices.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use lifeplane::render::Picture;
use lifeplane::{BigRect, BigUint, Cell, Control, Engine, Error, Format, Stop, Universe};

use super::lens::Lens;
use crate::{failure, stopping};

/// The time between frames, which is also the longest that a request waits for a heavy step.
const FRAME: Duration = Duration::from_millis(40);

const REMEMBERED_STATES: usize = 256;

/// The past may take one part in so many of the memory limit.
const PARTS: u64 = 16;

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
    Toggle(Cell),
    Save(PathBuf),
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
}

pub struct Simulator {
    start: Universe,
    universe: Universe,
    past: VecDeque<Universe>,
    lens: Lens,
    /// The speed, while playing.
    playing: Option<u32>,
    /// The generation that is being worked towards.
    target: Option<BigUint>,
    message: Option<String>,
    has_failed: bool,
}

impl Simulator {
    pub fn new(universe: Universe, lens: Lens) -> Self {
        Self {
            start: universe.clone(),
            universe,
            past: VecDeque::new(),
            lens,
            playing: None,
            target: None,
            message: None,
            has_failed: false,
        }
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
        let outcome = self.try_handle(request);
        self.note(outcome);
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
                self.aim(pending.unwrap_or_else(|| self.universe.generation()) + step(speed))
            }
            Request::GoTo(generation) => {
                self.aim(generation.clone());
                if generation < self.universe.generation() {
                    let earlier =
                        self.past.iter().rev().find(|past| past.generation() <= generation);
                    self.universe = earlier.unwrap_or(&self.start).clone();
                }
            }
            Request::Back => match self.past.pop_back() {
                Some(earlier) => self.universe = earlier,
                None => self.message = Some("no earlier state is remembered".into()),
            },
            Request::Reset => {
                self.remember();
                self.universe = self.start.clone();
            }
            Request::Toggle(cell) => {
                self.remember();
                self.universe.set(cell, !self.universe.get(cell))?;
            }
            Request::Save(path) => {
                (self.playing, self.target) = (was_playing, pending);
                let warnings = self.universe.save_controlled(
                    &path,
                    Format::from_path(&path)?,
                    &stopping::control(),
                )?;
                let caveat =
                    warnings.first().map(|warning| format!(", but {warning}")).unwrap_or_default();
                self.message = Some(format!("saved {}{caveat}", path.display()));
            }
        }
        Ok(())
    }

    /// Works on the present step, or starts the next, until `deadline`.
    pub fn work(&mut self, deadline: Instant) {
        if let (None, Some(speed)) = (&self.target, self.playing) {
            self.aim(self.universe.generation() + step(speed));
        }
        if let Some(target) = self.target.take() {
            let stop = self.universe.run_to(&target, &mut Control::new().deadline(deadline));
            self.target = matches!(stop, Ok(Stop::Deadline)).then_some(target);
            self.note(stop.map(drop));
        }
    }

    pub fn scene(&mut self) -> Scene {
        let picture = self.lens.camera().and_then(|camera| camera.picture(&self.universe));
        Scene {
            lens: self.lens.clone(),
            picture: picture
                .inspect_err(|error| self.message = Some(failure::describe(error)))
                .ok(),
            generation: self.universe.generation(),
            population: self.universe.population(),
            bounds: self.universe.bounds(),
            engine: self.universe.engines_used().last().copied().unwrap_or_default(),
            is_busy: self.target.is_some(),
            has_failed: std::mem::take(&mut self.has_failed),
            message: self.message.take(),
        }
    }

    fn aim(&mut self, target: BigUint) {
        self.remember();
        self.target = Some(target);
    }

    fn remember(&mut self) {
        self.past.push_back(self.universe.clone());
        let allowance = (self.universe.memory_limit() / PARTS).min(256 << 20);
        while self.past.len() > REMEMBERED_STATES
            || (self.past.len() > 1
                && self.past.iter().map(Universe::memory_used).sum::<u64>() > allowance)
        {
            self.past.pop_front();
        }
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
