//! Reading the cells between events.

use super::Signals;
use super::squares::{SQUARE_BITS, Square};
use crate::engine::frame::Frame;
use crate::engine::kernel::SIDE;
use crate::error::Result;
use crate::geometry::{Cell, Rect, Zone};
use crate::quadtree::{Patch, PatchVisitor};

impl Signals {
    pub(crate) fn ship_count(&self) -> usize {
        self.roster.len()
    }

    /// About how many tiles its cells would take, with each ship as one.
    pub(crate) fn tile_count(&self) -> usize {
        2 * self.background.frame_count() + self.signals.len() + self.ship_count()
    }

    pub(crate) fn population(&self) -> u64 {
        let gains = self.signals.iter().flatten().map(|&signal| {
            let cells = self.memo.cells_at(self.moment(signal));
            let in_the_roster =
                signal.ship.map_or(0, |_| cells.words.iter().map(|it| it.count_ones()).sum());
            self.background.gain(&cells) - i64::from(in_the_roster)
        });
        (self.background.population + self.roster.population()).wrapping_add_signed(gains.sum())
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        let (mut is_alive, place) = (false, Zone::of(cell));
        let mut look = |patch: Patch<'_>| {
            is_alive |= Frame::of(patch, place.min).0[0] & 1 == 1;
            Ok(())
        };
        self.for_each_patch(Some(place.into()), &mut look).is_ok() && is_alive
    }

    /// Visits at least the live cells in `window`, or all of them.
    pub(crate) fn for_each_patch(
        &self,
        window: Option<Rect>,
        visit: PatchVisitor<'_>,
    ) -> Result<()> {
        let zone = window.filter(|&window| window != Rect::EVERYTHING).map(Zone::from);
        self.roster.for_each_ship(zone, |ship, patch| {
            if ship.watch.is_none() { visit(patch) } else { Ok(()) }
        })?;
        let mut visit = |square| self.visit_square(square, visit);
        let places = zone.map(|zone| zone.map(|at| at >> SQUARE_BITS));
        match places.filter(|it| it.side().pow(2) < self.squares.all.len() as i128) {
            Some(places) => {
                let places = places.map(|at| at as i64).points();
                places.filter_map(|place| self.squares.get(place)).try_for_each(visit)
            }
            None => self.squares.all.iter().try_for_each(&mut visit),
        }
    }

    fn visit_square(&self, square: &Square, visit: PatchVisitor<'_>) -> Result<()> {
        if square.has_background || !square.visitors.is_empty() {
            let ((x, y), side) = (square.corner(), SIDE as i128);
            for corner in [(x, y), (x + side, y), (x, y + side), (x + side, y + side)] {
                let differences = square
                    .visitors
                    .iter()
                    .map(|it| self.memo.cells_at(self.moment(self.signal(it.id))).frame(corner));
                let cells = differences.fold(self.background.frame(corner), |cells, it| cells ^ it);
                if !cells.is_empty() {
                    visit(cells.patch(corner))?;
                }
            }
        }
        Ok(())
    }
}
