//! Sorting the cells of a new board into background, ships in flight and signals.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::background::Background;
use super::bitmap::Bitmap;
use super::flights::SHORTEST_FLIGHT;
use super::squares::SignalId;
use super::{Signals, fits};
use crate::engine::ships::{KindId, Roster, Way};
use crate::flight::Time;
use crate::hash::HashMap;
use crate::platform::{Brake, Meter};
use crate::quadtree::Leaves;

/// No signal has more patches than this when it is loaded.
const MOST_PATCHES: usize = 512;

/// About the least that each takes before it has started.
const BYTES_PER_SIGNAL: u64 = 96;
const BYTES_PER_SHIP: u64 = Roster::<Option<SignalId>>::LIKELY_BYTES_PER_SHIP;

const SHIPS_PER_POLL: usize = 16;

/// How far each ship of one kind is along its way.
type Streams = HashMap<Way, Vec<Time>>;

/// The clusters that are not still. They wait until all the background is known.
#[derive(Default)]
struct Waiting {
    streams: HashMap<KindId, Streams>,
    ships: usize,
    others: Vec<Bitmap<'static>>,
}

impl Signals {
    /// Fills a new board, unless the cells do not suit it or the brake comes on.
    pub(crate) fn load(mut self, leaves: Leaves, brake: Brake<'_>) -> Option<Self> {
        let meter = &mut brake.every(1024);
        let Waiting { streams, ships, mut others } = self.lay_background(leaves, meter)?;
        self.roster.ships.reserve(ships + ships / 8);
        // A ship looks only for those that came before it, so the commonest kind has least to do.
        let mut kinds = Vec::from_iter(streams.into_values());
        kinds.sort_unstable_by_key(|ways| Reverse(ways.values().map(Vec::len).sum::<usize>()));
        for (way, ages) in kinds.into_iter().flatten() {
            self.launch_stream(way, ages, &mut others, meter)?;
        }
        for cells in others {
            let state = self.memo.intern(&cells, &self.roster.catalogue);
            self.start_or_fly(state, None, None);
            self.go_on_loading(meter)?;
        }
        Some(self)
    }

    fn lay_background(&mut self, leaves: Leaves, meter: &mut Meter<'_>) -> Option<Waiting> {
        let (mut waiting, mut cells) = (Waiting::default(), Bitmap::EMPTY);
        let bytes_of_leaves = leaves.memory_used();
        let sorted = leaves.for_each_cluster(MOST_PATCHES, |cluster| {
            // What a load takes before it fails may not go back to the system, so it looks ahead.
            // The leaves are gone before the ships are launched.
            let now = bytes_of_leaves + self.background.memory_to_grow();
            let bytes = self.memory_used()
                + waiting.others.len() as u64 * BYTES_PER_SIGNAL
                + now.max(waiting.ships as u64 * BYTES_PER_SHIP);
            let zone = cluster.zone();
            if !fits(zone) || self.upkeep.budget.check(bytes).is_err() || meter.spend(1).is_err() {
                return ControlFlow::Break(());
            }
            cells.redraw(zone.map(|at| at as i64), cluster.patches());
            self.sort(&cells, &mut waiting);
            ControlFlow::Continue(())
        });
        sorted.is_continue().then_some(waiting)
    }

    fn sort(&mut self, cells: &Bitmap<'static>, waiting: &mut Waiting) {
        if let Some(ship) = cells.sighting(&self.roster.catalogue) {
            let (way, age) = self.roster.catalogue.way(self.roster.voyage_of(ship));
            waiting.streams.entry(ship.kind).or_default().entry(way).or_default().push(age);
            waiting.ships += 1;
        } else if self.recorder.is_still(cells) {
            self.background.apply(cells);
            for (square, _) in self.squares.under([cells.zone].into_iter()) {
                self.squares[square].has_background = true;
                self.squares.heat(square);
            }
        } else {
            self.recorder.learn(cells, &Background::default(), &mut self.roster.catalogue);
            waiting.others.push(cells.clone());
        }
    }

    /// Has the ships of one way fly, but for those that must land soon, which join the `others`.
    fn launch_stream(
        &mut self,
        way: Way,
        mut ages: Vec<Time>,
        others: &mut Vec<Bitmap<'static>>,
        meter: &mut Meter<'_>,
    ) -> Option<()> {
        // In this order, most ships land where the one behind them does.
        ages.sort_unstable();
        let mut age_at_landing = Time::MIN;
        for ages in ages.chunks(SHIPS_PER_POLL) {
            for &age in ages {
                let voyage = self.roster.catalogue.voyage_on(way, age);
                let earliest = age + Time::from(SHORTEST_FLIGHT);
                if age_at_landing < earliest {
                    age_at_landing = age + Time::from(self.flight(voyage));
                }
                if age_at_landing < earliest {
                    let ship = self.roster.catalogue.patch_at(voyage, 0);
                    others.push(Bitmap::of_ship(ship).into_owned());
                } else {
                    let id = self.enrol(voyage, age_at_landing - age);
                    self.plan(id, None, age_at_landing - age);
                }
            }
            // Tiles would have to launch them too.
            self.work_on_tiles = self.work();
            self.go_on_loading(meter)?;
        }
        Some(())
    }

    fn go_on_loading(&mut self, meter: &mut Meter<'_>) -> Option<()> {
        self.keep_within_limits();
        (!self.has_given_up && meter.spend(1).is_ok()).then_some(())
    }
}
