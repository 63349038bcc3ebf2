//! Running a pattern, and deciding when a proof is worth attempting.
//!
//! The pattern advances in strides, with its population sampled after each. When the samples look
//! regular, and now and then in any case, it is *watched* one generation at a time. A period in
//! those populations is the hint for a proof.

use std::time::Instant;

use num_bigint::BigInt;
use num_traits::Signed;

use super::cycle::{self, Outline, population};
use super::effort::Effort;
use super::identity::Identity;
use super::law::is_regular;
use super::lifespan::{Ash, Snapshot};
use super::proof::{self, Proof};
use super::{body, gun};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::flight;
use crate::memory::Budget;
use crate::rule::Extent;
use crate::universe::{Control, Universe};

/// Within this distance of the origin, no arithmetic on coordinates can overflow.
pub(super) const FARTHEST: u64 = 1 << 60;

const STRIDE: u64 = 32;

/// Long enough for the periods of common ash, up to 30. Each watch sees a period three times.
const SHORT_WATCH: u64 = 112;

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
    /// The first `STRIDE` generations. A pattern that repeats from its start meets one of them
    /// at the end of some stride, whatever its period.
    opening: Vec<Outline>,
    /// On a finite grid, a state that may come round again.
    anchor: Option<Snapshot>,
    samples: Vec<u64>,
    /// The populations of the watch under way, and the length that it is to have.
    watch: Option<(Vec<u64>, u64)>,
    next_watch: u64,
    next_long_watch: u64,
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
        let is_far = !is_near(&bounds.x) || !is_near(&bounds.y);
        if is_far && universe.rule().is_bounded() {
            return Ok(None);
        }
        let spare = universe.budget().less(universe.memory_used().min(universe.memory_limit() / 2));
        let mut now = universe.restarted(is_far.then_some(&bounds), spare.divided_by(2))?;
        now.set_engine(Engine::Tiles)?;
        Ok(Some(Self {
            time: 0,
            limit: limit.min(FARTHEST / 4),
            largest: largest.min((8 * initial).max(limit.saturating_mul(10)).max(1_000_000)),
            snapshots: vec![(0, now.clone())],
            opening: vec![Outline::of(&now)],
            anchor: None,
            samples: Vec::new(),
            watch: None,
            next_watch: 0,
            next_long_watch: 2048,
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
        if self.time >= self.limit && self.watch.is_none() {
            return self
                .last_attempt(control)
                .map(|proved| Some(proved.unwrap_or_else(|| self.undecided())));
        }
        let by_one = self.watch.is_some() || self.time < STRIDE;
        let generations =
            if by_one { 1 } else { (STRIDE - self.time % STRIDE).min(self.limit - self.time) };
        self.now.advance(generations)?;
        self.time += generations;
        self.allowance += 300 * generations;

        let population = population(&self.now);
        if population == 0 {
            let ash = Ash { bodies: Vec::new(), time: self.time, period: 1 };
            return ash.identify(
                &mut body::Shapes::new(self.now.rule()),
                &self.snapshots,
                &mut self.effort(control),
            );
        }
        if population > self.largest {
            return Ok(Some(self.undecided()));
        }
        if self.time < STRIDE || self.time.is_multiple_of(STRIDE) {
            if let Some(identity) = self.seek_repetition(population, control)? {
                return Ok(Some(identity));
            }
            self.note_sample(population);
        }
        let Some((populations, length)) = &mut self.watch else { return Ok(None) };
        populations.push(population);
        if (populations.len() as u64) < *length && self.time < self.limit {
            return Ok(None);
        }
        let hint = period_of(populations);
        (self.watch, self.next_watch) = (None, self.time + self.time / 16);
        hint.map_or(Ok(None), |hint| self.attempt(hint, control))
    }

    /// Takes snapshots, and starts a watch if one is due.
    fn note_sample(&mut self, population: u64) {
        const LAGS: usize = 15;
        const AGREEMENTS: usize = 3;
        if self.time < STRIDE {
            return;
        }
        if self
            .snapshots
            .last()
            .is_some_and(|&(time, _)| self.time >= time + (time / 8).max(4 * STRIDE))
        {
            if self.snapshots.len() > SNAPSHOTS {
                self.snapshots.remove(1);
            }
            self.snapshots.push((self.time, self.now.clone()));
            let bytes = |all: &[Snapshot]| all.iter().map(|(_, then)| then.memory_used()).sum();
            while self.budget.check(bytes(&self.snapshots[1..])).is_err() {
                self.snapshots.remove(1);
            }
        }
        if self.samples.len() == 2 * LAGS + AGREEMENTS {
            self.samples.remove(0);
        }
        self.samples.push(population);

        let looks_regular = |lag: usize| {
            let first = self.samples.len().checked_sub(2 * lag + AGREEMENTS);
            first.is_some_and(|first| is_regular(&self.samples[first..], lag))
        };
        let last_quarter = self.limit - self.limit / 4;
        let length = if self.watch.is_some() {
            return;
        } else if self.time >= self.next_long_watch.min(last_quarter)
            && self.next_long_watch != u64::MAX
        {
            let is_last = self.time >= last_quarter;
            self.next_long_watch = if is_last { u64::MAX } else { 4 * self.time };
            (self.time / if is_last { 3 } else { 16 }).clamp(SHORT_WATCH, 1 << 20)
        } else if self.time >= self.next_watch
            && (self.time == 4 * STRIDE || (1..=LAGS).any(looks_regular))
        {
            SHORT_WATCH
        } else {
            return;
        };
        self.watch = Some((Vec::new(), length));
    }

    /// Looks for the present state among the opening ones, and on a finite grid at the anchor.
    fn seek_repetition(
        &mut self,
        population: u64,
        control: &mut Control<'_>,
    ) -> Result<Option<Identity>> {
        let rule = self.now.rule();
        if self.time < STRIDE || self.opening.iter().any(|outline| outline.0 == population) {
            let outline = Outline::of(&self.now);
            for earlier in (0..self.opening.len()).filter(|&time| self.opening[time] == outline) {
                let mut then = self.snapshots[0].1.clone();
                then.advance(earlier as u64)?;
                if flight::displacement(&cycle::cells(&then)?, &cycle::cells(&self.now)?, &rule)
                    .is_some()
                {
                    let (start, period) = (&self.snapshots[0].1, self.time - earlier as u64);
                    let effort = &mut self.effort(control);
                    if let Some(identity) = cycle::identify(start, period, control, effort)? {
                        return Ok(Some(identity));
                    }
                    return self.attempt(period, control);
                }
            }
            if self.time < STRIDE {
                self.opening.push(outline);
            }
        }
        if [rule.topology().x, rule.topology().y].contains(&Extent::Infinite) {
            return Ok(None);
        }
        match &self.anchor {
            Some((time, then))
                if cycle::population(then) == population
                    && then.to_pattern()? == self.now.to_pattern()? =>
            {
                let period = self.time - time;
                self.anchor = None;
                return self.attempt(period, control);
            }
            Some((time, _)) if self.time < 2 * time => {}
            _ => self.anchor = Some((self.time, self.now.clone())),
        }
        Ok(None)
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
        let (population, effort) = (population(&self.now), &mut self.effort(control));
        if population.saturating_mul(2 * hint) > self.allowance
            || effort.trace(population as usize).is_none()
        {
            return Ok(None);
        }
        let (pattern, rule) = (self.now.to_pattern()?, self.now.rule());
        let Some(proof) = proof::prove(pattern, rule, hint, &mut self.allowance, effort) else {
            return Ok(None);
        };
        let Proof { period, mut shapes, bodies, emission } = proof;
        let since = self.time + period;
        if let Some(emission) = emission {
            let mut universe = self.now.clone();
            effort.advance(&mut universe, period)?;
            return Ok(Some(Identity::Gun(gun::describe(
                universe, since, period, &bodies, &emission, effort,
            )?)));
        }
        let moves_as_one =
            bodies.windows(2).all(|pair| pair[0].travel(period) == pair[1].travel(period));
        match (Ash { bodies, time: since, period }).identify(
            &mut shapes,
            &self.snapshots,
            effort,
        )? {
            Some(Identity::Settles(ash)) if ash.lifespan == 0 && moves_as_one => {
                cycle::identify(&self.snapshots[0].1, period, control, effort)
            }
            identity => Ok(identity),
        }
    }
}

/// The least lag at which populations are regular, if they show it three times over.
fn period_of(populations: &[u64]) -> Option<u64> {
    (1..=populations.len().saturating_sub(16) / 3)
        .find(|&lag| is_regular(populations, lag))
        .map(|lag| lag as u64)
}
