//! The neighbour-count map.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::geometry::Cell;
use crate::rule::Neighbourhood;

/// The four cells of a 2×2 square, from its top left corner.
const SQUARE: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// For every cell next to a live one, the tally of its live neighbours.
///
/// Each neighbour adds a different power of two. The tally so tells how many there are, which is
/// all that Life asks, and also where they are, which other rules may ask.
///
/// The cells of a 2×2 square share an entry, so a live cell takes four look-ups and not nine.
#[derive(Default)]
pub(super) struct NeighbourCounts(HashMap<Cell, [Neighbourhood; 4], FxBuildHasher>);

impl NeighbourCounts {
    /// Counts a live cell in its own tally and its neighbours', which must all be within `i64`.
    #[inline]
    pub(super) fn add_around(&mut self, live: Cell) {
        for (dx, dy) in SQUARE {
            let corner = corner_of(Cell::new(live.x - 1 + 2 * dx, live.y - 1 + 2 * dy));
            let seen =
                SEEN[(live.y - corner.y + 1) as usize % 4][(live.x - corner.x + 1) as usize % 4];
            for (tally, seen) in self.0.entry(corner).or_default().iter_mut().zip(seen) {
                tally.0 += seen.0;
            }
        }
    }

    pub(super) fn tally_mut(&mut self, cell: Cell) -> &mut Neighbourhood {
        &mut self.0.entry(corner_of(cell)).or_default()[(2 * (cell.y & 1) + (cell.x & 1)) as usize]
    }

    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(Cell, Neighbourhood)) {
        for (corner, tallies) in &self.0 {
            for ((dx, dy), &tally) in SQUARE.iter().zip(tallies) {
                visit(Cell::new(corner.x + dx, corner.y + dy), tally);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// Whether one more live cell could make the map grow.
    pub(super) fn is_nearly_full(&self) -> bool {
        self.0.len() + 9 > self.0.capacity()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.allocation_size() as u64
    }
}

fn corner_of(cell: Cell) -> Cell {
    Cell::new(cell.x & !1, cell.y & !1)
}

/// What a live cell adds to a square's tallies, for each row and column of the 4×4 round it.
const SEEN: [[[Neighbourhood; 4]; 4]; 4] = {
    let (mut seen, mut i) = ([[[Neighbourhood::EMPTY; 4]; 4]; 4], 0);
    while i < 64 {
        let (row, column, cell) = (i / 16, i / 4 % 4, i % 4);
        let (dx, dy) = (column as i64 - 1 - SQUARE[cell].0, row as i64 - 1 - SQUARE[cell].1);
        if dx.abs() <= 1 && dy.abs() <= 1 {
            seen[row][column][cell] = Neighbourhood::only(dx, dy);
        }
        i += 1;
    }
    seen
};
