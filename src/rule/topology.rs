//! The shape of the grid: infinite, bounded, or with its edges joined.

use std::fmt;
use std::ops::Range;

use super::neighbourhood::Neighbourhood;
use super::twist::Twist;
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
    fn locate(self, at: i128) -> Option<i128> {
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
    /// How the edges are joined, if not straight across. Both extents are then wrapped.
    twist: Option<Twist>,
}

impl Topology {
    pub(crate) const INFINITE: Self =
        Self { x: Extent::Infinite, y: Extent::Infinite, twist: None };
    const MAX_SIZE: u32 = 2_000_000_000;

    /// Reads what follows the colon of a rule, or says what is wrong with it.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        const FORMS: &str = "a grid is written like :P30,20, :T30,20, :K30*,20, :C30,20 or :S30";
        let text: String = text.to_ascii_uppercase().split_whitespace().collect();
        let (letter, sides) = text.split_at_checked(1).unwrap_or_default();
        let finite = match letter {
            "P" => Extent::Walled,
            "T" | "K" | "C" | "S" => Extent::Wrapped,
            _ => return Err(FORMS.into()),
        };
        let split = |side: &str| {
            let (size, marks) = side.split_at(side.find(['*', '+', '-']).unwrap_or(side.len()));
            match size.parse() {
                Ok(size @ ..=Self::MAX_SIZE) => Ok((size, marks.to_owned())),
                _ => Err("a grid's sizes are whole numbers up to the limit of 2,000,000,000"),
            }
        };
        let ((width, across), (height, down)) = match sides.split_once(',') {
            Some((width, height)) => (split(width)?, split(height)?),
            None => (split(sides)?, (split(sides)?.0, String::new())),
        };
        let extent = |size| if size == 0 { Extent::Infinite } else { finite(size) };
        let twist = Twist::parse(letter, [width, height], [&across, &down])?;
        Ok(Self { x: extent(width), y: extent(height), twist })
    }

    /// A plane of this size with dead cells beyond its edge, if there can be one.
    pub(crate) fn walled(width: u64, height: u64) -> Option<Self> {
        let extent = |size| {
            let size = u32::try_from(size).ok()?;
            (1..=Self::MAX_SIZE).contains(&size).then_some(Extent::Walled(size))
        };
        Some(Self { x: extent(width)?, y: extent(height)?, twist: None })
    }

    /// A plane that is one cell larger all round.
    pub(crate) fn with_halo(self) -> Self {
        let larger = |extent: Extent| extent.size().map_or(extent, |size| Extent::Walled(size + 2));
        Self { x: larger(self.x), y: larger(self.y), twist: None }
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

    pub(crate) fn is_twisted(self) -> bool {
        self.twist.is_some()
    }

    /// Which cell lies at a place on the grid or just beyond its edge. There is none behind a wall.
    #[inline]
    pub(crate) fn locate(self, x: i128, y: i128) -> Option<(i128, i128)> {
        let (Some(twist), Some(columns), Some(rows)) = (self.twist, self.x.range(), self.y.range())
        else {
            return self.x.locate(x).zip(self.y.locate(y));
        };
        let (left, top) = (i128::from(columns.start), i128::from(rows.start));
        let size = [i128::from(columns.end) - left, i128::from(rows.end) - top];
        let [u, v] = twist.source([x - left, y - top], size);
        self.x.locate(left + u).zip(self.y.locate(top + v))
    }

    /// The places just beyond the edge of a twisted grid at which a cell lies too.
    ///
    /// Edges are joined both ways, so each such place is beside a cell that lies beside this one.
    pub(crate) fn copies(self, cell: Cell) -> Vec<Cell> {
        let outside = |cell: Cell| {
            let around = Neighbourhood::OFFSETS.into_iter();
            around
                .filter_map(move |(dx, dy)| cell.offset(dx, dy))
                .filter(move |&it| !self.contains(it))
        };
        let lying_at = |place: Cell| {
            self.locate(place.x.into(), place.y.into()).and_then(|(x, y)| Cell::narrowed(x, y))
        };
        let across = outside(cell).filter_map(lying_at);
        let mut copies: Vec<Cell> =
            across.flat_map(outside).filter(|&it| lying_at(it) == Some(cell)).collect();
        copies.sort_unstable();
        copies.dedup();
        copies
    }

    /// Visits each place that has a cell in its neighbourhood, with the way to it from that cell or
    /// its copy. The place may lie just beyond `i64`.
    #[inline]
    pub(crate) fn for_each_reader(
        self,
        cell: Cell,
        mut visit: impl FnMut((i128, i128), (i64, i64)),
    ) {
        let moved = |from: Cell, (dx, dy)| {
            (i128::from(from.x) + i128::from(dx), i128::from(from.y) + i128::from(dy))
        };
        if !self.is_twisted() {
            for (way, (x, y)) in Neighbourhood::OFFSETS.map(|way| (way, moved(cell, way))) {
                self.locate(x, y).into_iter().for_each(|place| visit(place, way));
            }
            return;
        }
        for from in self.copies(cell).into_iter().chain([cell]) {
            let is_inside = |&(dx, dy): &_| from.offset(dx, dy).is_some_and(|it| self.contains(it));
            let ways = Neighbourhood::OFFSETS.into_iter().filter(is_inside);
            ways.for_each(|way| visit(moved(from, way), way));
        }
    }

    /// The cells that have a cell in their neighbourhoods, and so are in its own. Some may repeat.
    pub(crate) fn around(self, cell: Cell) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(Neighbourhood::OFFSETS.len());
        self.for_each_reader(cell, |(x, y), _| cells.extend(Cell::narrowed(x, y)));
        cells
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size @ [width, height] = [self.x, self.y].map(|extent| extent.size().unwrap_or(0));
        match (self.twist, self.x, self.y) {
            (Some(twist), ..) => f.write_str(&twist.spelling(size)),
            (_, Extent::Infinite, Extent::Infinite) => Ok(()),
            (_, Extent::Wrapped(_), _) | (.., Extent::Wrapped(_)) => {
                write!(f, ":T{width},{height}")
            }
            _ => write!(f, ":P{width},{height}"),
        }
    }
}
