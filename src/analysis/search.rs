//! Running a pattern until something is proved of it.
//!
//! The pattern advances in strides, or one generation at a time while the [`Schedule`] watches
//! it. That and [`Repetition`] suggest periods, and each is the hint for an [`attempt`].

use std::time::Instant;

use num_bigint::BigInt;
use num_traits::Signed;

use super::attempt::attempt;
use super::body::{FARTHEST, Shapes};
use super::cycle::{self, population};
use super::effort::Effort;
use super::identity::Identity;
use super::lifespan::{Ash, Snapshot};
use super::repetition::{Repeat, Repetition};
use super::schedule::{SHORT_WATCH, STRIDE, Schedule, period_of};
use super::start;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::universe::{Control, Universe};

/// How many of the latest snapshots are kept, besides the start.
const SNAPSHOTS: usize = 4;

pub(super) struct Search {
    now: Universe,
    time: u64,
    limit: u64,
    /// A pattern that outgrows this population is given up.
    largest: u64,
    /// The start, and some recent states from which to seek a lifespan.
    snapshots: Vec<Snapshot>,
    repetition: Repetition,
    schedule: Schedule,
    /// The cell-generations that proofs may still trace.
    allowance: u64,
    /// The memory for a proof. The snapshots get as much, and the running pattern twice that.
    budget: Budget,
}

impl Search {
    /// A search from the universe's present state, unless that is too large to examine.
    pub(super) fn new(universe: &Universe, limit: u64, largest: u64) -> Result<Option<Self>> {
        let initial = population(universe);
        let bounds = universe.bounds().unwrap_or_default();
        let is_near = |at: &BigInt| at.abs() <= (FARTHEST / 2).into();
        let fits = universe.has_room_for_cells(initial) && initial <= largest;
        if !fits
            || !is_near(&bounds.width.clone().into())
            || !is_near(&bounds.height.clone().into())
        {
            return Ok(None);
        }
        let is_far = start::is_far(&bounds);
        if is_far && universe.rule().is_bounded() {
            return Ok(None);
        }
        let spare = universe.budget().less(universe.memory_used().min(universe.memory_limit() / 2));
        let mut now = universe.restarted(is_far.then_some(&bounds), spare.divided_by(2))?;
        now.set_engine(Engine::Tiles)?;
        let limit = limit.min(FARTHEST / 4);
        Ok(Some(Self {
            time: 0,
            limit,
            largest: largest.min((8 * initial).max(limit.saturating_mul(10)).max(1_000_000)),
            snapshots: vec![(0, now.clone())],
            repetition: Repetition::new(&now),
            schedule: Schedule::new(limit),
            allowance: 3_000_000 + 200 * initial,
            budget: spare.divided_by(4),
            now,
        }))
    }

    pub(super) fn undecided(&self) -> Identity {
        Identity::Undecided { searched: self.time }
    }

    /// Searches to the end, or returns `None` if paused or stopped. It can then be run again.
    /// A proof that has begun outlasts `pause`, for as long as `control` lets it.
    pub(super) fn run(
        &mut self,
        pause: Option<Instant>,
        control: &mut Control<'_>,
    ) -> Result<Option<Identity>> {
        while pause.is_none_or(|pause| Instant::now() < pause) && control.poll(&self.now).is_ok() {
            match self.advance(control) {
                Ok(None) | Err(Error::Stopped(_)) => {}
                outcome => return outcome,
            }
        }
        Ok(None)
    }

    fn effort<'a>(&self, control: &Control<'a>) -> Effort<'a> {
        Effort::new(control.brake(), self.budget)
    }

    fn advance(&mut self, control: &mut Control<'_>) -> Result<Option<Identity>> {
        if self.time >= self.limit {
            return Ok(Some(self.last_attempt(control)?.unwrap_or_else(|| self.undecided())));
        }
        let generations = self.schedule.next_step(self.time);
        self.now.advance(generations)?;
        self.time += generations;
        self.allowance += 300 * generations;

        let population = population(&self.now);
        if population == 0 {
            let ash = Ash { bodies: Vec::new(), time: self.time, period: 1 };
            let (shapes, effort) = (&mut Shapes::new(self.now.rule()), &mut self.effort(control));
            return ash.identify(shapes, &self.snapshots, effort);
        }
        if population > self.largest {
            return Ok(Some(self.undecided()));
        }
        if self.time < STRIDE || self.time.is_multiple_of(STRIDE) {
            if let Some(identity) = self.seek_repetition(control)? {
                return Ok(Some(identity));
            }
            self.take_snapshot();
        }
        let hint = self.schedule.note(self.time, population);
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
        let start = &self.snapshots[0].1;
        match self.repetition.seek(start, &self.now, self.time)? {
            Some(Repeat::OfOpening(period)) => {
                let effort = &mut self.effort(control);
                match cycle::identify(start, period, control, effort)? {
                    None => self.attempt(period, control),
                    identity => Ok(identity),
                }
            }
            Some(Repeat::OfAnchor(period)) => self.attempt(period, control),
            None => Ok(None),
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
        attempt(&self.now, self.time, hint, &self.snapshots, &mut self.allowance, control, effort)
    }
}
