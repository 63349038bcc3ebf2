//! Loading the cells, and reading them between events.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::background::Background;
use super::bitmap::Bitmap;
use super::flights::SHORTEST_FLIGHT;
use super::squares::{SQUARE_BITS, Square};
use super::{Signals, fits};
use crate::engine::frame::Frame;
use crate::engine::kernel::SIDE;
use crate::engine::ships::Way;
use crate::error::Result;
use crate::flight::Time;
use crate::geometry::{Cell, Rect, Zone};
use crate::hash::HashMap;
use crate::platform::Brake;
use crate::quadtree::{Canvas, Patch};

/// No signal has more patches than this when it is loaded.
const MOST_PATCHES: usize = 512;

/// About the least that one takes before it has started.
const BYTES_PER_SIGNAL: u64 = 96;

const SHIPS_PER_POLL: usize = 16;

/// How far each ship of one kind is along its way.
type Streams = HashMap<Way, Vec<Time>>;

impl Signals {
    /// Fills a new board, unless the cells do not suit it or the brake comes on.
    pub(crate) fn load(mut self, canvas: Canvas, brake: Brake<'_>) -> Option<Self> {
        let (mut streams, mut others) = (HashMap::<_, Streams>::default(), Vec::new());
        let (mut meter, mut cells, nothing) =
            (brake.every(1024), Bitmap::EMPTY, Background::default());
        let sorted = canvas.for_each_cluster(MOST_PATCHES, |cluster| {
            let zone = cluster.zone();
            if !fits(zone) || meter.spend(1).is_err() {
                return ControlFlow::Break(());
            }
            cells.redraw(zone.map(|at| at as i64), cluster.patches());
            if let Some(ship) = cells.sighting(&self.roster.catalogue) {
                let (way, age) = self.roster.catalogue.way(self.roster.voyage_of(ship));
                streams.entry(ship.kind).or_default().entry(way).or_default().push(age);
            } else if self
                .upkeep
                .budget
                .check(self.memory_used() + others.len() as u64 * BYTES_PER_SIGNAL)
                .is_err()
            {
                return ControlFlow::Break(());
            } else if self.recorder.is_still(&cells) {
                self.background.apply(&cells);
                for (square, _) in self.squares.under([cells.zone].into_iter()) {
                    self.squares[square].has_background = true;
                    self.squares.heat(square);
                }
            } else {
                self.recorder.learn(&cells, &nothing, &mut self.roster.catalogue);
                others.push(cells.clone());
            }
            ControlFlow::Continue(())
        });
        sorted.continue_value()?;
        let mut goes_on = |this: &mut Self| {
            this.keep_within_limits();
            (!this.has_given_up && meter.spend(1).is_ok()).then_some(())
        };
        // A ship looks only for those that came before it, so the commonest kind has least to do.
        let count = |ways: &Streams| ways.values().map(Vec::len).sum::<usize>();
        let mut kinds = Vec::from_iter(streams.into_values());
        kinds.sort_unstable_by_key(|ways| Reverse(count(ways)));
        // What a load takes before it fails may not go back to the system.
        let ships = self.roster.likely_memory_for(kinds.iter().map(count).sum());
        self.upkeep.budget.check(self.memory_used() + ships).ok()?;
        for (way, mut ages) in kinds.into_iter().flatten() {
            // In this order, most ships land where the one behind them does.
            ages.sort_unstable();
            let mut landing = Time::MIN;
            for ages in ages.chunks(SHIPS_PER_POLL) {
                for &age in ages {
                    let voyage = self.roster.catalogue.voyage_on(way, age);
                    if landing < age + Time::from(SHORTEST_FLIGHT) {
                        landing = age + Time::from(self.flight(voyage));
                    }
                    if landing - age >= SHORTEST_FLIGHT.into() {
                        let id = self.enrol(voyage, landing - age);
                        self.plan(id, None, landing - age);
                    } else {
                        let ship = self.roster.catalogue.patch_at(voyage, 0);
                        others.push(Bitmap::of_ship(ship).into_owned());
                    }
                }
                self.work_on_tiles = self.work();
                goes_on(&mut self)?;
            }
        }
        for cells in others {
            let state = self.memo.intern(&cells, &self.roster.catalogue);
            self.start_or_fly(state, None, None);
            goes_on(&mut self)?;
        }
        Some(self)
    }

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
        let look = |patch: Patch<'_>| {
            is_alive |= Frame::of(patch, place.min).0[0] & 1 == 1;
            Ok(())
        };
        self.for_each_patch(Some(place.into()), look).is_ok() && is_alive
    }

    /// Visits at least the live cells in `window`, or all of them.
    pub(crate) fn for_each_patch(
        &self,
        window: Option<Rect>,
        mut visit: impl FnMut(Patch<'_>) -> Result<()>,
    ) -> Result<()> {
        let zone = window.filter(|&window| window != Rect::EVERYTHING).map(Zone::from);
        self.roster.for_each_ship(zone, |ship, patch| {
            if ship.watch.is_none() { visit(patch) } else { Ok(()) }
        })?;
        let mut visit = |square| self.visit_square(square, &mut visit);
        let places = zone.map(|zone| zone.map(|at| at >> SQUARE_BITS));
        match places.filter(|it| it.side().pow(2) < self.squares.all.len() as i128) {
            Some(places) => {
                let places = places.map(|at| at as i64).points();
                places.filter_map(|place| self.squares.get(place)).try_for_each(visit)
            }
            None => self.squares.all.iter().try_for_each(&mut visit),
        }
    }

    fn visit_square(
        &self,
        square: &Square,
        visit: &mut impl FnMut(Patch<'_>) -> Result<()>,
    ) -> Result<()> {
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
