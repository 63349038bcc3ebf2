//! What ships need to know about the tiles, on an infinite grid.

use super::district::District;
use super::field::Field;
use super::layout::{Phase, TileId};
use super::visit;
use crate::engine::frame::Frame;
use crate::engine::kernel::Bits;
use crate::geometry::Vector;
use crate::platform::dispatch;

impl Field {
    /// Whether a tile has live cells that no visit is due to change.
    fn is_settled(&self, tile: TileId) -> bool {
        !self.awake.contains(tile) && self.map.planes.iter().any(|it| !it[tile.slot()].is_empty())
    }

    pub(super) fn has_ash_in(&self, district: District) -> bool {
        self.map.residents(district).as_flattened().iter().any(|&tile| self.is_settled(tile))
    }

    /// Watches the tiles of a district if none has live cells, and returns whether that is so.
    pub(super) fn watch_if_vacant(&mut self, district: District) -> bool {
        let tiles = *self.map.residents(district);
        let is_vacant = |&it: &TileId| self.plane()[it.slot()].is_empty() && !self.is_settled(it);
        let is_vacant = tiles.as_flattened().iter().all(is_vacant);
        if is_vacant {
            tiles.as_flattened().iter().for_each(|&tile| self.watched.insert(tile));
        }
        is_vacant
    }

    /// Visits the districts where the last step gave a watched tile live cells, and stops watching.
    pub(super) fn take_newly_occupied(&mut self, mut visit: impl FnMut(District)) {
        for &group in &self.queue {
            for tile in self.watched.among(group).tiles() {
                if !self.plane()[tile.slot()].is_empty()
                    && let Some(position) = self.map.positions[tile.slot()]
                {
                    let (district, _) = District::of(position);
                    let tiles = self.map.residents(district).as_flattened();
                    tiles.iter().for_each(|&tile| self.watched.remove(tile));
                    visit(district);
                }
            }
        }
    }

    /// The cells of a tile, and of its neighbours as far as the frame goes.
    pub(super) fn frame_from(&self, tile: TileId) -> Option<(Frame, Vector)> {
        let position = (*self.map.positions.get(tile.slot())?)?;
        let [east, south, diagonal] = self.map.links[Phase::Even as usize][tile.slot()].neighbours;
        let blocks = [tile, east, south, diagonal].map(|tile| &self.plane()[tile.slot()]);
        let rows = dispatch!(self.simd, simd => {
            visit::window::<_, true>(blocks.map(|block| Bits::load(simd, block))).to_rows()
        });
        Some((Frame(rows), position.corner(self.phase)))
    }

    /// The next generation of a frame, but for its border.
    pub(super) fn evolved(&mut self, frame: Frame) -> Frame {
        Frame(self.workers[0].kernel.next_rows(self.simd, &frame.0))
    }
}
