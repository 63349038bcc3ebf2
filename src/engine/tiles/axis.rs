//! How one axis of the grid is cut into tiles.

use std::ops::Range;

use super::layout::{MARGIN, Phase, SPAN, TileIndex};
use crate::engine::kernel::SIDE;
use crate::rule::Extent;

/// Some neighbouring cells of one tile along one axis.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) tile: TileIndex,
    /// The first cell's place on the board.
    pub(super) at: i128,
    /// The first cell's place in the tile's block.
    pub(super) offset: u32,
    pub(super) len: u32,
}

/// Tiles are all [`SPAN`] cells long, except that the last one or two of a wrapped axis are cut
/// to fit. Each keeps at least the `2 * MARGIN` cells that its neighbours read, unless it is alone.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    extent: Extent,
    /// Where tile 0 starts in the even phase.
    origin: i64,
    /// On a wrapped axis, the last tile, and how far from the origin it starts and ends.
    last: Option<(TileIndex, i64, i64)>,
}

impl Axis {
    pub(super) fn new(extent: Extent) -> Self {
        let last = if let Extent::Wrapped(size) = extent {
            let (index, size) = (i64::from((size - 1) / SPAN), i64::from(size));
            let start = index * i64::from(SPAN);
            let too_short = index > 0 && size - start < i64::from(2 * MARGIN);
            let borrowed = if too_short { i64::from(2 * MARGIN) } else { 0 };
            Some((TileIndex(index), start - borrowed, size))
        } else {
            None
        };
        Self { extent, origin: extent.range().map_or(0, |range| range.start), last }
    }

    /// How far from the origin a tile starts in the even phase.
    fn start(&self, tile: TileIndex) -> i128 {
        match self.last {
            Some((last, start, _)) if tile == last => start.into(),
            Some((last, _, end)) if tile > last => end.into(),
            _ => i128::from(tile.0) * i128::from(SPAN),
        }
    }

    pub(super) fn len(&self, tile: TileIndex) -> u32 {
        (self.start(TileIndex(tile.0 + 1)) - self.start(tile)) as u32
    }

    /// The neighbour that a tile reads when it steps from `phase`.
    pub(super) fn neighbour(&self, tile: TileIndex, phase: Phase) -> TileIndex {
        let index = tile.0 + if phase == Phase::Even { 1 } else { -1 };
        TileIndex(self.last.map_or(index, |(last, ..)| index.rem_euclid(last.0 + 1)))
    }

    /// Which of the 32 cells that a tile reads when it steps from `phase` are within the walls.
    pub(super) fn within_walls(&self, tile: TileIndex, phase: Phase) -> u32 {
        let Extent::Walled(size) = self.extent else { return u32::MAX };
        let first = self.start(tile) - i128::from(phase.shift());
        let before = |wall: i128| ((1u64 << (wall - first).clamp(0, 32)) - 1) as u32;
        before(size.into()) & !before(0)
    }

    /// Where those 32 cells lie on the board.
    pub(super) fn window(&self, tile: TileIndex, phase: Phase) -> [i128; SIDE] {
        std::array::from_fn(|at| {
            let distance = self.start(tile) - i128::from(phase.shift()) + at as i128;
            let wrapped = self.last.map_or(distance, |(_, _, end)| distance.rem_euclid(end.into()));
            i128::from(self.origin) + wrapped
        })
    }

    /// Whether stepping this tile from `phase` is the same as on an infinite axis.
    pub(super) fn is_ordinary(&self, tile: TileIndex, phase: Phase) -> bool {
        self.extent == Extent::Infinite
            || (self.len(tile) == SPAN
                && (phase == Phase::Even || self.len(self.neighbour(tile, phase)) == SPAN)
                && self.within_walls(tile, phase) == u32::MAX)
    }

    pub(super) fn is_near_the_end_of_i64(tile: TileIndex) -> bool {
        tile.0.abs() >= i64::MAX / i64::from(SPAN) - 2
    }

    /// The tiles that hold a range of cells. Cells outside the grid are left out.
    pub(super) fn cut(
        &self,
        cells: Range<i128>,
        phase: Phase,
    ) -> impl Iterator<Item = Piece> + use<> {
        let grid =
            self.extent.range().map_or(i128::MIN..i128::MAX, |r| r.start.into()..r.end.into());
        let (axis, mut at, end) = (*self, cells.start.max(grid.start), cells.end.min(grid.end));
        std::iter::from_fn(move || {
            let piece = (at < end).then(|| axis.piece_from(at, phase))?;
            let len = i128::from(piece.len).min(end - at);
            at += len;
            Some(Piece { len: len as u32, ..piece })
        })
    }

    /// Where one cell is, unless it is outside the grid.
    pub(super) fn piece_at(&self, at: i64, phase: Phase) -> Option<Piece> {
        self.cut(at.into()..i128::from(at) + 1, phase).next()
    }

    /// The cells from `at` to the end of its tile.
    fn piece_from(&self, at: i128, phase: Phase) -> Piece {
        let mut distance = at - i128::from(self.origin) - i128::from(phase.shift());
        // An eighth of the distance fits in an `i64`, where division is much cheaper.
        let regular =
            |distance: i128| TileIndex(((distance >> 3) as i64).div_euclid(i64::from(SPAN / 8)));
        let tile = match self.last {
            None => regular(distance),
            Some((last, start, end)) => {
                distance = distance.rem_euclid(end.into());
                if distance >= start.into() { last } else { regular(distance) }
            }
        };
        let skipped = (distance - self.start(tile)) as u32;
        Piece { tile, at, offset: MARGIN + skipped, len: self.len(tile) - skipped }
    }

    /// Where a tile's cells lie on the board: in two pieces if it straddles a seam.
    pub(super) fn pieces(
        &self,
        tile: TileIndex,
        phase: Phase,
    ) -> impl Iterator<Item = Piece> + use<> {
        let (distance, len) = (self.start(tile) + i128::from(phase.shift()), self.len(tile));
        let (distance, before_seam) = match self.last {
            Some((_, _, end)) => {
                let distance = distance % i128::from(end);
                (distance, len.min((i128::from(end) - distance) as u32))
            }
            None => (distance, len),
        };
        let origin = i128::from(self.origin);
        let first = Piece { tile, at: origin + distance, offset: MARGIN, len: before_seam };
        let second =
            Piece { tile, at: origin, offset: MARGIN + before_seam, len: len - before_seam };
        [first, second].into_iter().filter(|piece| piece.len > 0)
    }
}

impl Piece {
    /// The bits of a block's row that belong to the piece.
    pub(super) fn mask(&self) -> u32 {
        ((1 << self.len) - 1) << self.offset
    }
}
