//! A pattern's shape, wherever it lies, and the pieces that it falls into.

use super::Pattern;
use crate::error::{Error, Result};
use crate::geometry::{Cell, Symmetry};
use crate::rule::Neighbourhood;

impl Pattern {
    /// The one form that this pattern shares with all its translations, rotations and
    /// reflections, and with nothing else. Other phases of an oscillator may have other forms.
    ///
    /// Its bounds start at `(0, 0)`. Of the eight orientations it is the one whose cells, listed
    /// as `(y, x)` in reading order, compare least.
    ///
    /// ```
    /// use std::collections::HashSet;
    /// use lifeplane::Pattern;
    ///
    /// let flat = Pattern::from([(0, 0), (1, 0), (2, 0)]);
    /// let upright = Pattern::from([(7, -1), (7, 0), (7, 1)]);
    /// assert_eq!(HashSet::from([flat.canonical()?, upright.canonical()?]).len(), 1);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::CoordinateOverflow`] if the pattern is more than 2^63 cells across.
    pub fn canonical(&self) -> Result<Self> {
        let listings = Symmetry::ALL.into_iter().map(|symmetry| self.listing(symmetry));
        let least = listings.min().unwrap_or_default().into_iter();
        least.map(|(y, x)| Cell::narrowed(x, y).ok_or(Error::CoordinateOverflow)).collect()
    }

    /// The cells of one orientation as `(y, x)` from the corner of its bounds, in reading order.
    pub(crate) fn listing(&self, symmetry: Symmetry) -> Vec<(i128, i128)> {
        let images = self.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
        let corner = images.clone().reduce(|(left, top), (x, y)| (left.min(x), top.min(y)));
        let (left, top) = corner.unwrap_or_default();
        let mut cells: Vec<_> = images.map(|(x, y)| (y - top, x - left)).collect();
        cells.sort_unstable();
        cells
    }

    /// The groups of cells that touch by an edge or a corner, where they lie. They come in the
    /// reading order of their first cells.
    ///
    /// An object may have several; [`analysis::objects`](crate::analysis::objects) finds those.
    ///
    /// ```
    /// use lifeplane::Pattern;
    ///
    /// let parts = Pattern::from([(0, 0), (1, 1), (3, 0)]).components();
    /// assert_eq!(parts, [Pattern::from([(0, 0), (1, 1)]), Pattern::from([(3, 0)])]);
    /// ```
    pub fn components(&self) -> Vec<Self> {
        let (mut unvisited, mut components) = (self.clone(), Vec::new());
        for first in self.in_reading_order() {
            if !unvisited.remove(first) {
                continue;
            }
            let (mut component, mut frontier) = (Self::new(), vec![first]);
            while let Some(cell) = frontier.pop() {
                component.insert(cell);
                let around = Neighbourhood::OFFSETS.map(|(dx, dy)| cell.offset(dx, dy));
                frontier.extend(around.into_iter().flatten().filter(|&it| unvisited.remove(it)));
            }
            components.push(component);
        }
        components
    }
}
