//! The cells that stay as they are, unless a signal comes.

use super::bitmap::Bitmap;
use crate::engine::frame::Frame;
use crate::engine::kernel::SIDE;
use crate::geometry::{Vector, Zone};
use crate::hash::HashMap;

const SIDE_BITS: u32 = SIDE.ilog2();

#[derive(Clone, Default)]
pub(super) struct Background {
    /// Frames that do not overlap, by their columns and rows.
    frames: HashMap<(i64, i64), Frame>,
    pub(super) population: u64,
}

impl Background {
    pub(super) fn memory_used(&self) -> u64 {
        self.frames.allocation_size() as u64
    }

    pub(super) fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The part that lies in the frame with the given corner.
    #[inline(always)]
    pub(super) fn frame(&self, corner: Vector) -> Frame {
        let (mut frame, (x, y)) = (Frame::EMPTY, corner);
        let (column, row) = ((x >> SIDE_BITS) as i64, (y >> SIDE_BITS) as i64);
        for place in [(column, row), (column + 1, row), (column, row + 1), (column + 1, row + 1)] {
            if let Some(cells) = self.frames.get(&place) {
                frame.draw(cells.patch(corner_of(place)), corner);
            }
        }
        frame
    }

    /// How many more cells live with a difference than without.
    pub(super) fn gain(&self, difference: &Bitmap<'_>) -> i64 {
        let in_frame = |place| {
            let changes = difference.frame(corner_of(place));
            let deaths = self.frames.get(&place).map_or(0, |&cells| (cells & changes).population());
            i64::from(changes.population()) - 2 * i64::from(deaths)
        };
        places(difference.zone).map(in_frame).sum()
    }

    pub(super) fn apply(&mut self, difference: &Bitmap<'_>) {
        self.population = self.population.wrapping_add_signed(self.gain(difference));
        for place in places(difference.zone) {
            let cells = self.frames.entry(place).or_insert(Frame::EMPTY);
            *cells = *cells ^ difference.frame(corner_of(place));
            if cells.is_empty() {
                self.frames.remove(&place);
            }
        }
    }
}

/// The column and row of each frame that a box overlaps.
fn places(zone: Zone<i64>) -> impl Iterator<Item = (i64, i64)> {
    zone.map(|at| at >> SIDE_BITS).points()
}

fn corner_of((column, row): (i64, i64)) -> Vector {
    (i128::from(column) << SIDE_BITS, i128::from(row) << SIDE_BITS)
}
