//! Spaceships that fly by arithmetic, off the tiles.
//!
//! Escaped gliders would otherwise be most of the work in any methuselah. When a few tiles with
//! no neighbours hold the same cells as a step ago, but moved, those cells are *launched*: the
//! tiles are freed, and the ship is only counted along. It *lands* on tiles again before anything
//! could touch it, which is judged from the speed of light for tiles and exactly for other ships.

use std::ops::RangeInclusive;

use super::MARGIN;
use super::map::District;
use crate::geometry::Cell;

/// How many steps a ship flies between looks at the tiles round it.
const LEG: i64 = 8;

/// How far a ship can spread within a step, and then still be felt.
const AURA: i64 = MARGIN as i64 + 2;

#[derive(Clone)]
pub(super) struct Ship {
    /// The cells, and the columns and rows that it can touch, as they would be at time 0.
    cells: Vec<Cell>,
    hull: [(i64, i64); 2],
    /// How far it moves in a step.
    travel: [i64; 2],
    /// When it may first touch another ship.
    meeting: i64,
}

impl Ship {
    /// The ship that has gone from `before` to `now`, both in reading order, if it is one.
    pub(super) fn between(before: &[Cell], now: &[Cell], time: i64) -> Option<Self> {
        let (from, to) = before.first().zip(now.first())?;
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let moved = |cell: &Cell, steps: i64| Cell::new(cell.x + steps * dx, cell.y + steps * dy);
        if from == to || !before.iter().map(|cell| moved(cell, 1)).eq(now.iter().copied()) {
            return None;
        }
        let cells: Vec<Cell> = now.iter().map(|cell| moved(cell, -time)).collect();
        let span = |along: fn(&Cell) -> i64| {
            let widen = |(first, last): (i64, i64), at| (first.min(at - AURA), last.max(at + AURA));
            cells.iter().map(along).fold((i64::MAX, i64::MIN), widen)
        };
        let hull = [span(|cell| cell.x), span(|cell| cell.y)];
        Some(Self { cells, hull, travel: [dx, dy], meeting: i64::MAX })
    }

    pub(super) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let [dx, dy] = self.travel.map(|distance| distance * time);
        self.cells.iter().map(move |cell| Cell::new(cell.x + dx, cell.y + dy))
    }

    /// The districts from which a tile could reach the ship in the leg that starts at `time`.
    pub(super) fn surroundings(&self, time: i64) -> impl Iterator<Item = District> + use<> {
        let [columns, rows] = [0, 1].map(|axis| -> RangeInclusive<i64> {
            let ((first, last), travel) = (self.hull[axis], self.travel[axis]);
            let (start, end, light) = (travel * time, travel * (time + LEG), LEG * MARGIN as i64);
            first + start.min(end) - light..=last + start.max(end) + light
        });
        District::covering(columns, rows)
    }

    /// The first time from `time` on at which the two hulls may overlap.
    fn meets(&self, other: &Self, time: i64) -> Option<i64> {
        let (mut earliest, mut latest) = (time, i64::MAX);
        for axis in 0..2 {
            let ((first, last), (other_first, other_last)) = (self.hull[axis], other.hull[axis]);
            let (near, far) = (other_first - last, other_last - first);
            match self.travel[axis] - other.travel[axis] {
                0 if near <= 0 && far >= 0 => {}
                0 => return None,
                closing => {
                    let (a, b) = (near / closing, far / closing);
                    (earliest, latest) = (earliest.max(a.min(b) - 1), latest.min(a.max(b) + 1));
                }
            }
        }
        (earliest <= latest).then_some(earliest)
    }
}

#[derive(Clone, Default)]
pub(super) struct Fleet {
    ships: Vec<Ship>,
    /// The steps so far. Those that a ship flies are all of the greatest length.
    pub(super) time: i64,
    /// Until this time, no ship can touch anything.
    clear_until: i64,
}

impl Fleet {
    /// Each launch is checked against every other ship, so there cannot be too many.
    pub(super) const CAPACITY: usize = 1024;

    pub(super) fn len(&self) -> usize {
        self.ships.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ships.is_empty()
    }

    pub(super) fn population(&self) -> u64 {
        self.ships.iter().map(|ship| ship.cells.len() as u64).sum()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.ships.iter().flat_map(|ship| ship.cells_at(self.time))
    }

    pub(super) fn launch(&mut self, mut ship: Ship) {
        for other in &mut self.ships {
            // Ships of one velocity were apart in the last step, and so are in every step.
            if other.travel != ship.travel
                && let Some(meeting) = ship.meets(other, self.time)
            {
                (ship.meeting, other.meeting) =
                    (ship.meeting.min(meeting), other.meeting.min(meeting));
            }
        }
        self.ships.push(ship);
        self.clear_until = self.time;
    }

    /// The ships that cannot fly the next step, last first. If there are some, ask again once they
    /// have landed, since they may then threaten others.
    pub(super) fn in_danger(&mut self, has_tiles: impl Fn(District) -> bool) -> Vec<usize> {
        if self.time < self.clear_until {
            return Vec::new();
        }
        let threatened = |ship: &Ship| {
            ship.meeting <= self.time + LEG || ship.surroundings(self.time).any(&has_tiles)
        };
        let ships: Vec<usize> =
            (0..self.len()).rev().filter(|&at| threatened(&self.ships[at])).collect();
        if ships.is_empty() {
            self.clear_until = self.time + LEG;
        }
        ships
    }

    pub(super) fn cells_of(&self, ship: usize) -> Vec<Cell> {
        self.ships[ship].cells_at(self.time).collect()
    }

    /// Only ships after this one change their numbers.
    pub(super) fn remove(&mut self, ship: usize) {
        self.ships.swap_remove(ship);
    }
}
