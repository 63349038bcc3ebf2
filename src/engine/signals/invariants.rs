//! The conditions of the argument, and a slow check of them for tests.
//!
//! 1. **Stillness.** The background alone stays as it is.
//! 2. **Tracks.** Each generation of a signal's track follows from the one before, over the
//!    background as it now is.
//! 3. **Footprints.** A signal is listed in every block that has one of its cells or their
//!    neighbours.
//! 4. **Heat.** The squares of the background and of all reactions are hot. A ship in flight is out
//!    of reach of those, and a ship on a leg through a cold square is in the roster.
//! 5. **Separation.** Once the events of a generation are over, no cell neighbours two signals.

use std::collections::{HashMap, HashSet};

use super::Signals;
use super::bitmap::Bitmap;
use super::squares::{SQUARE_BITS, SignalId};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::quadtree::Patch;
use crate::rule::Rule;

fn cells_of(bitmap: &Bitmap<'_>) -> Pattern {
    bitmap.patches().flat_map(Patch::narrowed_cells).collect()
}

/// The cells within so many of any of these.
fn around(cells: &Pattern, reach: i64) -> HashSet<Cell> {
    let steps = || -reach..=reach;
    let near = |Cell { x, y }| steps().flat_map(move |dx| steps().map(move |dy| (x + dx, y + dy)));
    cells.iter().flat_map(near).map(Cell::from).collect()
}

fn next(mut cells: Pattern, rule: &Rule) -> Pattern {
    cells.step_with(rule).unwrap();
    cells
}

impl Signals {
    /// Checks all the invariants, and returns the live cells.
    pub(super) fn checked_cells(&self, rule: &Rule) -> Pattern {
        let mut cells = Pattern::new();
        let mut add = |patch: Patch<'_>| {
            patch.narrowed_cells().for_each(|cell| assert!(cells.insert(cell)));
            Ok(())
        };
        self.for_each_patch(None, &mut add).unwrap();
        assert_eq!(self.population(), cells.population() as u64);

        let mut settled = self.clone();
        while let Some(event) = settled.agenda.take(settled.roster.time, 1) {
            settled.handle(event);
        }
        settled.check_parts(rule, &cells);
        cells
    }

    fn check_parts(&self, rule: &Rule, all: &Pattern) {
        let mut parts = Vec::new();
        for (id, signal) in (0..).zip(&self.signals).filter_map(|(id, it)| Some((id, (*it)?))) {
            let cells = cells_of(&self.memo.cells_at(self.moment(signal)));
            let is_in_the_roster = signal.ship.is_some();
            for Cell { x, y } in around(&cells, 1) {
                let square = self.squares.get((x >> SQUARE_BITS, y >> SQUARE_BITS)).unwrap();
                let blocks =
                    square.visitors.iter().find(|it| it.id == SignalId(id)).unwrap().blocks;
                assert_eq!(blocks >> (8 * (y >> 3 & 7) + (x >> 3 & 7)) & 1, 1);
                assert!(square.is_hot || is_in_the_roster);
            }
            assert!(self.memo[signal.track].is_leg() || !is_in_the_roster);
            parts.push(cells);
        }
        for (_, ship) in self.roster.iter().filter(|(_, ship)| ship.watch.is_none()) {
            let patch = self.roster.catalogue.patch_at(ship.voyage, self.roster.time);
            let cells = Pattern::from_iter(patch.narrowed_cells());
            assert!(!around(&cells, 2).into_iter().any(|cell| self.is_hot(cell)));
            parts.push(cells);
        }
        let mut owners = HashMap::new();
        for (owner, part) in parts.iter().enumerate() {
            around(part, 1).into_iter().for_each(|it| assert_eq!(owners.insert(it, owner), None));
        }

        let background = parts.iter().fold(all.clone(), |cells, part| &cells ^ part);
        assert_eq!(self.background.population, background.population() as u64);
        assert_eq!(next(background.clone(), rule), background);
        assert!(background.iter().all(|cell| self.is_hot(cell)));
        for (&signal, now) in self.signals.iter().flatten().zip(&parts) {
            let (track, age) = self.moment(signal);
            let near = around(now, 2).into_iter().filter(|&cell| background.contains(cell));
            let (near, changed) = (Pattern::from_iter(near), Pattern::from_iter(around(now, 1)));
            let difference = &(&next(&near ^ now, rule) ^ &near) & &changed;
            assert_eq!(cells_of(&self.memo.cells_at((track, age + 1))), difference);
        }
    }

    fn is_hot(&self, Cell { x, y }: Cell) -> bool {
        self.squares.get((x >> SQUARE_BITS, y >> SQUARE_BITS)).is_some_and(|it| it.is_hot)
    }
}
