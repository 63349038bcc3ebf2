//! The coordinates in which a pattern is searched.
//!
//! Proofs do their arithmetic within 2^60 cells of the origin. A pattern that lies further out is
//! searched from its own corner. One that is too wide for that has its great *gaps* narrowed: the
//! stretches of an axis with no live cell. They stay wider than light can cross in a search, so each
//! part evolves as it does in its true place. Whether the parts meet later is for the search to say.

use num_bigint::BigInt;
use num_traits::Signed;

use crate::error::Result;
use crate::geometry::{BigRect, Cell, Vector};
use crate::platform::Budget;
use crate::universe::Universe;

/// Within this distance of the origin, no arithmetic on coordinates can overflow.
pub(crate) const FARTHEST: u64 = 1 << 60;

/// No gap is made narrower than this.
const LEAST_GAP: u64 = 1 << 36;

/// Proofs run up to 64 times as far as a search, and must stay out of the middle of any gap.
const LONGEST_NARROWED_SEARCH: u64 = LEAST_GAP >> 8;

pub(crate) enum Frame {
    /// The pattern's own coordinates.
    Own,
    /// From the corner of these bounds.
    Corner(BigRect),
    Narrowed([Axis; 2]),
}

impl Frame {
    /// A frame in which the pattern is near the origin, if there is one.
    pub(crate) fn of(universe: &Universe) -> Result<Option<Self>> {
        let (bounds, near) = (universe.bounds().unwrap_or_default(), FARTHEST / 2);
        let is_wide = *(&bounds.width).max(&bounds.height) > near.into();
        if !is_wide && bounds.x.abs().max(bounds.y.abs()) <= near.into() {
            Ok(Some(Self::Own))
        } else if universe.rule().is_bounded() || (is_wide && bounds.to_rect().is_none()) {
            Ok(None)
        } else if is_wide {
            let cells = universe.to_pattern()?;
            let x = Axis::narrowed(cells.iter().map(|cell| cell.x).collect());
            let y = Axis::narrowed(cells.iter().map(|cell| cell.y).collect());
            Ok(x.zip(y).map(|axes| Self::Narrowed(axes.into())))
        } else {
            Ok(Some(Self::Corner(bounds)))
        }
    }

    /// The most generations that may be searched.
    pub(crate) fn longest_search(&self) -> u64 {
        if let Self::Narrowed(_) = self { LONGEST_NARROWED_SEARCH } else { FARTHEST / 4 }
    }

    /// The universe that the frame was made for, as it lies in the frame, at generation 0.
    pub(crate) fn view(&self, universe: &Universe, budget: Budget) -> Result<Universe> {
        let cells = match self {
            Self::Own => return Ok(universe.restarted(budget)),
            Self::Corner(bounds) => universe.window_big(bounds)?,
            Self::Narrowed([x, y]) => {
                let framed = |cell: Cell| Cell::new(x.framed(cell.x), y.framed(cell.y));
                universe.to_pattern()?.iter().map(framed).collect()
            }
        };
        Ok(universe.restarted_with(cells, budget))
    }

    /// From a place in the frame to its true place.
    pub(crate) fn shift(&self, at: Vector) -> (BigInt, BigInt) {
        match self {
            Self::Corner(bounds) => (bounds.x.clone(), bounds.y.clone()),
            _ => (self.narrowing(at).0.into(), self.narrowing(at).1.into()),
        }
    }

    /// The part of that which is due to narrowing.
    pub(crate) fn narrowing(&self, at: Vector) -> Vector {
        match self {
            Self::Narrowed([x, y]) => (x.shift(at.0), y.shift(at.1)),
            _ => (0, 0),
        }
    }
}

/// The stretches of an axis that lie between its great gaps, in order.
pub(crate) struct Axis(Vec<Stretch>);

/// Where the first live cell of a stretch truly is, and where it is in the frame.
#[derive(Clone, Copy)]
struct Stretch {
    first: i64,
    framed: i64,
}

impl Axis {
    /// There is none if the coordinates are too many to be brought near each other.
    fn narrowed(mut coordinates: Vec<i64>) -> Option<Self> {
        // Gaps shrink alike, so that a ship which misses something seldom hits it in the frame.
        // Their low bits are kept for the ship that only just misses.
        const LOW_BITS: u64 = (1 << 32) - 1;
        let narrowed = |gap: u64| LEAST_GAP + ((gap >> 8) & !LOW_BITS) + (gap & LOW_BITS);

        coordinates.sort_unstable();
        let mut stretches = vec![Stretch { first: *coordinates.first()?, framed: 0 }];
        let mut length = 0;
        for pair in coordinates.windows(2) {
            let gap = pair[1].abs_diff(pair[0]);
            length += gap.min(narrowed(gap));
            if length >= FARTHEST / 2 {
                return None;
            } else if narrowed(gap) < gap {
                stretches.push(Stretch { first: pair[1], framed: length as i64 });
            }
        }
        Some(Self(stretches))
    }

    /// Where the coordinate of a live cell is in the frame.
    fn framed(&self, at: i64) -> i64 {
        let Stretch { first, framed } = self.0[self.0.partition_point(|it| it.first <= at) - 1];
        framed + (at - first)
    }

    /// From a coordinate in the frame, in or near a stretch, to the true one.
    fn shift(&self, at: i128) -> i128 {
        let reach = at + i128::from(LEAST_GAP / 2);
        let index = self.0[1..].partition_point(|it| i128::from(it.framed) <= reach);
        i128::from(self.0[index].first) - i128::from(self.0[index].framed)
    }
}
