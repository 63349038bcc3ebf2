//! All that is remembered: the states that signals have had, their tracks, and how those meet.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut, Range};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::bitmap::{Bitmap, Stored, Words};
use super::squares::{Blocks, SquareId};
use crate::engine::ships::{Catalogue, KindId};
use crate::flight::REACH;
use crate::geometry::Zone;
use crate::hash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StateId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TrackId(u32);

/// A generation of a track, counted from its start.
pub(super) type Moment = (TrackId, u16);

/// A difference in its place, from which a signal can start.
#[derive(Clone)]
pub(super) struct State {
    pub(super) track: Option<TrackId>,
    /// Whether it has the shape of a known ship.
    pub(super) is_ship: bool,
    /// How long it can fly if so, and the epoch of the squares for which that holds.
    pub(super) flight: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub(super) enum Kind {
    /// In every generation it is a ship on its way.
    Leg(KindId),
    /// It never changes, and never ends.
    Still,
    /// It has two generations in turn, and never ends.
    Blinking,
    #[default]
    Reaction,
}

impl Kind {
    pub(super) fn ship(self) -> Option<KindId> {
        if let Self::Leg(ship) = self { Some(ship) } else { None }
    }
}

/// What a state does if no other signal touches it.
#[derive(Clone)]
pub(super) struct Track {
    pub(super) kind: Kind,
    /// Its generations. It has a bitmap for each, and one for how it ends.
    pub(super) length: u16,
    /// Whether it has started since the memo was half full.
    pub(super) is_recent: bool,
    pub(super) start: StateId,
    /// Its bitmaps are placed from the corner of the first.
    origin: (i64, i64),
    first_bitmap: u32,
    footprint: Range<u32>,
    /// The states that it ends as.
    pub(super) successors: Range<u32>,
}

impl Track {
    pub(super) fn is_leg(&self) -> bool {
        self.kind.ship().is_some()
    }

    pub(super) fn is_endless(&self) -> bool {
        matches!(self.kind, Kind::Still | Kind::Blinking)
    }
}

/// A track before it is stored.
#[derive(Clone, Default)]
pub(super) struct Recording {
    pub(super) kind: Kind,
    pub(super) origin: (i64, i64),
    /// One for each generation, and one for how it ends.
    pub(super) bitmaps: Vec<Stored>,
    pub(super) words: Words,
    /// The last of those, in parts.
    pub(super) parts: Vec<Bitmap<'static>>,
}

impl Recording {
    #[inline]
    pub(super) fn cells_at(&self, age: usize) -> Bitmap<'_> {
        self.words.get(self.bitmaps[age], self.origin)
    }

    /// Whether its last bitmap is that of two generations before.
    #[inline]
    pub(super) fn is_repeating(&self) -> bool {
        matches!(*self.bitmaps, [.., before, _, last] if before.zone == last.zone
            && self.words.get(before, (0, 0)) == self.words.get(last, (0, 0)))
    }

    /// The box round each generation.
    pub(super) fn zones(&self) -> impl Iterator<Item = Zone<i64>> {
        let generations = &self.bitmaps[..self.bitmaps.len() - 1];
        generations.iter().map(|it| it.zone.map(i64::from).moved(self.origin))
    }
}

#[derive(Clone, Default)]
pub(super) struct Memo {
    words: Words,
    bitmaps: Vec<Stored>,
    states: Vec<State>,
    /// The cells of each state and their corner, apart from what every event reads.
    shapes: Vec<(Stored, (i64, i64))>,
    index: HashTable<StateId>,
    pub(super) tracks: Vec<Track>,
    footprints: Vec<(SquareId, Blocks)>,
    pub(super) successors: Vec<StateId>,
    /// How long it takes a track that starts to touch one that is under way.
    contacts: HashMap<(TrackId, Moment), u16>,
    /// Far more often it does not. That takes a bit for each of 32 ages, from a multiple of 32.
    misses: HashMap<(TrackId, Moment), u32>,
    /// The first bitmap of the legs of each ship and length, which they share.
    legs: HashMap<(KindId, u16), u32>,
    unions: HashMap<[Moment; 2], StateId>,
}

impl Memo {
    /// The bytes that its contents take. Its lists may have as many again in reserve.
    pub(super) fn size(&self) -> u64 {
        let lists = size_of_val(&*self.words.0)
            + size_of_val(&*self.bitmaps)
            + size_of_val(&*self.states)
            + size_of_val(&*self.shapes)
            + size_of_val(&*self.tracks)
            // Each square lists its tracks too.
            + size_of_val(&*self.footprints) * 2
            + size_of_val(&*self.successors);
        let tables = self.index.allocation_size()
            + self.contacts.allocation_size()
            + self.misses.allocation_size()
            + self.unions.allocation_size();
        (lists + tables) as u64
    }

    /// The one state with these cells.
    pub(super) fn intern(&mut self, cells: &Bitmap<'_>, ships: &Catalogue) -> StateId {
        let hash = hash_of(cells);
        if let Some(&known) = self.index.find(hash, |&id| self.cells(id) == *cells) {
            return known;
        }
        let (id, is_ship) = (StateId(self.states.len() as u32), cells.sighting(ships).is_some());
        self.states.push(State { track: None, is_ship, flight: None });
        self.shapes.push((self.words.store(cells, cells.zone.min), cells.zone.min));
        let rehash = |id: &StateId| {
            let (cells, corner) = self.shapes[id.0 as usize];
            hash_of(&self.words.get(cells, corner))
        };
        *self.index.insert_unique(hash, id, rehash).get()
    }

    pub(super) fn add_track(
        &mut self,
        start: StateId,
        recording: &Recording,
        footprint: &[(SquareId, Blocks)],
        ships: &Catalogue,
    ) -> TrackId {
        let (&Recording { kind, origin, .. }, length) =
            (recording, recording.bitmaps.len() as u16 - 1);
        let mut store = || {
            let first = self.bitmaps.len() as u32;
            self.bitmaps.extend(recording.bitmaps.iter().map(self.words.absorb(&recording.words)));
            first
        };
        let first_bitmap = match kind {
            // A leg ends in the first phase of its ship.
            Kind::Leg(ship) => *self.legs.entry((ship, length)).or_insert_with(store),
            _ => store(),
        };
        let parts = Vec::from_iter(recording.parts.iter().map(|part| self.intern(part, ships)));
        let (footprint, successors) =
            (append(&mut self.footprints, footprint), append(&mut self.successors, &parts));
        let id = TrackId(self.tracks.len() as u32);
        self.tracks.push(Track {
            kind,
            length,
            is_recent: false,
            start,
            origin,
            first_bitmap,
            footprint,
            successors,
        });
        self[start].track = Some(id);
        id
    }

    pub(super) fn cells(&self, state: StateId) -> Bitmap<'_> {
        let (cells, corner) = self.shapes[state.0 as usize];
        self.words.get(cells, corner)
    }

    pub(super) fn cells_at(&self, (track, age): Moment) -> Bitmap<'_> {
        let Track { first_bitmap, origin, .. } = self[track];
        self.words.get(self.bitmaps[first_bitmap as usize + usize::from(age)], origin)
    }

    /// Every block in which it has a cell, or the neighbour of one, before its end.
    pub(super) fn footprint(&self, track: TrackId) -> &[(SquareId, Blocks)] {
        let Range { start, end } = self[track].footprint;
        &self.footprints[start as usize..end as usize]
    }

    /// Whether a track is still what its state does.
    pub(super) fn is_valid(&self, track: TrackId) -> bool {
        self[self[track].start].track == Some(track)
    }

    /// How long it takes a track that starts now to touch another, if it does before either ends.
    #[inline]
    pub(super) fn contact(
        &mut self,
        track: TrackId,
        other: Moment,
        ships: &Catalogue,
    ) -> Option<u16> {
        let moments = [(track, 0), other];
        if let (Kind::Leg(a), Kind::Leg(b)) = (self[track].kind, self[other.0].kind) {
            // Ships pass each other at all offsets, and are quickly told apart. Two of one kind are
            // back as they were after a period.
            let longest = if a == b { ships.kind(a).period() as u16 } else { u16::MAX };
            return self.first_touch(moments, self.common_time(moments).min(longest));
        }
        let (ages, bit) = ((track, (other.0, other.1 & !31)), 1 << (other.1 % 32));
        if self.misses.get(&ages).is_some_and(|misses| misses & bit != 0) {
            return None;
        }
        self.contacts.get(&(track, other)).copied().or_else(|| {
            let contact = self.first_touch(moments, self.common_time(moments));
            match contact {
                Some(wait) => _ = self.contacts.insert((track, other), wait),
                None => *self.misses.entry(ages).or_default() |= bit,
            }
            contact
        })
    }

    /// How long two signals both stay on their tracks, or take to repeat.
    fn common_time(&self, moments: [Moment; 2]) -> u16 {
        let left =
            |(track, age): Moment| (!self[track].is_endless()).then(|| self[track].length - age);
        moments.into_iter().filter_map(left).min().unwrap_or(2)
    }

    /// The first of so many generations in which two signals touch.
    pub(super) fn first_touch(&self, moments: [Moment; 2], time: u16) -> Option<u16> {
        let [(a, a_mask), (b, b_mask)] = moments.map(|(track, _)| {
            let mask = if self[track].is_endless() { 1 } else { u16::MAX };
            (&self.bitmaps[self[track].first_bitmap as usize..], mask)
        });
        let [(x, y), (other_x, other_y)] = moments.map(|(track, _)| self[track].origin);
        let (offset, mut wait) = ((other_x - x, other_y - y), 0);
        while wait < time {
            let a = a[usize::from((moments[0].1 + wait) & a_mask)];
            let b = b[usize::from((moments[1].1 + wait) & b_mask)];
            let gap =
                a.zone.map(i64::from).distance(b.zone.map(i64::from).moved(offset)) - REACH as i64;
            if gap <= 0 && self.words.get(a, (0, 0)).touches(&self.words.get(b, offset)) {
                return Some(wait);
            }
            // Each spreads by at most a cell in a generation.
            wait += ((gap + 1) / 2).clamp(1, time.into()) as u16;
        }
        None
    }

    /// The state that two signals make together.
    pub(super) fn union(&mut self, moments: [Moment; 2], ships: &Catalogue) -> StateId {
        if let Some(&known) = self.unions.get(&moments) {
            return known;
        }
        let cells = self.cells_at(moments[0]).union(&self.cells_at(moments[1]));
        let state = self.intern(&cells, ships);
        self.unions.insert(moments, state);
        state
    }
}

fn hash_of(cells: &Bitmap<'_>) -> u64 {
    FxBuildHasher.hash_one((cells.zone.min, cells.shape_hash()))
}

/// Adds items to a list, and returns where they are.
fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}

macro_rules! indexed {
    ($($id:ty => $list:ident: $item:ty),*) => {$(
        impl Index<$id> for Memo {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Memo {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}
indexed!(StateId => states: State, TrackId => tracks: Track);
