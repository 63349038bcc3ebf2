//! The cells that are on tiles, and the step that moves them on.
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
//! Still lifes and periods 2, 4 and 8 thus cost nothing. The module `invariants` says exactly
//! what that relies on.

use fearless_simd::Level;

use super::axis::Axis;
use super::layout::{MARGIN, Phase, Position, Sides, TileId};
use super::map::TileMap;
use super::set::{Group, TileSet};
use super::step::Step;
use super::threads;
use super::visit::{self, Share, Worker};
use crate::engine::kernel::{Bits, Block, Kernel};
use crate::error::{Error, Result};
use crate::platform::{Budget, dispatch};
use crate::rule::Topology;

/// What it costs to make a tile, in visits to one.
const NEW_TILE_COST: u64 = 12;

#[derive(Clone)]
pub(crate) struct Field {
    pub(super) map: TileMap,
    pub(super) phase: Phase,
    /// The length of the last step from each phase, if sleeping tiles can rely on it, and `is_odd`
    /// as it was at its start.
    pub(super) last_steps: [Option<(u32, bool)>; 2],
    /// Under a rule that strobes, whether this generation is an odd number after the first.
    is_odd: bool,
    /// The tiles that the next step visits.
    pub(super) awake: TileSet,
    /// Tiles that are awake but do not exist yet.
    pub(super) wanted: Vec<Position>,
    /// Tiles changed by hand since the last step. They did not come from the other phase, so
    /// they must be worked out again in the step after next.
    pub(super) edited: TileSet,
    has_edits: bool,
    /// Tiles whose next visit a ship may want to hear of. That includes all new ones.
    pub(super) watched: TileSet,
    /// The tiles that the last step visited.
    pub(super) queue: Vec<Group>,
    pub(super) workers: Vec<Worker>,
    /// The work so far, in visits to a tile.
    pub(super) visits: u64,
    /// The number of tiles, and the number of visits, at which empty tiles are next freed.
    next_sweep: (usize, u64),
    near_the_end_of_i64: bool,
    pub(super) topology: Topology,
    pub(super) simd: Level,
}

impl Field {
    pub(super) fn new(topology: Topology, budget: Budget, kernel: Kernel, simd: Level) -> Self {
        Self {
            map: TileMap::new(topology, budget),
            phase: Phase::Even,
            last_steps: [None; 2],
            is_odd: false,
            awake: TileSet(vec![0]),
            wanted: Vec::new(),
            edited: TileSet(vec![0]),
            has_edits: false,
            watched: TileSet(vec![0]),
            queue: Vec::new(),
            workers: vec![Worker::new(kernel)],
            visits: 0,
            next_sweep: (0, 0),
            near_the_end_of_i64: false,
            topology,
            simd,
        }
    }

    /// The tiles that the last step visited.
    pub(super) fn visited(&self) -> impl Iterator<Item = TileId> {
        self.queue.iter().flat_map(|group| group.tiles())
    }

    /// How many they are.
    pub(super) fn busy_tiles(&self) -> usize {
        self.queue.iter().map(Group::len).sum()
    }

    /// Until it has, all the tiles count as awake.
    pub(super) fn has_stepped(&self) -> bool {
        self.last_steps != [None; 2]
    }

    /// Whether every two full steps will leave the tiles as they are.
    pub(super) fn is_asleep(&self) -> bool {
        self.queue.is_empty()
            && !self.has_edits
            && self.last_steps == [Some((MARGIN, self.is_odd)); 2]
    }

    /// Brings the count of the population up to date, so that asking for it is quick.
    pub(super) fn recount(&mut self) {
        let phase = self.phase as usize;
        self.map.tallies[phase].recount(self.simd, &self.map.planes[phase]);
    }

    /// Makes one step of at most `generations`, and returns its length.
    pub(super) fn step(&mut self, generations: u32, in_pool: bool) -> Result<u32> {
        if self.map.len() > self.next_sweep.0 || self.visits > self.next_sweep.1 {
            self.sweep();
        }
        let generations = self.prepare(generations).or_else(|_| {
            self.sweep();
            self.prepare(generations)
        })?;

        self.awake.0[0] &= !1; // Nothing wakes the stand-in for absent tiles.
        let visited = self.awake.drain_into(&mut self.queue);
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
            masks: self.map.masks.as_deref(),
        };
        let whole = Share { groups: &self.queue, target, first: 0 };
        let sharers = if in_pool { threads::sharers(visited) } else { 1 };
        while self.workers.len() < sharers {
            self.workers.push(Worker::new(self.workers[0].kernel.clone()));
        }
        threads::divide(&step, whole, visited, &mut self.workers[..sharers]);

        std::mem::swap(&mut self.awake, &mut self.workers[0].woken);
        for worker in &mut self.workers[..sharers] {
            for (tile, sides) in worker.spilled.drain(..) {
                self.wanted.extend(self.map.beside(tile, sides, self.phase));
            }
        }
        if std::mem::take(&mut self.has_edits) {
            self.awake.absorb(&mut self.edited);
        }
        // A step itself costs about two visits.
        self.visits += visited as u64 + 2;
        self.phase = self.phase.other();
        if self.near_the_end_of_i64 && !self.is_within_i64() {
            // The other plane still holds the generation before.
            (self.phase, self.last_steps) = (self.phase.other(), [None; 2]);
            return Err(Error::CoordinateOverflow);
        }
        if generations % 2 == 1 {
            let ticked = self.workers.iter_mut().map(|worker| worker.kernel.tick());
            self.is_odd ^= ticked.filter(|&has_changed| has_changed).count() > 0;
        }
        Ok(generations)
    }

    /// Restores the invariant for a step of at most `generations`, and returns its length.
    fn prepare(&mut self, generations: u32) -> Result<u32> {
        loop {
            self.make_wanted_tiles()?;
            let generations = if self.near_the_end_of_i64 { 1 } else { generations };
            let step = (generations, self.is_odd);
            if self.last_steps[self.phase as usize].replace(step) == Some(step) {
                return Ok(generations);
            }
            self.wake_all();
        }
    }

    fn make_wanted_tiles(&mut self) -> Result<()> {
        while let Some(&position) = self.wanted.last() {
            let before = self.map.len();
            let tile = self.tile_at(position)?;
            self.visits += NEW_TILE_COST * (self.map.len() - before) as u64;
            self.awake.insert(tile);
            self.wanted.pop();
        }
        Ok(())
    }

    fn wake_all(&mut self) {
        let (written_from, links) = (self.phase.other(), &self.map.links);
        let plane = &self.map.planes[self.phase as usize];
        dispatch!(self.simd, simd => for (tile, _) in self.map.iter() {
            self.awake.insert(tile);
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
    pub(super) fn tile_at(&mut self, position: Position) -> Result<TileId> {
        if let Some(tile) = self.map.get(position) {
            return Ok(tile);
        }
        let tile = self.map.insert(position)?;
        for set in [&mut self.awake, &mut self.edited, &mut self.watched] {
            set.fit(self.map.positions.len());
        }
        self.watched.insert(tile);
        self.near_the_end_of_i64 |=
            [position.x, position.y].into_iter().any(Axis::is_near_the_end_of_i64);
        Ok(tile)
    }

    /// Wakes whatever reads the cells of a tile that have been `changed` by hand.
    pub(super) fn note_edit(&mut self, tile: TileId, changed: &Block) {
        self.map.tallies[self.phase as usize].stale.insert(tile);
        if !self.has_stepped() {
            return;
        }
        self.has_edits = true;
        self.edited.insert(tile);
        self.awake.insert(tile);

        let written_from = self.phase.other();
        let link = self.map.links[written_from as usize][tile.slot()];
        let (_, sides) = dispatch!(self.simd, simd => {
            visit::reach(Bits::load(simd, changed), written_from == Phase::Even)
        });
        let sides: Sides = if link.special { 0b111 } else { sides };
        for side in (0..3).filter(|side| sides >> side & 1 == 1) {
            self.awake.insert(link.neighbours[side]);
        }
        if sides & link.absent != 0 {
            self.wanted.extend(self.map.beside(tile, sides & link.absent, written_from));
            if self.wanted.len() > 4 * self.map.positions.len() {
                self.wanted.sort_unstable();
                self.wanted.dedup();
            }
        }
    }

    /// Frees the tiles that edits have emptied, as soon as they can be.
    pub(super) fn sweep_soon(&mut self) {
        if self.has_stepped() {
            // It takes three steps for both planes to be empty and the tiles asleep.
            self.next_sweep.1 = self.next_sweep.1.min(self.visits + 3 * self.busy_tiles() as u64);
        } else {
            self.sweep();
        }
    }

    /// Frees empty tiles. It runs seldom enough to cost a constant for each tile made or visited.
    fn sweep(&mut self) {
        self.map.sweep(|tile| self.awake.contains(tile));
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
        let kernel = self.workers[0].kernel.clone();
        let mut compact = Self::new(self.topology, self.map.budget, kernel, self.simd);
        compact.map.masks.clone_from(&self.map.masks);
        self.for_each_patch(None, &mut |patch| compact.draw(patch))?;
        let former = self.map.changed_districts.iter().copied().chain(self.map.districts());
        compact.map.changed_districts.extend(former);
        Ok(Self { visits: self.visits, ..compact })
    }
}
