//! Running a pattern until something is proved of it.
//!
//! The pattern advances in strides, or one generation at a time while the [`Schedule`] watches
//! it. That and [`Repetition`] suggest periods, and each is the hint for an [`attempt`].

mod apart;
mod attempt;
mod repetition;
mod schedule;
mod trend;

use std::time::Instant;

use self::repetition::Repetition;
use self::schedule::{SHORT_WATCH, STRIDE, Schedule};
use self::trend::Impression;
use crate::analysis::answers::frame::Frame;
use crate::analysis::answers::identity::Identity;
use crate::analysis::answers::undecided::{Observed, Reason};
use crate::analysis::proofs::cycle::{self, Lap};
use crate::analysis::proofs::lifespan::{Ash, Snapshot};
use crate::analysis::proofs::recurrence;
use crate::engine::Engine;
use crate::engine::regularity::period_of;
use crate::error::{Error, Limit, Result, Stop};
use crate::flight::Shapes;
use crate::geometry::{BigRect, Rect};
use crate::platform::{self, Budget, Effort};
use crate::universe::{Control, Universe};

/// How many of the latest snapshots are kept, besides the start.
const SNAPSHOTS: usize = 4;

/// No memory would hold more, and counts of so many cannot overflow.
const MOST_CELLS: u64 = 1 << 48;

/// A pattern of so many cells is seldom anything but a ship or an oscillator. It first gets a lap
/// of so many generations, which proves and measures it in one pass.
const HUGE: u64 = 1_000_000;
const FIRST_LAP: u64 = 512;

pub(crate) struct Search {
    frame: Frame,
    now: Universe,
    time: u64,
    limit: u64,
    /// A pattern that outgrows this population is given up.
    largest: u64,
    /// So is one that outgrows this, and seems to grow quadratically.
    largest_breeder: u64,
    first_lap: Option<Lap>,
    /// The start, and some recent states from which to seek a lifespan. They are in order.
    snapshots: Vec<Snapshot>,
    repetition: Repetition,
    schedule: Schedule,
    trend: Impression,
    /// The cell-generations that proofs may still trace.
    allowance: u64,
    /// Before this time, growth is heading for a crash.
    growth_from: u64,
    /// The memory for a proof. The snapshots get as much, and the running pattern twice that.
    budget: Budget,
}

impl Search {
    /// Searches from the universe's present state to the end, or until stopped.
    pub(crate) fn identify(
        universe: &Universe,
        limit: u64,
        control: &mut Control<'_>,
    ) -> Result<Identity> {
        let reason = match Self::new(universe, limit, u64::MAX) {
            Ok(Some(mut search)) => {
                let proved = search.run(None, control)?;
                let mut identity = proved.unwrap_or_else(|| search.ended(control));
                apart::restore(&mut identity, &search.frame);
                if let Some((law, envelope)) =
                    identity.law().zip(search.envelope(&identity, control))
                {
                    law.start.envelope.get_or_init(|| envelope);
                }
                return Ok(identity);
            }
            Ok(None) => Reason::Size,
            Err(error) if is_lack_of_memory(&error) => Reason::Memory,
            Err(error) => return Err(error),
        };
        Ok(Identity::Undecided { searched: 0, reason, observed: Observed::Unknown })
    }

    /// A search from the universe's present state, unless that is too large to examine.
    pub(crate) fn new(universe: &Universe, limit: u64, largest: u64) -> Result<Option<Self>> {
        universe.check_for_analysis()?;
        let initial = universe.small_population();
        if initial > largest.min(MOST_CELLS) {
            return Ok(None);
        }
        let Some(frame) = Frame::of(universe)? else { return Ok(None) };
        let spare = universe.budget().less(universe.memory_used().min(universe.memory_limit() / 2));
        // No engine but HashLife holds a cell in less than a bit.
        spare.check(initial / 8)?;
        let mut now = frame.view(universe, spare.divided_by(2))?;
        now.set_engine(Engine::Tiles)?;
        let (limit, budget) = (limit.min(frame.longest_search()), spare.divided_by(4));
        Ok(Some(Self {
            frame,
            time: 0,
            limit,
            largest: largest.min((8 * initial).max(limit.saturating_mul(10)).max(1_000_000)),
            largest_breeder: limit.max(8 * initial),
            first_lap: (initial >= HUGE).then(|| Lap::new(&now)),
            snapshots: vec![(0, now.clone())],
            repetition: Repetition::default(),
            schedule: Schedule::new(limit),
            trend: Impression::default(),
            allowance: 3_000_000 + 200 * initial,
            growth_from: 0,
            budget,
            now,
        }))
    }

    /// The box round the envelope of a proved pattern, in its true place.
    fn envelope(&self, identity: &Identity, control: &Control<'_>) -> Option<BigRect> {
        let start = &self.snapshots[0].1;
        let framed = match identity {
            _ if matches!(self.frame, Frame::Narrowed(_)) => None,
            Identity::StillLife(_) => start.bounds(),
            Identity::Oscillator(it) => {
                start.envelope_controlled(it.period - 1, control).ok()?.bounds()
            }
            Identity::Gun(gun) => gun.envelope.map(|zone| Rect::from(zone).into()),
            _ => None,
        }?;
        let (dx, dy) = self.frame.shift((0, 0));
        Some(BigRect { x: framed.x + dx, y: framed.y + dy, ..framed })
    }

    fn undecided(&self, reason: Reason) -> Identity {
        let searched = self.first_lap.as_ref().map_or(self.time, Lap::length);
        Identity::Undecided { searched, reason, observed: self.trend.observed() }
    }

    /// The answer of a search that was stopped, or has reached its limit.
    fn ended(&self, control: &Control<'_>) -> Identity {
        self.undecided(match control.check() {
            Ok(()) | Err(Stop::Finished) => Reason::Limit,
            Err(Stop::Deadline) => Reason::Time,
            Err(Stop::Cancelled) => Reason::Cancelled,
        })
    }

    /// Searches to the end, or returns `None` if paused or stopped. It can then be run again.
    /// A proof that has begun outlasts `pause`, for as long as `control` lets it.
    pub(crate) fn run(
        &mut self,
        pause: Option<Instant>,
        control: &mut Control<'_>,
    ) -> Result<Option<Identity>> {
        while pause.is_none_or(|pause| platform::now() < pause) && control.poll(&self.now).is_ok() {
            match self.advance(control) {
                Ok(None) | Err(Error::Stopped(_)) => {}
                Err(error) if is_lack_of_memory(&error) => {
                    return Ok(Some(self.undecided(Reason::Memory)));
                }
                outcome => return outcome,
            }
        }
        Ok(None)
    }

    fn effort<'a>(&self, control: &Control<'a>) -> Effort<'a> {
        Effort::new(control.brake, self.budget)
    }

    fn advance(&mut self, control: &mut Control<'_>) -> Result<Option<Identity>> {
        if let Some(lap) = &mut self.first_lap {
            lap.run(FIRST_LAP.min(self.limit), control, self.budget)?;
            let identity = lap.identity(&mut Effort::new(control.brake, self.budget))?;
            self.first_lap = None;
            return Ok(identity);
        }
        if self.time >= self.limit {
            let identity = self.last_attempt(control)?;
            return Ok(Some(identity.unwrap_or_else(|| self.ended(control))));
        }
        let generations = self.schedule.next_step(self.time);
        self.now.reach(&(self.time + generations).into(), &mut control.brake.into())?;
        self.time += generations;
        self.allowance += 300 * generations;

        let population = self.now.small_population();
        if population == 0 {
            let shapes = Shapes::new(self.now.rule());
            let ash = Ash { bodies: Vec::new(), shapes, time: self.time, period: 1 };
            return ash.identify(&self.snapshots, &mut self.effort(control));
        }
        if self.time.is_multiple_of(STRIDE) {
            self.trend.note(self.time, population);
        }
        let is_quadratic = self.trend.is_quadratic();
        if population > self.largest || (is_quadratic && population > self.largest_breeder) {
            return Ok(Some(self.undecided(Reason::Size)));
        }
        if is_quadratic {
            self.schedule.forgo_long_watch();
        }
        let hint = self.schedule.note(self.time, population);
        if self.time < STRIDE || self.time.is_multiple_of(STRIDE) {
            if let Some(identity) = self.seek_repetition(control)? {
                return Ok(Some(identity));
            }
            self.take_snapshot();
        }
        hint.map_or(Ok(None), |hint| self.attempt(hint, control))
    }

    /// Takes a snapshot, if one is due.
    fn take_snapshot(&mut self) {
        let last = self.snapshots.last().map_or(0, |&(time, _)| time);
        if self.time < last + (last / 8).max(4 * STRIDE) {
            return;
        }
        if self.snapshots.len() > SNAPSHOTS {
            self.snapshots.remove(1);
        }
        self.snapshots.push((self.time, self.now.clone()));
        let bytes = |all: &[Snapshot]| all.iter().map(|(_, then)| then.memory_used()).sum();
        while self.budget.check(bytes(&self.snapshots[1..])).is_err() {
            self.snapshots.remove(1);
        }
    }

    fn seek_repetition(&mut self, control: &mut Control<'_>) -> Result<Option<Identity>> {
        let (start, effort) = (&self.snapshots[0].1, &mut self.effort(control));
        let Some(multiple) = self.repetition.seek(start, &self.now, self.time, effort)? else {
            return Ok(None);
        };
        if let Some(identity) = cycle::identify(start, multiple, control, effort)? {
            return Ok(Some(identity));
        }
        let mut lap = Lap::new(&self.now);
        let displacement = lap.run(multiple, control, self.budget)?;
        self.repetition.rest(self.time);
        match self.attempt(lap.length(), control)? {
            None if displacement == Some((0, 0)) => {
                recurrence::identify(&self.snapshots[0].1, self.time, &lap, control, effort)
            }
            identity => Ok(identity),
        }
    }

    /// One more look at the limit, for a pattern that has only just settled.
    fn last_attempt(&mut self, control: &mut Control<'_>) -> Result<Option<Identity>> {
        let hint =
            period_of(&cycle::populations(self.now.clone(), SHORT_WATCH, &self.effort(control))?);
        hint.map_or(Ok(None), |hint| self.attempt(hint, control))
    }

    fn attempt(&mut self, hint: u64, control: &mut Control<'_>) -> Result<Option<Identity>> {
        const LAST_ALLOWANCE: u64 = 30_000_000;
        if self.time + STRIDE >= self.limit {
            self.allowance = self.allowance.max(LAST_ALLOWANCE);
        }
        let effort = &mut self.effort(control);
        let identity = self.prove(hint, control, effort)?;
        Ok(identity.filter(|identity| apart::holds(identity, &self.frame, effort)))
    }
}

/// A list of cells that would not fit counts too.
fn is_lack_of_memory(error: &Error) -> bool {
    matches!(error, Error::OutOfMemory { .. } | Error::Limit(Limit::OutputSize))
}
