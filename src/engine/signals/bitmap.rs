//! The cells in which a signal differs from the background, in one generation.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::engine::frame::Frame;
use crate::engine::kernel::SIDE;
use crate::engine::ships::{Catalogue, LONGEST_SIDE, Sighting};
use crate::flight::REACH;
use crate::geometry::{Vector, Zone};
use crate::quadtree::Patch;

/// Some cells, and the least box round them. The words are strips of 32 columns, from the left,
/// each with a word for every row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bitmap<'a> {
    pub(super) zone: Zone<i64>,
    pub(super) words: Cow<'a, [u32]>,
}

impl Bitmap<'static> {
    pub(super) const EMPTY: Self =
        Self { zone: Zone { min: (0, 0), max: (-1, 0) }, words: Cow::Borrowed(&[]) };

    /// Becomes the cells of some patches, given the least box round them.
    #[inline(always)]
    pub(super) fn redraw<'p>(&mut self, zone: Zone<i64>, patches: impl Iterator<Item = Patch<'p>>) {
        let ((x, y), height) = (zone.map(i128::from).min, zone.height() as usize);
        self.zone = zone;
        let words = self.words.to_mut();
        words.clear();
        words.resize((zone.width() as usize).div_ceil(SIDE) * height, 0);
        for patch in patches {
            for strip in 0..(zone.width() as usize).div_ceil(SIDE) {
                patch.draw_on(
                    &mut words[strip * height..][..height],
                    (x + (strip * SIDE) as i128, y),
                );
            }
        }
    }

    /// The same for the cells of one frame.
    #[inline(always)]
    pub(super) fn crop(&mut self, zone: Zone<i64>, frame: &Frame, (x, y): Vector) {
        let Zone { min: (left, top), max: (_, bottom) } = zone.moved((-x as i64, -y as i64));
        let rows: [u32; SIDE] = std::array::from_fn(|y| frame.0[y] >> left);
        let words = self.words.to_mut();
        words.clear();
        words.extend_from_slice(&rows[top as usize..bottom as usize + 1]);
        self.zone = zone;
    }
}

impl<'a> Bitmap<'a> {
    /// A ship, whose patch has no empty row, nor an empty column at its left.
    #[inline]
    pub(super) fn of_ship(Patch { x, y, rows }: Patch<'a>) -> Self {
        let last = rows.iter().fold(1, |any, row| any | row).ilog2();
        let zone = Zone::new((0, 0), (last.into(), rows.len() as i64 - 1));
        Self { zone: zone.moved((x as i64, y as i64)), words: rows.into() }
    }

    pub(super) fn into_owned(self) -> Bitmap<'static> {
        Bitmap { zone: self.zone, words: self.words.into_owned().into() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Each strip, and its first column.
    #[inline(always)]
    fn strips(&self) -> impl Iterator<Item = (i64, &[u32])> + Clone {
        let height = self.zone.height() as usize;
        (0..(self.zone.width() as usize).div_ceil(SIDE)).map(move |strip| {
            (self.zone.min.0 + (strip * SIDE) as i64, &self.words[strip * height..][..height])
        })
    }

    #[inline(always)]
    pub(super) fn patches(&self) -> impl Iterator<Item = Patch<'_>> + Clone {
        self.strips().map(|(x, rows)| Patch { x: x.into(), y: self.zone.min.1.into(), rows })
    }

    /// The part that lies in the frame with the given corner.
    #[inline(always)]
    pub(super) fn frame(&self, corner: Vector) -> Frame {
        let mut frame = Frame::EMPTY;
        for patch in self.patches() {
            frame.draw(patch, corner);
        }
        frame
    }

    /// The known ship that has just this shape.
    #[inline(always)]
    pub(super) fn sighting(&self, ships: &Catalogue) -> Option<Sighting> {
        ships.identify(self.patches().next().filter(|_| self.zone.side() <= LONGEST_SIDE as i64)?)
    }

    pub(super) fn union(&self, other: &Bitmap<'_>) -> Bitmap<'static> {
        let mut union = Bitmap::EMPTY;
        union.redraw(self.zone.union(other.zone), self.patches().chain(other.patches()));
        union
    }

    /// Whether any cell has both in its neighbourhood. They must not lie far apart.
    #[inline]
    pub(super) fn touches(&self, other: &Bitmap<'_>) -> bool {
        let down = other.zone.min.1 - self.zone.min.1;
        self.zone.distance(other.zone) <= REACH as i64
            && self.strips().any(|(left, own)| {
                other.strips().any(|(x, theirs)| strips_touch(own, theirs, (x - left, down)))
            })
    }

    /// A hash of the cells, wherever they lie.
    pub(super) fn shape_hash(&self) -> u64 {
        FxBuildHasher.hash_one(&*self.words)
    }
}

/// Whether two strips touch, if the second lies so far to the right of the first and below it.
fn strips_touch(own: &[u32], theirs: &[u32], (right, down): (i64, i64)) -> bool {
    const NEAR: i64 = REACH as i64;
    let row = |y: i64| own.get(y as usize).copied().unwrap_or(0);
    let (first, end) = (down.max(-NEAR), (down + theirs.len() as i64).min(own.len() as i64 + NEAR));
    // The rows of the first strip that are within reach of a row of the second.
    let mut window = [0, row(first - 2), row(first - 1), row(first), row(first + 1)];
    // What is shifted out of the word is out of reach of the other strip.
    let (own_shift, their_shift) = (NEAR + (-right).max(0), NEAR + right.max(0));
    right.abs() < SIDE as i64 + NEAR
        && (first..end).any(|y| {
            window = [window[1], window[2], window[3], window[4], row(y + 2)];
            let near = u64::from(window.iter().fold(0, |any, row| any | row)) << own_shift;
            let near = near | near << 1 | near >> 1;
            let theirs = u64::from(theirs[(y - down) as usize]) << their_shift;
            (near | near << 1 | near >> 1) & theirs != 0
        })
}

/// A bitmap whose words are in a list, placed from an origin that is kept elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub(super) zone: Zone<i16>,
    first_word: u32,
}

/// The words of many bitmaps.
#[derive(Clone, Default)]
pub(super) struct Words(pub(super) Vec<u32>);

impl Words {
    #[inline]
    pub(super) fn store(&mut self, cells: &Bitmap<'_>, (x, y): (i64, i64)) -> Stored {
        let zone = if cells.is_empty() { cells.zone } else { cells.zone.moved((-x, -y)) };
        let stored = Stored { zone: zone.map(|at| at as i16), first_word: self.0.len() as u32 };
        self.0.extend_from_slice(&cells.words);
        stored
    }

    #[inline]
    pub(super) fn get(&self, stored: Stored, origin: (i64, i64)) -> Bitmap<'_> {
        let zone = stored.zone.map(i64::from).moved(origin);
        let length = (zone.width() as usize).div_ceil(SIDE) * zone.height() as usize;
        Bitmap { zone, words: self.0[stored.first_word as usize..][..length].into() }
    }

    /// Adds the words of another list, and returns what its bitmaps are in this one.
    pub(super) fn absorb(&mut self, other: &Self) -> impl Fn(&Stored) -> Stored + use<> {
        let offset = self.0.len() as u32;
        self.0.extend_from_slice(&other.0);
        move |stored| Stored { first_word: stored.first_word + offset, ..*stored }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Cell;

    #[test]
    fn two_bitmaps_touch_just_if_two_of_their_cells_are_within_reach() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [(a, a_cells), (b, b_cells)] = [(); 2].map(|()| {
                let cells = [(); 4].map(|()| Cell { x: rng.i64(-45..45), y: rng.i64(-6..6) });
                let mut bitmap = Bitmap::EMPTY;
                let zone = Zone::around(cells).unwrap().map(|at| at as i64);
                bitmap.redraw(zone, cells.into_iter().map(Patch::from));
                (bitmap, cells.map(Zone::of))
            });
            let is_near = |a: &Zone| b_cells.iter().any(|&b| a.distance(b) <= REACH);
            assert_eq!(a.touches(&b), a_cells.iter().any(is_near));
        }
    }
}
