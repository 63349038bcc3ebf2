//! The ships that leave an engine: when each goes, and on which lane.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::contents::{shifted, travel_of};
use crate::analysis::answers::departures::{Departure, is_free};
use crate::analysis::answers::linear::Stream;
use crate::analysis::answers::names;
use crate::engine::growth::formula::{Formula, RigidCore, Travel, difference, dot, moved};
use crate::flight::{self, Body, floor_div, lane};
use crate::geometry::{Cell, Zone};
use crate::pattern::Pattern;
use crate::universe::Universe;

/// A ship that leaves once in each period of the formula. Times count from its first picture.
pub(super) struct Outflow {
    /// The first that has not left yet, as it would be if it had flown all along.
    next: Body,
    /// From one to the next older.
    spacing: Travel,
    /// When it leaves.
    delay: u64,
}

impl Outflow {
    /// `ship` is any one of them that is out of the core.
    pub(super) fn new(ship: &Body, core: &RigidCore, period: u64, universe: &Universe) -> Self {
        let spacing = difference(travel_of(ship, period), core.travel);
        let is_there = |ship: &Body| ship.cells_at(0).all(|cell| universe.get(cell));
        let has_left = |ship: &Body| {
            is_there(ship)
                && (ship.course().hull.distance(core.zone) > 0
                    || is_free(universe, ship.cells_at(0)))
        };
        let younger = (1..).take_while(|&it| has_left(&shifted(ship, spacing, -it))).count();
        Self { next: shifted(ship, spacing, -1 - younger as i64), spacing, delay: 0 }
    }

    /// Takes each generation of the first period in turn.
    pub(super) fn observe(&mut self, universe: &Universe, now: u64) {
        if !is_free(universe, self.next.cells_at(now as i64)) {
            self.delay = now + 1;
        }
    }

    /// Whether a cell belongs to one of the ships that have left, at a time in the second period.
    pub(super) fn carries(&self, cell: Cell, now: u64, period: u64) -> bool {
        let (youngest, (dx, dy)) = (-i64::from(now >= period + self.delay), self.spacing);
        self.next.cells_at(now as i64).any(|own| {
            let number = (cell.x - own.x).checked_div(dx).or((cell.y - own.y).checked_div(dy));
            number.is_some_and(|it| it >= youngest && moved(own, self.spacing, it) == cell)
        })
    }

    /// `since` is the generation of the first picture.
    pub(super) fn departure(&self, since: u64) -> Departure {
        let [leaving, at_start, at_since] =
            [self.delay as i64, -(since as i64), 0].map(|time| self.next.cells_at(time).collect());
        Departure { time: since + self.delay, leaving, at_start, at_since, spacing: self.spacing }
    }

    /// A number that is the same for ships that the engine sends along the same line. It is how
    /// far to the side of that line their cells are, summed over their own period.
    fn lane(&self, formula: &Formula) -> i128 {
        let common = self.spacing.0.gcd(&self.spacing.1);
        let side = (self.spacing.1 / common, -self.spacing.0 / common);
        let drift = dot(travel_of(&self.next, formula.period), side);
        let offsets = (0..self.next.shape.period() as i64).flat_map(|time| {
            let offset = move |cell: Cell| {
                i128::from(formula.period) * dot(cell.into(), side) - i128::from(time) * drift
            };
            self.next.cells_at(time).map(offset)
        });
        offsets.fold(0, i128::wrapping_add)
    }

    /// A ship's cells, slid along the stream to near the origin.
    fn place_in_stream(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let cells = flight::sorted(cells);
        let repeats =
            floor_div(dot(cells[0].into(), self.spacing), dot(self.spacing, self.spacing));
        cells.iter().map(|&cell| moved(cell, self.spacing, -repeats as i64)).collect()
    }
}

/// One stream for each lane of an engine that moves by `displacement` in its own `period`.
pub(super) fn streams(
    outflows: &[Outflow],
    since: u64,
    period: u64,
    displacement: Travel,
    formula: &Formula,
) -> Vec<Stream> {
    let mut lanes = BTreeMap::<_, Vec<&Outflow>>::new();
    for outflow in outflows {
        let (shape, lane) = (&outflow.next.shape, outflow.lane(formula));
        let key = (shape.displacement, names::describe(shape, &formula.rule), lane);
        lanes.entry(key).or_default().push(outflow);
    }
    let stream = |((travel, (apgcode, name), _), ships): ((Travel, _, _), Vec<&Outflow>)| {
        let departure = |ship: &&&Outflow| (since + ship.delay) % period;
        let first = ships.iter().min_by_key(departure).unwrap_or(&ships[0]);
        let (periods, phase) = (since + first.delay).div_rem(&period);
        let cells = first.next.cells_at(first.delay as i64);
        let ship: Pattern =
            cells.map(|cell| moved(cell, displacement, -(periods as i64))).collect();
        let corner = Zone::around(&ship).map_or((0, 0), |zone| zone.min);
        let count = ships.len() as u64 / (formula.period / period);
        Stream {
            apgcode,
            name,
            period: first.next.shape.period(),
            displacement: travel,
            count,
            lane: lane(corner, travel),
            phase,
            ship,
            spacing: even_spacing(&ships, count, period, displacement),
        }
    };
    lanes.into_iter().map(stream).collect()
}

/// The generations from each ship to the next, if that is the same for all.
fn even_spacing(ships: &[&Outflow], count: u64, period: u64, (dx, dy): Travel) -> Option<u64> {
    let parts = Some(count as i64)
        .filter(|&it| it > 0 && [period as i64, dx, dy].iter().all(|whole| whole % it == 0))?;
    let (spacing, back) = (period as i64 / parts, (dx / parts, dy / parts));
    let places: Vec<_> =
        ships.iter().map(|ship| ship.place_in_stream(ship.next.cells_at(0))).collect();
    let takes_a_place = |ship: &&Outflow| {
        let cells = ship.next.cells_at(spacing).map(|cell| moved(cell, back, -1));
        places.contains(&ship.place_in_stream(cells))
    };
    ships.iter().all(takes_a_place).then_some(spacing as u64)
}
