//! What ships need to know about the tiles round them, on an infinite grid.

use super::district::{self, Address, District, Residents, TILES_ACROSS};
use super::field::Field;
use super::layout::{MARGIN, Phase, Position, SPREAD, TileId};
use super::visit;
use crate::engine::frame::Frame;
use crate::engine::kernel::Bits;
use crate::flight::{Course, Leg, REACH, Time};
use crate::geometry::{Vector, Zone};
use crate::platform::dispatch;

/// How far a ship looks round itself.
pub(super) const SIGHT: i32 = 24;

/// A ship's leg, placed from the corner of the district where it starts.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub(super) district: District,
    pub(super) leg: Leg,
}

impl Bearing {
    pub(super) fn of(course: Course, time: Time) -> Self {
        let (leg, origin) = Leg::of(course, time);
        let (district, place) = District::at(origin);
        Self { district, leg: leg.moved(place) }
    }

    /// The same leg from each district whose cells it could touch while it goes so many cells.
    pub(super) fn along(self, distance: i32) -> impl Iterator<Item = Self> {
        self.around(self.leg.swept(distance + 1).inflated(REACH as i32))
    }

    fn around(self, zone: Zone<i32>) -> impl Iterator<Item = Self> {
        self.district
            .around(zone)
            .map(move |(district, by)| Self { district, leg: self.leg.moved(by) })
    }
}

/// What is round a ship.
pub(super) struct Clearance {
    /// At most the distance to the nearest live cell, and at most [`SIGHT`].
    pub(super) gap: i32,
    /// Whether it is at a tile that is awake, so that looking ahead would be of no use.
    pub(super) is_busy: bool,
}

/// The tiles of a district for which a test holds. It is made for all of them without a branch.
#[inline(always)]
fn select(
    residents: &Residents,
    test: impl Fn(Address) -> bool,
) -> impl Iterator<Item = (TileId, Address)> {
    let address = |index: usize| [index % TILES_ACROSS, index / TILES_ACROSS];
    let (tiles, mut chosen) = (residents.as_flattened(), 0u32);
    for (index, &tile) in tiles.iter().enumerate() {
        chosen |= u32::from((tile != TileId::ABSENT) & test(address(index))) << index;
    }
    std::iter::from_fn(move || {
        let index = (chosen != 0).then(|| chosen.trailing_zeros() as usize)?;
        chosen &= chosen - 1;
        Some((tiles[index], address(index)))
    })
}

/// The tiles of a district whose cells a leg could come to before `end`.
#[inline(always)]
fn on_the_way(
    residents: &Residents,
    leg: Leg,
    end: i32,
) -> impl Iterator<Item = (TileId, Address)> {
    let [mut columns, mut rows] = [[(0, 0); TILES_ACROSS]; 2];
    for index in 0..TILES_ACROSS {
        let sphere = district::sphere_of([index; 2]);
        let times = |axis: usize| {
            let (first, last) = leg.times_level_with(axis, sphere);
            (first.max(0), last.min(end - 1))
        };
        (columns[index], rows[index]) = (times(0), times(1));
    }
    select(residents, move |[x, y]| columns[x].0.max(rows[y].0) <= columns[x].1.min(rows[y].1))
}

impl Field {
    /// How long a ship keeps clear of a district's tiles, up to `end`, if none that is watched
    /// gets a visit. It watches those that the ship passes. There is no answer without tiles.
    pub(super) fn outlook(
        &mut self,
        Bearing { district, leg }: Bearing,
        mut end: i32,
    ) -> Option<i32> {
        for (tile, address) in on_the_way(self.map.residents(district)?, leg, end) {
            let obstacle = if self.awake.contains(tile) {
                Some(district::sphere_of(address))
            } else {
                self.watched.insert(tile);
                self.envelope(tile, address)
            };
            end = obstacle.and_then(|zone| leg.arrival(zone, 0)).map_or(end, |time| time.min(end));
        }
        Some(end)
    }

    /// Whether a ship would come to a sleeping tile's cells within so many cells.
    pub(super) fn is_in_the_way(&self, bearing: Bearing, distance: i32) -> bool {
        let end = bearing.leg.time_to_go(distance);
        let is_blocked = |Bearing { district, leg }| {
            self.map.residents(district).is_some_and(|residents| {
                on_the_way(residents, leg, end)
                    .filter(|&(tile, _)| !self.awake.contains(tile))
                    .filter_map(|(tile, address)| leg.arrival(self.envelope(tile, address)?, 0))
                    .any(|time| time < end)
            })
        };
        self.has_stepped() && bearing.along(distance).any(is_blocked)
    }

    /// Everywhere that a tile's cells can be for as long as it gets no visit.
    fn envelope(&self, tile: TileId, address: Address) -> Option<Zone<i32>> {
        let even = self.outline(tile, address, Phase::Even);
        let odd = self.outline(tile, address, Phase::Odd);
        let both = even.zip(odd).map(|(even, odd)| even.union(odd));
        both.or(even).or(odd).map(|it| it.inflated(SPREAD))
    }

    /// The box round a tile's cells in one phase.
    #[inline]
    fn outline(&self, tile: TileId, address: Address, phase: Phase) -> Option<Zone<i32>> {
        let block = &self.map.planes[phase as usize][tile.slot()];
        let bits = (!block.is_empty()).then(|| block.outline())?;
        let zone =
            Zone::new(bits.map(u32::trailing_zeros), bits.map(u32::ilog2)).map(|it| it as i32);
        Some(zone.moved(
            district::corner_of(address).map(|at| at + phase.shift() as i32 - MARGIN as i32),
        ))
    }

    /// Visits the watched tiles that the last step may have changed, and stops watching them.
    pub(super) fn take_alarms(&mut self, mut visit: impl FnMut(Position)) {
        for &group in &self.queue {
            let tiles = self.watched.take(group).tiles();
            tiles.filter_map(|tile| self.map.positions[tile.slot()]).for_each(&mut visit);
        }
    }

    pub(super) fn clearance(&self, bearing: Bearing) -> Clearance {
        let (mut nearest, mut is_busy) = (SIGHT, false);
        for Bearing { district, leg } in bearing.around(bearing.leg.zone.inflated(SIGHT - SPREAD)) {
            let Some(residents) = self.map.residents(district) else { continue };
            let limit = nearest - SPREAD;
            let is_near = |address| leg.zone.distance(district::sphere_of(address)) < limit;
            for (tile, address) in select(residents, is_near) {
                is_busy |= self.awake.contains(tile)
                    && leg.zone.distance(district::sphere_of(address)) <= REACH as i32;
                let cells = self.outline(tile, address, self.phase);
                nearest = cells.map_or(nearest, |cells| nearest.min(leg.zone.distance(cells)));
            }
        }
        Clearance { gap: nearest, is_busy }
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

    /// The cells of the frame with the given corner.
    pub(super) fn frame_at(&self, corner: Vector) -> Frame {
        let mut frame = Frame::EMPTY;
        let drawn = self.for_each_patch(Some(Frame::ZONE.moved(corner).into()), &mut |patch| {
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
