//! The claim: which cells are alive after any number of periods.

use crate::flight::{Band, REACH};
use crate::geometry::{Cell, Rect, Vector, Zone};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// How far something moves in a period.
pub(crate) type Travel = (i64, i64);

pub(crate) fn moved(cell: Cell, (dx, dy): Travel, times: i64) -> Cell {
    Cell::new(cell.x + times * dx, cell.y + times * dy)
}

pub(crate) fn difference(to: Travel, from: Travel) -> Travel {
    (to.0 - from.0, to.1 - from.1)
}

pub(crate) fn wide((dx, dy): Travel, times: i64) -> Vector {
    (i128::from(dx) * i128::from(times), i128::from(dy) * i128::from(times))
}

pub(crate) fn dot(a: Travel, b: Travel) -> i128 {
    i128::from(a.0) * i128::from(b.0) + i128::from(a.1) * i128::from(b.1)
}

/// Cells that move as one.
#[derive(Clone)]
pub(crate) struct RigidCore {
    pub(crate) travel: Travel,
    pub(crate) cells: Vec<Cell>,
    /// A box round those, and round the tips of its strands.
    pub(crate) zone: Zone,
}

/// Evenly spaced cells. In each period the first moves with one core, and one is added at the end.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) first: Cell,
    pub(crate) length: i64,
}

/// All the rows from one core to another.
#[derive(Clone)]
pub(crate) struct Strand {
    pub(crate) cores: [usize; 2],
    pub(crate) rows: Vec<Row>,
    /// Boxes round their first cells and round their last, which move as the cores do.
    pub(crate) band: Band,
}

#[derive(Clone)]
pub(crate) struct Formula {
    pub(crate) rule: Rule,
    pub(crate) period: u64,
    pub(crate) cores: Vec<RigidCore>,
    pub(crate) strands: Vec<Strand>,
}

impl Formula {
    /// The travel of the cores at a strand's two ends.
    pub(crate) fn ends(&self, strand: &Strand) -> [Travel; 2] {
        strand.cores.map(|core| self.cores[core].travel)
    }

    /// From one cell of a row to the next.
    pub(crate) fn spacing(&self, strand: &Strand) -> Travel {
        let [start, end] = self.ends(strand);
        difference(end, start)
    }

    /// Things further from a cell than this have no part in the induction there. It is how far
    /// light goes in a period, and how far a thing is from where another vector would put it.
    pub(crate) fn horizon(&self) -> i128 {
        horizon(self.period, self.cores.iter().map(|core| core.travel))
    }

    /// The same claim, counted from a later picture.
    pub(super) fn after(mut self, periods: i64) -> Self {
        for strand in &mut self.strands {
            for row in &mut strand.rows {
                row.first = moved(row.first, self.cores[strand.cores[0]].travel, periods);
                row.length += periods;
            }
            for (zone, (dx, dy)) in &mut strand.band.0 {
                *zone = zone.moved((*dx * i128::from(periods), *dy * i128::from(periods)));
            }
        }
        for core in &mut self.cores {
            core.cells.iter_mut().for_each(|cell| *cell = moved(*cell, core.travel, periods));
            core.zone = core.zone.moved(wide(core.travel, periods));
        }
        self
    }

    /// Whether a pattern is picture `n`.
    pub(super) fn is(&self, n: i64, pattern: &Pattern) -> bool {
        let mut claimed = Pattern::new();
        let is_alive = |cell| {
            claimed.insert(cell);
            pattern.contains(cell)
        };
        self.cells(n, Rect::EVERYTHING.into(), &|_| true).all(is_alive)
            && claimed.population() == pattern.population()
    }

    /// The cells of picture `n` in a box, from all the strands and the chosen cores. Some may repeat.
    pub(crate) fn cells(
        &self,
        n: i64,
        zone: Zone,
        is_chosen: &dyn Fn(usize) -> bool,
    ) -> impl Iterator<Item = Cell> {
        let cores = self.cores.iter().enumerate().filter(move |&(index, core)| {
            is_chosen(index) && core.zone.moved(wide(core.travel, n)).distance(zone) <= 0
        });
        let of_cores = cores
            .flat_map(move |(_, core)| {
                core.cells.iter().map(move |&cell| moved(cell, core.travel, n))
            })
            .filter(move |&cell| Zone::of(cell).distance(zone) <= 0);
        let of_strands = self.strands.iter().flat_map(move |strand| {
            let (travel, spacing) = (self.ends(strand)[0], self.spacing(strand));
            strand.rows.iter().flat_map(move |row| {
                part_in(zone, moved(row.first, travel, n), spacing, row.length + n)
            })
        });
        of_cores.chain(of_strands)
    }
}

pub(super) fn horizon(period: u64, travels: impl Iterator<Item = Travel>) -> i128 {
    let spread = Zone::around(travels.map(Cell::from)).map_or(0, |zone| zone.side() - 1);
    i128::from(period) + spread
}

/// Those of so many evenly spaced cells that lie in a box.
fn part_in(zone: Zone, first: Cell, spacing: Travel, count: i64) -> impl Iterator<Item = Cell> {
    let (cell, all) = (Zone::of(first), 0..=i128::from(count) - 1);
    let inside = cell.times_near(zone.inflated(-REACH), wide(spacing, 1), 1, all);
    inside.into_iter().flatten().map(move |index| moved(first, spacing, index as i64))
}
