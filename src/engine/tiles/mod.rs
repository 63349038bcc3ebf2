//! The tile engine: a hash map of 24×24 bitmaps, stepped four generations at a time.
//!
//! Four generations of a 32×32 block leave its middle 24×24 right. Tiles are *staggered*: in the
//! odd phase each lies four cells further right and down than in the even one. A step so reads
//! only a tile and three neighbours, first to the south-east and then to the north-west:
//!
//! ```text
//! even  |        tile 0        |        tile 1        |
//! odd       |        tile 0        |        tile 1        |
//!       |<--- read to make odd tile 0 --->|
//! ```
//!
//! Each tile keeps a bitmap for each phase. When a step writes the same cells as were there two
//! steps ago, the tiles that read them would also write what they already hold, so they sleep.
//! Still lifes and periods 2, 4 and 8 thus cost nothing. Lone ships leave the tiles for a `fleet`.
//!
//! The invariant: a tile that is absent or asleep already holds its next state, provided that
//! the coming step is as long as the last one from the same phase.

mod axis;
mod cells;
mod fleet;
mod launch;
mod map;
mod set;
mod special;
mod tally;
mod threads;
mod visit;

use fearless_simd::Level;

use self::axis::Axis;
use self::fleet::Fleet;
use self::map::{Position, Sides, TileId, TileMap};
use self::set::{Group, TileSet};
pub(crate) use self::threads::Threads;
use self::visit::{Share, Step, Worker};
use super::kernel::{Bits, Kernel};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::rule::Topology;
use crate::simd::dispatch;
use crate::stop::Brake;

/// The cells round a tile that a step reads and spoils, and so the most generations in a step.
const MARGIN: u32 = 4;

/// The side of a tile.
const SPAN: u32 = 24;

/// How many tiles are visited between looks at the clock: some 50 µs of work.
const VISITS_PER_POLL: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Even,
    Odd,
}

impl Phase {
    fn other(self) -> Self {
        if self == Self::Even { Self::Odd } else { Self::Even }
    }

    fn shift(self) -> u32 {
        self as u32 * MARGIN
    }
}

#[derive(Clone)]
pub(crate) struct Tiles {
    map: TileMap,
    fleet: Fleet,
    phase: Phase,
    /// The length of the last step from each phase, if sleeping tiles can rely on it.
    last_steps: [Option<u32>; 2],
    /// The first worker also keeps the set of tiles that are awake.
    workers: Vec<Worker>,
    /// Tiles that are awake but do not exist yet.
    wanted: Vec<Position>,
    /// Tiles changed by hand since the last step. They did not come from the other phase, so
    /// they must be worked out again in the step after next.
    edited: Option<TileSet>,
    queue: Vec<Group>,
    threads: Threads,
    /// The number of tiles, and the number of visits, at which empty tiles are next freed.
    next_sweep: (usize, u64),
    visits: u64,
    near_the_end_of_i64: bool,
    topology: Topology,
    simd: Level,
}

impl Tiles {
    pub(crate) const BYTES_PER_TILE: u64 = TileMap::BYTES_PER_TILE;

    pub(crate) fn new(
        topology: Topology,
        budget: Budget,
        kernel: Kernel,
        threads: Threads,
        simd: Level,
    ) -> Self {
        let mut worker = Worker::new(kernel);
        worker.woken.fit(1);
        Self {
            map: TileMap::new(topology, budget),
            fleet: Fleet::default(),
            phase: Phase::Even,
            last_steps: [None; 2],
            workers: vec![worker],
            wanted: Vec::new(),
            edited: None,
            queue: Vec::new(),
            threads,
            next_sweep: (0, 0),
            visits: 0,
            near_the_end_of_i64: false,
            topology,
            simd,
        }
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.map.len() + self.fleet.len()
    }

    pub(crate) fn ship_count(&self) -> usize {
        self.fleet.len()
    }

    /// How many tiles the last step visited.
    fn busy_tiles(&self) -> usize {
        self.queue.iter().map(Group::len).sum()
    }

    /// The work so far, in visits to a tile.
    pub(crate) fn visits(&self) -> u64 {
        self.visits
    }

    pub(crate) fn set_budget(&mut self, budget: Budget) {
        self.map.budget = budget;
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.map.memory_used()
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on. It makes at least one step.
    pub(crate) fn advance(&mut self, remaining: &mut u64, brake: Brake<'_>) -> Result<()> {
        while *remaining > 0 {
            // Entering the pool takes microseconds, so it is done once for many steps.
            let paused = match self.threads.pool_for(self.busy_tiles(), *remaining) {
                Some(pool) => pool.install(|| self.run(remaining, brake, true)),
                None => self.run(remaining, brake, false),
            };
            if paused? {
                break;
            }
        }
        let phase = self.phase as usize;
        self.map.tallies[phase].recount(self.simd, &self.map.planes[phase]);
        Ok(())
    }

    /// Steps until done, or paused, which it reports, or until it is time to enter the pool.
    fn run(&mut self, remaining: &mut u64, brake: Brake<'_>, in_pool: bool) -> Result<bool> {
        let (mut since_poll, mut idle_steps) = (0, 0);
        while *remaining > 0 {
            let (generations, visited) =
                self.step((*remaining).min(MARGIN.into()) as u32, in_pool)?;
            *remaining -= u64::from(generations);
            idle_steps = if visited == 0 && self.fleet.is_empty() { idle_steps + 1 } else { 0 };
            if idle_steps == 2 {
                *remaining %= u64::from(2 * MARGIN);
            }
            since_poll += visited + 4 + self.map.positions.len() / 1024 + self.fleet.len() / 8;
            if since_poll >= VISITS_PER_POLL {
                since_poll = 0;
                if brake.is_on() {
                    return Ok(true);
                }
                if !in_pool && self.threads.pool_for(visited, *remaining).is_some() {
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Makes one step of at most `generations`, and returns its length and the tiles visited.
    fn step(&mut self, generations: u32, in_pool: bool) -> Result<(u32, usize)> {
        if self.map.len() > self.next_sweep.0 || self.visits > self.next_sweep.1 {
            self.sweep();
            if generations == MARGIN && self.make_wanted_tiles().is_ok() {
                self.launch_ships();
            }
        }
        let generations = self.prepare(generations).or_else(|_| {
            self.sweep();
            self.prepare(generations)
        })?;

        let awake = &mut self.workers[0].woken;
        awake.0[0] &= !1; // Nothing wakes the stand-in for absent tiles.
        let visited = awake.drain_into(&mut self.queue);
        self.map.tallies[self.phase.other() as usize].stale.extend(&self.queue);
        let [even, odd] = &mut self.map.planes;
        let (source, target) = if self.phase == Phase::Even { (even, odd) } else { (odd, even) };
        let step = Step {
            simd: self.simd,
            phase: self.phase,
            generations,
            source,
            links: &self.map.links[self.phase as usize],
            positions: &self.map.positions,
            axes: (&self.map.x, &self.map.y),
        };
        let whole = Share { groups: &self.queue, target, first: 0 };
        let sharers = if in_pool { threads::sharers(visited) } else { 1 };
        threads::run(&step, whole, visited, &mut self.workers, sharers);

        for worker in &mut self.workers[..sharers] {
            for (tile, sides) in worker.spilled.drain(..) {
                self.wanted.extend(self.map.beside(tile, sides, self.phase));
            }
        }
        if let Some(mut edited) = self.edited.take() {
            self.workers[0].woken.absorb(&mut edited);
        }
        // A step itself costs about two visits, and so do sixteen ships.
        self.visits += (visited + 2 + self.fleet.len() / 8) as u64;
        self.fleet.time += 1;
        self.phase = self.phase.other();
        if self.near_the_end_of_i64 && !self.is_within_i64() {
            // The other plane still holds the generation before.
            (self.phase, self.last_steps) = (self.phase.other(), [None; 2]);
            return Err(Error::CoordinateOverflow);
        }
        Ok((generations, visited))
    }

    /// Restores the invariant for a step of at most `generations`, and returns its length.
    fn prepare(&mut self, generations: u32) -> Result<u32> {
        loop {
            self.make_wanted_tiles()?;
            let generations = if self.near_the_end_of_i64 { 1 } else { generations };
            if self.land_ships_in_danger(generations)? {
                continue;
            }
            if self.last_steps[self.phase as usize].replace(generations) == Some(generations) {
                return Ok(generations);
            }
            self.wake_all();
        }
    }

    fn make_wanted_tiles(&mut self) -> Result<()> {
        while let Some(&position) = self.wanted.last() {
            let tile = self.tile_at(position)?;
            self.workers[0].woken.insert(tile);
            self.wanted.pop();
        }
        Ok(())
    }

    fn wake_all(&mut self) {
        let (written_from, links) = (self.phase.other(), &self.map.links);
        let plane = &self.map.planes[self.phase as usize];
        dispatch!(self.simd, simd => for (tile, _) in self.map.iter() {
            self.workers[0].woken.insert(tile);
            let link = links[written_from as usize][tile.slot()];
            let cells = Bits::load(simd, &plane[tile.slot()]);
            let (occupied, sides) = visit::reach(cells, written_from == Phase::Even);
            let sides: Sides = if link.special && occupied { 0b111 } else { sides };
            if sides & link.absent != 0 {
                self.wanted.extend(self.map.beside(tile, sides & link.absent, written_from));
            }
        });
    }

    /// The tile at a position, made if need be.
    fn tile_at(&mut self, position: Position) -> Result<TileId> {
        if let Some(tile) = self.map.get(position) {
            return Ok(tile);
        }
        let tile = self.map.insert(position)?;
        self.workers[0].woken.fit(self.map.positions.len());
        self.near_the_end_of_i64 |=
            [position.x, position.y].into_iter().any(Axis::is_near_the_end_of_i64);
        Ok(tile)
    }

    /// Frees empty tiles. It runs seldom enough to cost a constant for each tile made or visited.
    fn sweep(&mut self) {
        if self.edited.is_none() {
            self.map.sweep(|tile| self.workers[0].woken.contains(tile));
        }
        let (tiles, slots) = (self.map.len(), self.map.positions.len());
        if slots > 4 * tiles + 4096
            && let Ok(compact) = self.compacted()
        {
            *self = compact;
        }
        let slots = self.map.positions.len();
        self.next_sweep = (tiles + slots / 2 + 16, self.visits + 64 * slots as u64);
    }

    /// The same cells with no free slots, for a pattern that has died down.
    fn compacted(&self) -> Result<Self> {
        let (kernel, threads) = (self.workers[0].kernel.clone(), self.threads.clone());
        let mut compact = Self::new(self.topology, self.map.budget, kernel, threads, self.simd);
        self.for_each_patch(None, |patch| compact.draw(patch))?;
        Ok(Self { visits: self.visits, ..compact })
    }
}
