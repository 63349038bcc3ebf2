//! The hash map of tiles, their bitmaps, and the links that spare a step from looking them up.

use std::sync::Arc;

use fearless_simd::Level;

use super::axis::Axis;
use super::district::{District, Residents};
use super::layout::{Phase, Position, Sides, TileId};
use super::step::Step;
use super::tally::Tally;
use super::walls::Masks;
use crate::engine::kernel::Block;
use crate::error::Result;
use crate::hash::HashMap;
use crate::platform::{Budget, Buffer};
use crate::rule::Topology;

/// What a tile needs in order to step from one phase.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// The tiles that it reads, which are also those that read its result.
    pub(super) neighbours: [TileId; 3],
    pub(super) absent: Sides,
    /// Whether a wall or a seam is near.
    pub(super) special: bool,
}

impl Links {
    fn set(&mut self, side: usize, tile: TileId) {
        self.neighbours[side] = tile;
        self.absent = self.absent & !(1 << side) | u8::from(tile == TileId::ABSENT) << side;
    }
}

#[derive(Clone)]
pub(super) struct TileMap {
    pub(super) x: Axis,
    pub(super) y: Axis,
    /// The cells of every slot, in the even and in the odd phase.
    pub(super) planes: [Buffer<Block>; 2],
    pub(super) links: [Vec<Links>; 2],
    pub(super) tallies: [Tally; 2],
    /// Where the tile in each slot is. A free slot has none.
    pub(super) positions: Vec<Option<Position>>,
    /// The districts that have any tiles.
    districts: HashMap<District, Residents>,
    /// Those that have gained their first tile or lost their last, for the owner to take.
    pub(super) changed_districts: Vec<District>,
    free: Vec<TileId>,
    pub(super) masks: Option<Arc<Masks>>,
    pub(super) budget: Budget,
}

impl TileMap {
    /// Two blocks, two links, a position and a generous share of the hash map.
    pub(super) const BYTES_PER_TILE: u64 = 384;

    pub(super) fn new(topology: Topology, budget: Budget) -> Self {
        Self {
            x: Axis::new(topology.x),
            y: Axis::new(topology.y),
            planes: [(); 2].map(|()| Buffer::Heap(vec![Block::EMPTY])),
            links: [(); 2].map(|()| vec![Links::default()]),
            tallies: Default::default(),
            positions: vec![None],
            districts: HashMap::default(),
            changed_districts: Vec::new(),
            free: Vec::new(),
            masks: None,
            budget,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.positions.len() - 1 - self.free.len()
    }

    pub(super) fn memory_used(&self) -> u64 {
        let masks = self.masks.as_ref().map_or(0, |masks| masks.allocation_size());
        self.positions.len() as u64 * Self::BYTES_PER_TILE + masks as u64
    }

    /// What it takes to make the last step again, which was from `phase`, with another length.
    pub(super) fn replay(&self, simd: Level, phase: Phase, generations: u32) -> Step<'_> {
        Step {
            simd,
            phase,
            generations,
            source: &self.planes[phase as usize],
            links: &self.links[phase as usize],
            positions: &self.positions,
            axes: (&self.x, &self.y),
            masks: self.masks.as_deref(),
        }
    }

    pub(super) fn get(&self, position: Position) -> Option<TileId> {
        let (district, [column, row]) = District::of(position);
        Some(self.residents(district)?[row][column]).filter(|&tile| tile != TileId::ABSENT)
    }

    pub(super) fn residents(&self, district: District) -> Option<&Residents> {
        self.districts.get(&district)
    }

    pub(super) fn districts(&self) -> impl Iterator<Item = District> {
        self.districts.keys().copied()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (TileId, Position)> {
        (0..).zip(&self.positions).filter_map(|(slot, position)| Some((TileId(slot), (*position)?)))
    }

    pub(super) fn neighbours(&self, tile: Position, phase: Phase) -> [Position; 3] {
        let (x, y) = (self.x.neighbour(tile.x, phase), self.y.neighbour(tile.y, phase));
        [Position { x, ..tile }, Position { y, ..tile }, Position { x, y }]
    }

    /// The positions on some sides of a tile.
    pub(super) fn beside(
        &self,
        tile: TileId,
        sides: Sides,
        phase: Phase,
    ) -> impl Iterator<Item = Position> {
        let all = self.positions[tile.slot()].map(|position| self.neighbours(position, phase));
        let all = (0..).zip(all.into_iter().flatten());
        all.filter(move |(side, _)| sides >> side & 1 == 1).map(|(_, at)| at)
    }

    /// Adds an empty tile where there is none.
    pub(super) fn insert(&mut self, position: Position) -> Result<TileId> {
        let tile = match self.free.pop() {
            Some(tile) => tile,
            None => self.new_slot()?,
        };
        let (district, [column, row]) = District::of(position);
        let residents = self.districts.entry(district).or_insert_with(|| {
            self.changed_districts.push(district);
            Residents::default()
        });
        residents[row][column] = tile;
        self.positions[tile.slot()] = Some(position);
        for phase in [Phase::Even, Phase::Odd] {
            let ordinary =
                self.x.is_ordinary(position.x, phase) && self.y.is_ordinary(position.y, phase);
            let is_masked =
                self.masks.as_ref().is_some_and(|it| it.contains_key(&(position, phase)));
            self.links[phase as usize][tile.slot()].special = !ordinary || is_masked;
            for (side, beside) in self.neighbours(position, phase).into_iter().enumerate() {
                let neighbour = self.get(beside).unwrap_or(TileId::ABSENT);
                self.links[phase as usize][tile.slot()].set(side, neighbour);
                self.links[phase.other() as usize][neighbour.slot()].set(side, tile);
            }
        }
        Ok(tile)
    }

    /// Makes room for so many slots at once, since growing in steps leaves freed copies behind.
    pub(super) fn reserve(&mut self, slots: usize) {
        let slots = slots.min(self.most_slots());
        // These are only hints: `new_slot` finds out if there is really no room.
        for plane in self.planes.iter_mut().filter(|plane| plane.len() < slots) {
            _ = plane.resize(slots);
            plane.trim();
        }
        let more = slots.saturating_sub(self.positions.len());
        self.links.iter_mut().for_each(|links| _ = links.try_reserve(more));
        _ = self.positions.try_reserve(more);
    }

    fn most_slots(&self) -> usize {
        (self.budget.bytes() / Self::BYTES_PER_TILE).min(u32::MAX.into()) as usize
    }

    fn new_slot(&mut self) -> Result<TileId> {
        let (slot, most) = (self.positions.len(), self.most_slots());
        if slot >= most {
            return Err(self.budget.exceeded());
        }
        // Planes never shrink, so a new slot is empty already. Left unwritten, the second plane
        // takes no memory until the first step, when the tree that the cells came from is gone.
        for plane in &mut self.planes {
            if slot == plane.len() {
                plane.resize((2 * slot).max(32).min(most)).map_err(|_| self.budget.exceeded())?;
            }
            #[cfg(test)]
            assert!(plane[slot].is_empty());
        }
        self.links.iter_mut().for_each(|links| links.push(Links::default()));
        self.tallies.iter_mut().for_each(|tally| tally.fit(slot + 1));
        self.positions.push(None);
        Ok(TileId(slot as u32))
    }

    /// Frees the tiles that are empty in both phases, except those that are `needed`.
    pub(super) fn sweep(&mut self, needed: impl Fn(TileId) -> bool) {
        for tile in (1..self.positions.len() as u32).rev().map(TileId) {
            if !needed(tile)
                && let Some(position) = self.positions[tile.slot()]
                && self.planes.iter().all(|plane| plane[tile.slot()].is_empty())
            {
                self.remove(tile, position);
            }
        }
    }

    fn remove(&mut self, tile: TileId, position: Position) {
        let (district, [column, row]) = District::of(position);
        let residents = self.districts.entry(district).or_default();
        residents[row][column] = TileId::ABSENT;
        if *residents == Residents::default() {
            self.districts.remove(&district);
            self.changed_districts.push(district);
        }
        self.positions[tile.slot()] = None;
        self.free.push(tile);
        for phase in [Phase::Even, Phase::Odd] {
            self.tallies[phase as usize].stale.insert(tile);
            let neighbours = self.links[phase as usize][tile.slot()].neighbours;
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                self.links[phase.other() as usize][neighbour.slot()].set(side, TileId::ABSENT);
            }
        }
    }
}
