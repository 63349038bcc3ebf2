//! The fixed places of an arena's tiles, and lists of them.

use crate::engine::tiles::layout::SPAN;
use crate::geometry::Zone;

/// The tiles along each side. A power of two would crowd each column into one set of the cache.
pub(super) const ACROSS: usize = 60;

/// A power of two, so that a mask takes the place of a bounds check.
pub(super) const SLOTS: usize = (ACROSS * ACROSS).next_power_of_two();

/// From a tile to itself, and to its neighbours to the east, south and south-east.
const OFFSETS: [u16; 4] = [0, 1, ACROSS as u16, ACROSS as u16 + 1];

/// For each subset of those offsets, as four bits, its members.
const SUBSETS: [[u16; 4]; 16] = {
    let (mut subsets, mut at) = ([[0; 4]; 16], 0);
    while at < 16 * 4 {
        let (subset, member) = (at / 4, at % 4);
        let earlier = (subset & ((1 << member) - 1usize)).count_ones() as usize;
        subsets[subset][earlier] = OFFSETS[member];
        at += 1;
    }
    subsets
};

/// A tile, by its place in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u16);

impl Slot {
    #[inline(always)]
    pub(super) fn at(column: usize, row: usize) -> Self {
        Self((row * ACROSS + column) as u16)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    #[inline(always)]
    fn moved(self, by: u16, south_east: bool) -> Self {
        Self(if south_east { self.0.wrapping_add(by) } else { self.0.wrapping_sub(by) })
    }

    /// Itself, and its neighbours across, vertically and diagonally: to the south-east, or else to
    /// the north-west.
    #[inline(always)]
    pub(super) fn square(self, south_east: bool) -> [Self; 4] {
        OFFSETS.map(|by| self.moved(by, south_east))
    }

    /// Its first cell in the even phase.
    #[inline(always)]
    pub(super) fn corner(self) -> [usize; 2] {
        [self.index() % ACROSS, self.index() / ACROSS].map(|tiles| tiles * SPAN as usize)
    }

    pub(super) fn zone(self) -> Zone<i32> {
        Zone::new([0; 2], [SPAN as i32 - 1; 2]).moved(self.corner().map(|at| at as i32))
    }

    /// Whether a round could take its cells off the arena.
    pub(super) fn is_on_the_rim(self) -> bool {
        [self.index() % ACROSS, self.index() / ACROSS]
            .iter()
            .any(|at| !(2..ACROSS - 2).contains(at))
    }
}

/// A list of tiles in which none is twice.
pub(super) struct SlotList {
    slots: [Slot; SLOTS + OFFSETS.len()],
    len: usize,
    is_listed: [bool; SLOTS],
}

impl SlotList {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { slots: [Slot(0); _], len: 0, is_listed: [false; _] })
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Slot] {
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.is_listed[slot.index()]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, slot: Slot) {
        self.add_of_square(slot, true, 0b0001);
    }

    /// Adds the members of a tile's [`square`](Slot::square) whose bits are set in `wanted`.
    ///
    /// Which tiles wake is too erratic to branch on. And the one store goes to a place that does
    /// not depend on `wanted`, so the loads of the next visit need not wait for this one.
    #[inline(always)]
    pub(super) fn add_of_square(&mut self, slot: Slot, south_east: bool, wanted: u8) {
        let mut new = 0;
        for (bit, member) in slot.square(south_east).iter().enumerate() {
            let (is_listed, is_wanted) =
                (&mut self.is_listed[member.index()], wanted >> bit & 1 == 1);
            new |= usize::from(is_wanted & !*is_listed) << bit;
            *is_listed |= is_wanted;
        }
        let members = SUBSETS[new].map(|by| slot.moved(by, south_east));
        self.slots[self.len % SLOTS..][..members.len()].copy_from_slice(&members);
        self.len += new.count_ones() as usize;
    }

    /// Takes the tiles out. The iterator must be run to its end.
    #[inline(always)]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Slot> {
        let (slots, is_listed) =
            (&self.slots[..std::mem::take(&mut self.len)], &mut self.is_listed);
        slots.iter().copied().inspect(|slot| is_listed[slot.index()] = false)
    }
}
