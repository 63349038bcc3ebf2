//! The tile engine, which computes only what is happening.
//!
//! Cells lie on a `field` of small bitmaps, of which only those that change are visited. Ships in
//! free flight leave it for a `fleet`, where they cost nothing until they meet something; the
//! `spotter` finds them. When no tile is awake, time skips to the next ship that is due.

mod arena;
mod axis;
mod cells;
mod district;
mod envelope;
mod field;
mod fleet;
mod halo;
#[cfg(test)]
mod invariants;
mod layout;
mod map;
mod set;
mod special;
mod spotter;
mod step;
mod survey;
mod survivors;
mod tally;
#[cfg(test)]
mod tests;
mod threads;
mod visit;
mod walls;

use std::sync::Arc;

use fearless_simd::Level;

pub(crate) use self::arena::Arena;
pub(crate) use self::envelope::Envelope;
use self::field::Field;
use self::fleet::Fleet;
use self::layout::MARGIN;
use self::map::TileMap;
use self::spotter::Spotter;
use self::survivors::Survivors;
use super::frame::Frame;
use super::kernel::Kernel;
use super::walls::Walls;
use crate::error::Result;
use crate::flight::Time;
use crate::geometry::{Cell, Rect, Zone};
use crate::platform::{Brake, Budget, ThreadPool, Threads};
use crate::quadtree::{Patch, PatchVisitor, widening};
use crate::rule::{Rule, Topology};

/// How many tiles are visited between looks at the clock: some 25 µs of work.
const VISITS_PER_POLL: u64 = 1024;

/// How many tiles are searched for ships, or ships inspected, between looks at the clock.
const SHIPS_PER_POLL: usize = 1024;

/// A run shorter than this would not repay the launch of a ship.
const SHORTEST_FLIGHT: u64 = 2048;

#[derive(Clone)]
pub(crate) struct Tiles {
    field: Field,
    fleet: Fleet,
    /// The grid, if the field has a halo round it.
    twisted: Option<Topology>,
    /// There is none on a bounded grid or under a rule that strobes, where ships stay on tiles.
    spotter: Option<Spotter>,
    threads: Threads,
    /// The part of the patrols' work that went on great numbers of new ships.
    first_patrols: u64,
    /// Whether the next patrol is the first of some ships.
    has_launched: bool,
    /// The work at the next look at the brake. It outlasts a pause, which so changes nothing.
    next_poll: u64,
    /// The counts for the last steps, if they were counted.
    survivors: Option<Survivors>,
}

impl Tiles {
    pub(crate) const BYTES_PER_TILE: u64 = TileMap::BYTES_PER_TILE;

    pub(crate) fn new(
        rule: &Rule,
        budget: Budget,
        kernel: Kernel,
        threads: Threads,
        simd: Level,
    ) -> Self {
        let twisted = Some(rule.topology()).filter(|grid| grid.is_twisted());
        let plane = twisted.map_or(rule.topology(), |grid| grid.with_halo());
        Self {
            twisted,
            field: Field::new(plane, budget, kernel, simd),
            fleet: Fleet::new(budget),
            spotter: rule.is_uniform().then(|| Spotter::new(*rule)),
            threads,
            first_patrols: 0,
            has_launched: false,
            next_poll: VISITS_PER_POLL,
            survivors: None,
        }
    }

    /// No more ships are launched.
    pub(crate) fn keep_ships_on_tiles(&mut self) {
        self.spotter = None;
    }

    /// For tiles that have neither stepped nor launched a ship, and never will launch one.
    pub(super) fn set_walls(&mut self, walls: &Walls) -> Result<()> {
        self.field.map.set_walls(walls)
    }

    /// Makes room for the cells of so many leaves, if they lie close together.
    pub(crate) fn reserve_for_leaves(&mut self, leaves: usize) {
        // Nine leaves cover four tiles, and a fifth lets the pattern spread.
        self.field.map.reserve(leaves / 9 * 5);
    }

    /// Fills a new board for a run of so many generations. `cells` is given a pen, and must not
    /// draw any cell twice.
    pub(crate) fn load(
        &mut self,
        generations: u64,
        cells: impl FnOnce(PatchVisitor<'_>) -> Result<()>,
    ) -> Result<()> {
        let Self { field, fleet, twisted, .. } = self;
        let Some(spotter) = self.spotter.as_mut().filter(|_| generations >= SHORTEST_FLIGHT) else {
            cells(&mut |patch| field.draw(patch))?;
            return if twisted.is_some() { halo::clear(field) } else { Ok(()) };
        };
        cells(&mut |patch| {
            let rest = spotter.intercept(patch, field, fleet);
            fleet.share_budget(field);
            field.draw(rest.patch((patch.x, patch.y)))
        })?;
        spotter.renew_curiosity();
        // Where many patches held whole ships, many more ships lie across two.
        if fleet.roster.len() > field.map.len() / 16 {
            spotter.start_round(field.map.iter().map(|(tile, _)| tile));
        }
        Ok(())
    }

    /// The tiles and the ships.
    pub(crate) fn tile_count(&self) -> usize {
        self.field.map.len() + self.ship_count()
    }

    pub(crate) fn ship_count(&self) -> usize {
        self.fleet.roster.len()
    }

    /// The work so far, in visits to a tile.
    pub(crate) fn work(&self) -> u64 {
        self.visits() + self.investment()
    }

    /// The work so far that more generations would repeat, in visits to a tile.
    pub(crate) fn visits(&self) -> u64 {
        self.field.visits + self.fleet.work - self.first_patrols
    }

    /// The work so far on getting ships into the air, in visits to a tile.
    pub(crate) fn investment(&self) -> u64 {
        self.first_patrols + self.spotter.as_ref().map_or(0, |spotter| spotter.work)
    }

    /// Whether the board is certain to repeat every eight generations.
    pub(crate) fn is_asleep(&self) -> bool {
        self.field.is_asleep() && self.ship_count() == 0
    }

    pub(crate) fn set_budget(&mut self, budget: Budget) {
        self.fleet.budget = budget;
        self.fleet.share_budget(&mut self.field);
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.field.map.memory_used() + self.fleet.roster.memory_used()
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on. Each call makes progress.
    pub(crate) fn advance(&mut self, remaining: &mut u64, brake: Brake<'_>) -> Result<()> {
        self.survivors = None;
        while *remaining > 0 {
            // Entering the pool takes microseconds, so it is done once for many steps.
            let paused = match self.pool(*remaining) {
                Some(pool) => pool.install(|| self.run(remaining, brake, true)),
                None => self.run(remaining, brake, false),
            };
            if paused? {
                break;
            }
        }
        self.field.recount();
        Ok(())
    }

    /// The pool, if it pays. Patrols run on one thread, and if they take longer than the steps the
    /// others fall asleep meanwhile.
    fn pool(&self, generations: u64) -> Option<Arc<ThreadPool>> {
        let is_mostly_tiles = self.fleet.work - self.first_patrols <= self.field.visits;
        let pays = is_mostly_tiles && threads::pool_pays(self.field.busy_tiles(), generations);
        pays.then(|| self.threads.pool().cloned())?
    }

    /// Steps until done, or paused, which it reports, or until it is time to enter the pool.
    fn run(&mut self, remaining: &mut u64, brake: Brake<'_>, in_pool: bool) -> Result<bool> {
        while *remaining > 0 {
            if !self.tend_ships((*remaining).min(MARGIN.into()) as u32, brake)? {
                return Ok(true);
            }
            if !(self.field.is_asleep() && self.skip(remaining)) {
                self.step(remaining, in_pool)?;
            }
            if self.is_poll_due() {
                if brake.is_on_at(self.work()) {
                    return Ok(true);
                }
                if !in_pool && self.pool(*remaining).is_some() {
                    break;
                }
            }
        }
        Ok(false)
    }

    fn is_poll_due(&mut self) -> bool {
        let is_due = self.work() >= self.next_poll;
        if is_due {
            self.next_poll = self.work() + VISITS_PER_POLL;
        }
        is_due
    }

    fn step(&mut self, remaining: &mut u64, in_pool: bool) -> Result<()> {
        let generations = self.step_field((*remaining).min(MARGIN.into()) as u32, in_pool)?;
        *remaining -= u64::from(generations);
        self.fleet.advance(generations, &mut self.field);

        self.probe(*remaining);
        Ok(())
    }

    fn step_field(&mut self, generations: u32, in_pool: bool) -> Result<u32> {
        match self.twisted {
            Some(grid) => halo::step(grid, &mut self.field, in_pool),
            None => self.field.step(generations, in_pool),
        }
    }

    /// Makes so many generations of tiles that have no ships, and launches none.
    pub(crate) fn run_without_ships(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -=
                u64::from(self.step_field(generations.min(MARGIN.into()) as u32, false)?);
        }
        self.field.recount();
        Ok(())
    }

    /// Makes one generation, and returns how many cells lived through it.
    pub(crate) fn step_counting_survivors(&mut self) -> Result<u64> {
        let mut survivors = self.survivors.take().unwrap_or_default();
        self.tend_ships(1, Brake::NONE)?;
        let generations = match self.pool(1) {
            Some(pool) => pool.install(|| self.step_field(1, true)),
            None => self.step_field(1, false),
        };
        self.fleet.advance(generations?, &mut self.field);
        // A ship that the probe launches need not have been one a generation ago.
        let count = survivors.count(&self.field) + self.fleet.roster.survivors();
        self.survivors = Some(survivors);
        self.probe(0);
        self.field.recount();
        Ok(count)
    }

    /// Looks for ships to launch, if that is due.
    fn probe(&mut self, remaining: u64) {
        // Whoever has come far in small steps will probably go on.
        if let Some(spotter) = &mut self.spotter
            && spotter.is_probe_due(&self.field)
            && self.fleet.roster.time.max(remaining.into()) >= SHORTEST_FLIGHT.into()
        {
            spotter.probe(&mut self.field, &mut self.fleet);
        }
    }

    /// Launches and lands ships until a step can be made. It returns false if the brake came first.
    fn tend_ships(&mut self, generations: u32, brake: Brake<'_>) -> Result<bool> {
        while let Some(spotter) = self.spotter.as_mut().filter(|it| it.is_on_a_round()) {
            spotter.go_on(SHIPS_PER_POLL, &mut self.field, &mut self.fleet);
            self.has_launched = true;
            if spotter.is_on_a_round() && brake.is_on() {
                return Ok(false);
            }
        }
        loop {
            let work = self.fleet.work;
            let is_done = self.fleet.patrol(&mut self.field, generations, SHIPS_PER_POLL)?;
            if self.has_launched || !is_done {
                self.first_patrols += self.fleet.work - work;
                self.fleet.share_budget(&mut self.field);
            }
            self.has_launched &= !is_done;
            if is_done || brake.is_on() {
                return Ok(is_done);
            }
        }
    }

    /// Passes over the time in which sleeping tiles repeat and no ship is due, if there is any.
    fn skip(&mut self, remaining: &mut u64) -> bool {
        let calm =
            (self.fleet.calm_until() - self.fleet.roster.time).min((*remaining).into()) as u64;
        let skipped = calm - calm % u64::from(2 * MARGIN);
        *remaining -= skipped;
        self.fleet.roster.time += Time::from(skipped);
        self.field.visits += 1;
        skipped > 0
    }

    pub(crate) fn population(&self) -> u64 {
        self.field.population() + self.fleet.roster.population()
    }

    /// Hashes of the cells of at most `most` tiles, spread evenly over those that were last busy.
    pub(crate) fn sample(&self, most: usize) -> impl Iterator<Item = u64> {
        self.field.sample(most)
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        let (mut is_alive, place) = (self.field.get(cell), Zone::of(cell));
        let look = |_: &_, patch: Patch<'_>| {
            is_alive |= Frame::of(patch, place.min).0[0] & 1 == 1;
            Ok(())
        };
        self.fleet.roster.for_each_ship(Some(place), look).is_ok() && is_alive
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let mut bounds = self.field.bounds();
        self.fleet.roster.for_each_ship(None, |_, patch| widening(&mut bounds)(patch)).ok()?;
        bounds.map(Rect::from)
    }

    /// Visits at least the live cells in `window`, or all of them.
    pub(crate) fn for_each_patch(
        &self,
        window: Option<Rect>,
        visit: PatchVisitor<'_>,
    ) -> Result<()> {
        let zone = window.filter(|&window| window != Rect::EVERYTHING).map(Zone::from);
        self.fleet.roster.for_each_ship(zone, |_, patch| visit(patch))?;
        self.field.for_each_patch(window, visit)
    }

    /// Brings the live cells of a patch to life. Those outside the grid are left out.
    pub(crate) fn draw(&mut self, patch: Patch<'_>) -> Result<()> {
        self.edit(patch, Field::draw)
    }

    pub(crate) fn erase(&mut self, patch: Patch<'_>) -> Result<()> {
        self.edit(patch, Field::erase)
    }

    /// Makes the tiles that a patch needs, so that drawing it cannot fail.
    pub(crate) fn reserve(&mut self, patch: Patch<'_>) -> Result<()> {
        self.edit(patch, Field::reserve)
    }

    fn edit(
        &mut self,
        patch: Patch<'_>,
        change: fn(&mut Field, Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        if self.ship_count() > 0
            && let Some(zone) = patch.zone()
        {
            self.fleet.clear(zone, &mut self.field)?;
            self.fleet.disturb(zone);
        }
        change(&mut self.field, patch)
    }
}
