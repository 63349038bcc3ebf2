//! What ships need to know about the tiles round them, on an infinite grid.

use super::district::District;
use super::field::Field;
use super::frame::Frame;
use super::layout::{MARGIN, Phase, SPAN, TileId};
use super::visit;
use crate::engine::kernel::Bits;
use crate::flight::{Vector, Zone};
use crate::simd::dispatch;

/// How far a survey looks.
pub(super) const SIGHT: i128 = 48;

impl Field {
    /// At most the distance from a box to the nearest live cell, and at most [`SIGHT`]. There is
    /// none if no district is in sight.
    pub(super) fn clearance(&self, zone: Zone) -> Option<i128> {
        const SIDE: i32 = SPAN as i32;
        let shift = i128::from(self.phase.shift());
        let (zone, plane) = (zone.moved((-shift, -shift)), self.plane());
        let (mut nearest, mut is_in_sight) = (SIGHT as i32, false);
        for district in District::covering(zone.inflated(SIGHT - 1)) {
            let Some(residents) = self.map.residents(district) else { continue };
            is_in_sight = true;
            let (x, y) = district.corner();
            let across = ((zone.min.0 - x) as i32, (zone.max.0 - x) as i32);
            let down = ((zone.min.1 - y) as i32, (zone.max.1 - y) as i32);
            let gap = |own: (i32, i32), first: i32, last: i32| (first - own.1).max(own.0 - last);
            let gap_to_bits = |own, start: i32, bits: u32| {
                let start = start - MARGIN as i32;
                gap(own, start + bits.trailing_zeros() as i32, start + bits.ilog2() as i32)
            };
            for (top, tiles) in (0..).step_by(SPAN as usize).zip(residents) {
                if gap(down, top, top + SIDE - 1) >= nearest {
                    continue;
                }
                for (left, &tile) in (0..).step_by(SPAN as usize).zip(tiles) {
                    if tile != TileId::ABSENT
                        && gap(across, left, left + SIDE - 1) < nearest
                        && !plane[tile.slot()].is_empty()
                    {
                        let (columns, rows) = plane[tile.slot()].outline();
                        let gap =
                            gap_to_bits(across, left, columns).max(gap_to_bits(down, top, rows));
                        nearest = nearest.min(gap);
                    }
                }
            }
        }
        is_in_sight.then_some(nearest.into())
    }

    /// The cells of a tile, and of its neighbours as far as the frame goes.
    pub(super) fn frame_from(&self, tile: TileId) -> Option<(Frame, Vector)> {
        let position = (*self.map.positions.get(tile.slot())?)?;
        let start =
            |index: i64| i128::from(index) * i128::from(SPAN) + i128::from(self.phase.shift());
        let [east, south, diagonal] = self.map.links[Phase::Even as usize][tile.slot()].neighbours;
        let blocks = [tile, east, south, diagonal].map(|tile| &self.plane()[tile.slot()]);
        let rows = dispatch!(self.simd, simd => {
            visit::towards_south_east(blocks.map(|block| Bits::load(simd, block))).to_rows()
        });
        Some((Frame(rows), (start(position.x.0), start(position.y.0))))
    }

    /// The cells of the frame with the given corner.
    pub(super) fn frame_at(&self, corner: Vector) -> Frame {
        let mut frame = Frame::EMPTY;
        let drawn = self.for_each_patch(Some(Frame::ZONE.moved(corner).to_rect()), |patch| {
            frame.draw(patch, corner);
            Ok(())
        });
        drawn.map_or(Frame::EMPTY, |()| frame)
    }

    /// The next generation of a frame, but for its border.
    pub(super) fn evolved(&mut self, frame: Frame) -> Frame {
        Frame(self.workers[0].kernel.next_rows(self.simd, &frame.0))
    }
}
