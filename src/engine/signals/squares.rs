//! A grid of squares, by which signals on tracks find each other, and ships know where to land.

use std::ops::{Index, IndexMut};

use super::memo::TrackId;
use crate::engine::ships::KindId;
use crate::flight::{Course, Time, Traffic};
use crate::geometry::{Vector, Zone};
use crate::hash::HashMap;

/// A square is 8×8 blocks, of 8×8 cells each.
pub(super) const SQUARE_BITS: u32 = 6;
const BLOCK_BITS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SquareId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SignalId(pub(super) u32);

/// A bit for each block of a square, row by row.
pub(super) type Blocks = u64;

/// A signal whose track passes through a square, and the blocks that it does.
#[derive(Clone, Copy)]
pub(super) struct Visitor {
    pub(super) id: SignalId,
    /// Its kind of ship, if it was that for a whole period before this track. Two such of one kind
    /// have been through all their phases without touching, and so never will.
    pub(super) steady: Option<KindId>,
    pub(super) blocks: Blocks,
}

#[derive(Clone, Default)]
pub(super) struct Square {
    pub(super) visitors: Vec<Visitor>,
    /// Whether ships land before they come within its reach.
    pub(super) is_hot: bool,
    /// Whether a reaction has started in it since it was last looked at.
    pub(super) is_used: bool,
    pub(super) has_background: bool,
    /// The tracks that pass through it, and perhaps some that have been dropped.
    pub(super) tracks: Vec<(TrackId, Blocks)>,
    place: (i64, i64),
}

impl Square {
    pub(super) fn corner(&self) -> Vector {
        (i128::from(self.place.0) << SQUARE_BITS, i128::from(self.place.1) << SQUARE_BITS)
    }

    pub(super) fn course(&self) -> Course {
        let last = (1 << SQUARE_BITS) - 1;
        Course::still(Zone::new((0, 0), (last, last)).moved(self.corner()))
    }
}

#[derive(Clone, Default)]
pub(super) struct Squares {
    pub(super) all: Vec<Square>,
    ids: HashMap<(i64, i64), SquareId>,
    hot: Traffic<()>,
    /// It grows whenever a square is heated or cools.
    pub(super) epoch: u64,
    pub(super) epoch_after_cooling: u64,
}

impl Squares {
    /// Its lists are taken to have a few entries each.
    const BYTES_PER_SQUARE: usize = size_of::<Square>() + 96;

    pub(super) fn memory_used(&self) -> u64 {
        (self.all.capacity() * Self::BYTES_PER_SQUARE + self.ids.allocation_size()) as u64
            + self.hot.entries() as u64 * Traffic::<()>::BYTES_PER_ENTRY
    }

    pub(super) fn get(&self, place: (i64, i64)) -> Option<&Square> {
        self.ids.get(&place).map(|&id| &self[id])
    }

    /// The squares that some boxes overlap, made if need be, and the blocks that they do.
    pub(super) fn under(
        &mut self,
        zones: impl Iterator<Item = Zone<i64>>,
    ) -> Vec<(SquareId, Blocks)> {
        let (mut found, mut last) = (Vec::<((i64, i64), Blocks)>::new(), None);
        for blocks in zones.map(|zone| zone.map(|at| at >> BLOCK_BITS)) {
            if last.replace(blocks) == Some(blocks) {
                continue;
            }
            for (x, y) in blocks.map(|at| at >> BLOCK_BITS).points() {
                let Zone { min, max } = blocks.moved((-8 * x, -8 * y)).map(|at| at.clamp(0, 7));
                let row = (2 << max.0) - (1 << min.0);
                let mask =
                    (row * 0x0101_0101_0101_0101_u64) >> (8 * (7 - max.1 + min.1)) << (8 * min.1);
                match found.iter_mut().find(|(place, _)| *place == (x, y)) {
                    Some((_, so_far)) => *so_far |= mask,
                    None => found.push(((x, y), mask)),
                }
            }
        }
        found.into_iter().map(|(place, mask)| (self.at(place), mask)).collect()
    }

    fn at(&mut self, place: (i64, i64)) -> SquareId {
        *self.ids.entry(place).or_insert_with(|| {
            self.all.push(Square { place, ..Square::default() });
            SquareId(self.all.len() as u32 - 1)
        })
    }

    /// Makes a square hot, and returns its course unless it was.
    pub(super) fn heat(&mut self, id: SquareId) -> Option<Course> {
        let course = (!std::mem::replace(&mut self[id].is_hot, true)).then(|| self[id].course())?;
        self.hot.insert(course, ());
        self.epoch += 1;
        Some(course)
    }

    /// Lets the squares cool that have nothing in them, and have had no reaction since the last time.
    pub(super) fn cool(&mut self) {
        for square in &mut self.all {
            let is_needed = std::mem::take(&mut square.is_used) || square.has_background;
            if square.is_hot && !is_needed && square.visitors.is_empty() {
                square.is_hot = false;
                self.hot.remove(square.course(), ());
                self.epoch += 1;
                self.epoch_after_cooling = self.epoch;
            }
        }
    }

    /// The first time from `from` on at which a course may be within reach of a hot square.
    pub(super) fn arrival(&mut self, course: Course, from: Time) -> Time {
        self.hot.first_meeting(course, from)
    }

    /// Forgets all tracks, and the cold squares. The others get new numbers.
    pub(super) fn forget_tracks(&mut self) {
        self.all.retain(|square| square.is_hot);
        self.all.shrink_to_fit();
        self.all.iter_mut().for_each(|square| square.tracks = Vec::new());
        self.ids = (0..).zip(&self.all).map(|(id, square)| (square.place, SquareId(id))).collect();
    }
}

impl Index<SquareId> for Squares {
    type Output = Square;

    fn index(&self, id: SquareId) -> &Square {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<SquareId> for Squares {
    fn index_mut(&mut self, id: SquareId) -> &mut Square {
        &mut self.all[id.0 as usize]
    }
}
