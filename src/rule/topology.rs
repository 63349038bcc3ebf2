//! The shape of the grid: infinite, bounded, or wrapped round.

use std::fmt;
use std::ops::Range;

use crate::geometry::{Cell, Rect};

/// The grid along one axis. A finite one of size `n` starts at `-(n / 2)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    Infinite,
    /// Nothing lives beyond the ends.
    Walled(u32),
    /// The ends are joined.
    Wrapped(u32),
}

impl Extent {
    pub(crate) fn size(self) -> Option<u32> {
        match self {
            Self::Infinite => None,
            Self::Walled(size) | Self::Wrapped(size) => Some(size),
        }
    }

    pub(crate) fn range(self) -> Option<Range<i64>> {
        let size = i64::from(self.size()?);
        Some(-(size / 2)..size - size / 2)
    }

    pub(crate) fn contains(self, at: i64) -> bool {
        self.range().is_none_or(|range| range.contains(&at))
    }

    /// The place on the grid that a coordinate stands for, unless it is behind a wall.
    pub(crate) fn locate(self, at: i128) -> Option<i128> {
        let Some(Range { start, end }) = self.range() else { return Some(at) };
        let (start, end) = (i128::from(start), i128::from(end));
        match self {
            _ if (start..end).contains(&at) => Some(at),
            Self::Wrapped(_) => Some(start + (at - start).rem_euclid(end - start)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub(crate) x: Extent,
    pub(crate) y: Extent,
}

impl Topology {
    pub(crate) const INFINITE: Self = Self { x: Extent::Infinite, y: Extent::Infinite };
    const MAX_SIZE: u32 = 2_000_000_000;

    /// Reads what follows the colon of a rule, or says what is wrong with it.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let text: String = text.to_ascii_uppercase().split_whitespace().collect();
        let unsupported = |what| Err(format!("{what} not supported, only :P and :T grids"));
        let finite = match text.chars().next() {
            Some('P') => Extent::Walled,
            Some('T') => Extent::Wrapped,
            Some('K') => return unsupported("the Klein bottle (:K) is"),
            Some('C') => return unsupported("the cross-surface (:C) is"),
            Some('S') => return unsupported("the sphere (:S) is"),
            _ => return Err("a grid is written like :P30,20 or :T30,20".into()),
        };
        let sizes = &text[1..];
        let (width, height) = sizes.split_once(',').unwrap_or((sizes, sizes));
        let [width, height] = [width, height].map(|size| match size.split_once(['+', '-']) {
            Some((size, shift)) if shift.parse() == Ok(0) => size,
            _ => size,
        });
        if [width, height].iter().any(|size| size.contains(['+', '-', '*'])) {
            return unsupported("shifted or twisted edges are");
        }
        let extent = |size: &str| match size.parse() {
            Ok(0) => Ok(Extent::Infinite),
            Ok(size @ ..=Self::MAX_SIZE) => Ok(finite(size)),
            _ => Err("a grid's sizes are whole numbers up to the limit of 2,000,000,000"),
        };
        Ok(Self { x: extent(width)?, y: extent(height)? })
    }

    /// A plane of this size with dead cells beyond its edge, if there can be one.
    pub(crate) fn walled(width: u64, height: u64) -> Option<Self> {
        let extent = |size| {
            let size = u32::try_from(size).ok()?;
            (1..=Self::MAX_SIZE).contains(&size).then_some(Extent::Walled(size))
        };
        Some(Self { x: extent(width)?, y: extent(height)? })
    }

    /// The part of the grid that is within `i64`.
    pub(crate) fn area(self) -> Rect {
        let [(left, right), (top, bottom)] = [self.x, self.y].map(|extent| {
            extent.range().map_or((i64::MIN, i64::MAX), |range| (range.start, range.end - 1))
        });
        Rect::spanning((left, top), (right, bottom))
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.x.contains(cell.x) && self.y.contains(cell.y)
    }

    /// The place at an offset from a cell, which may lie just beyond `i64`.
    pub(crate) fn neighbour(self, cell: Cell, dx: i64, dy: i64) -> Option<(i128, i128)> {
        let along = |extent: Extent, at: i64, by: i64| extent.locate(at as i128 + by as i128);
        along(self.x, cell.x, dx).zip(along(self.y, cell.y, dy))
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match (self.x, self.y) {
            (Extent::Infinite, Extent::Infinite) => return Ok(()),
            (Extent::Wrapped(_), _) | (_, Extent::Wrapped(_)) => 'T',
            _ => 'P',
        };
        write!(f, ":{letter}{},{}", self.x.size().unwrap_or(0), self.y.size().unwrap_or(0))
    }
}
