//! Sets of tiles, as bits, which keeps them in memory order.

use super::layout::TileId;
use crate::platform::ones;

/// A bit for each slot.
#[derive(Clone, Default)]
pub(super) struct TileSet(pub(super) Vec<u64>);

impl TileSet {
    pub(super) fn fit(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(64), 0);
    }

    pub(super) fn insert(&mut self, tile: TileId) {
        self.0[tile.slot() / 64] |= 1 << (tile.slot() % 64);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = TileId> {
        ones(&self.0).map(|slot| TileId(slot as u32))
    }

    pub(super) fn contains(&self, tile: TileId) -> bool {
        self.0[tile.slot() / 64] >> (tile.slot() % 64) & 1 == 1
    }

    pub(super) fn extend(&mut self, groups: &[Group]) {
        groups.iter().for_each(|group| self.0[group.first / 64] |= group.members);
    }

    /// Removes the members that are in a group, and returns them.
    pub(super) fn take(&mut self, group: Group) -> Group {
        let members = self.0[group.first / 64] & group.members;
        self.0[group.first / 64] ^= members;
        Group { members, ..group }
    }

    /// Moves the members of `other` into this set.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.0.iter_mut().zip(&mut other.0).for_each(|(word, more)| *word |= std::mem::take(more));
    }

    /// Moves the members into `groups`, and returns how many there are.
    pub(super) fn drain_into(&mut self, groups: &mut Vec<Group>) -> usize {
        groups.clear();
        for (first, words) in (0..).step_by(8 * 64).zip(self.0.chunks_mut(8)) {
            if words.iter().fold(0, |any, word| any | word) != 0 {
                let taken = (first..).step_by(64).zip(words.iter_mut().map(std::mem::take));
                let occupied = taken.filter(|&(_, members)| members != 0);
                groups.extend(occupied.map(|(first, members)| Group { first, members }));
            }
        }
        groups.iter().map(Group::len).sum()
    }
}

/// Some of 64 consecutive slots.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub(super) first: usize,
    pub(super) members: u64,
}

impl Group {
    pub(super) fn tiles(self) -> impl Iterator<Item = TileId> {
        let mut rest = self.members;
        std::iter::from_fn(move || {
            let slot = (rest != 0).then(|| self.first as u32 + rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(TileId(slot))
        })
    }

    pub(super) fn len(&self) -> usize {
        self.members.count_ones() as usize
    }
}
