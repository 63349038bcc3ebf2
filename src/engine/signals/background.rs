//! The cells that stay as they are, unless a signal comes.

use super::LARGEST;
use super::bitmap::Bitmap;
use crate::engine::frame::Frame;
use crate::engine::kernel::SIDE;
use crate::flight::REACH;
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

    /// What a table of twice the size takes beside this one, if the next signal may fill it.
    pub(super) fn memory_to_grow(&self) -> u64 {
        let most_frames = (LARGEST as usize / SIDE + 1).pow(2);
        let is_full = self.frames.len() + most_frames > self.frames.capacity();
        if is_full { 2 * self.memory_used() } else { 0 }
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

/// The background round a signal, in frames whose insides adjoin. It serves for as long as the
/// signal stays inside.
#[derive(Clone)]
pub(super) struct Surroundings {
    zone: Zone<i64>,
    pub(super) frames: Vec<(Frame, Vector)>,
    /// The box round their live cells.
    cells: Option<Zone<i64>>,
}

impl Surroundings {
    pub(super) const NONE: Self =
        Self { zone: Bitmap::EMPTY.zone, frames: Vec::new(), cells: None };

    /// They must be forgotten whenever the background may have changed.
    pub(super) fn forget(&mut self) {
        self.frames.clear();
    }

    /// Moves them, if need be, so that they hold all that is within reach of a box.
    #[inline(always)]
    pub(super) fn follow(&mut self, signal: Zone<i64>, background: &Background) {
        const INSIDE: i64 = SIDE as i64 - 2;
        let needed = signal.inflated(REACH as i64);
        if self.frames.is_empty() || needed.union(self.zone) != self.zone {
            let span = |first: i64, length: i64| {
                let enough = (length - 3) / INSIDE * INSIDE + SIDE as i64;
                let first = first - (enough - length) / 2;
                (first, first + enough - 1)
            };
            let (x, y) = (span(needed.min.0, needed.width()), span(needed.min.1, needed.height()));
            (self.zone, self.cells) = (Zone { min: (x.0, y.0), max: (x.1, y.1) }, None);
            self.frames.clear();
            for y in (y.0..y.1 - 1).step_by(INSIDE as usize) {
                for x in (x.0..x.1 - 1).step_by(INSIDE as usize) {
                    let corner = (x.into(), y.into());
                    let frame = background.frame(corner);
                    let cells = frame.zone().map(|it| it.map(|at| at as i64).moved((x, y)));
                    self.cells = self.cells.into_iter().chain(cells).reduce(Zone::union);
                    self.frames.push((frame, corner));
                }
            }
        }
    }

    /// Whether no live cell is within reach of the box that they last followed.
    pub(super) fn are_clear_of(&self, signal: Zone<i64>) -> bool {
        self.cells.is_none_or(|cells| cells.distance(signal) > REACH as i64)
    }
}

/// The column and row of each frame that a box overlaps.
fn places(zone: Zone<i64>) -> impl Iterator<Item = (i64, i64)> {
    zone.map(|at| at >> SIDE_BITS).points()
}

fn corner_of((column, row): (i64, i64)) -> Vector {
    (i128::from(column) << SIDE_BITS, i128::from(row) << SIDE_BITS)
}
