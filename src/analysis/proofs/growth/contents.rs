//! The objects that a strand is made of.

use num_integer::Integer;

use crate::analysis::proofs::trace::Trace;
use crate::engine::growth::formula::{Formula, Strand, Travel, difference, dot, moved};
use crate::flight::{self, Body, Shapes, across_seams, floor_div};
use crate::geometry::{Cell, Zone};
use crate::hash::HashSet;
use crate::platform::Effort;

/// The first trace is long enough for gliders and blinkers, and the second for the sparks of larger
/// ships and the periods of common ash.
const FIRST_TRACE: u64 = 4;
const SECOND_TRACE: u64 = 30;

/// Room for an object that sticks out of its repeat.
const OVERHANG: i128 = 64;

/// The objects of one repeat in the middle of a strand, as they are in the first picture. There
/// are none if it is a wick, which does not fall into separate objects.
pub(super) fn objects(
    formula: &Formula,
    strand: &Strand,
    shapes: &mut Shapes,
    effort: &mut Effort<'_>,
) -> Option<Vec<Body>> {
    let mut length = FIRST_TRACE.min(formula.period);
    loop {
        let Some(bodies) = traced(formula, strand, length, shapes, effort)? else {
            // The parts of a large ship may take most of its period to touch each other.
            let longer = SECOND_TRACE.max(4 * length).min(formula.period);
            length = (longer > length).then_some(longer)?;
            continue;
        };
        let moves_as_one =
            bodies.windows(2).all(|it| it[0].course().velocity == it[1].course().velocity);
        let common = bodies.iter().fold(1, |common, body| common.lcm(&body.shape.period()));
        // Objects that stay apart until all is as it was stay so for ever.
        let needed = if moves_as_one { common } else { formula.period };
        if !formula.period.is_multiple_of(common) {
            return None;
        } else if needed <= length {
            return Some(bodies);
        }
        length = needed;
    }
}

/// Traces for `length` generations to let sparks join their objects, and then as long again. The
/// inner answer is missing if some group is not yet a whole object.
fn traced(
    formula: &Formula,
    strand: &Strand,
    length: u64,
    shapes: &mut Shapes,
    effort: &mut Effort<'_>,
) -> Option<Option<Vec<Body>>> {
    let (repeat, spacing) = (middle_repeat(formula, strand), formula.spacing(strand));
    let next = repeat.iter().map(|&cell| moved(cell, spacing, 1));
    let zone = Zone::around(repeat.iter().copied().chain(next))?;
    let window = across_seams(zone.inflated(2 * i128::from(length) + OVERHANG), &formula.rule);
    let mut cells = flight::sorted(formula.cells(0, window, &|_| true));
    cells.dedup();

    let mut trace = Trace::new(cells, formula.rule);
    let start = trace.cells.clone();
    (0..length).try_for_each(|_| trace.step(effort))?;
    let middle = trace.cells.clone();
    (0..length).try_for_each(|_| trace.step(effort))?;
    trace.resolve();

    let later = trace.grouped(&middle);
    let mut groups: Vec<_> = trace.grouped(&start).into_iter().collect();
    groups.sort_unstable_by_key(|(_, cells)| cells[0]);
    let is_endless = |cells: &[Cell]| {
        let has_next = |&cell: &Cell| cells.binary_search(&moved(cell, spacing, 1)).is_ok();
        cells.iter().filter(|cell| repeat.contains(*cell)).any(has_next)
    };
    if groups.iter().any(|(_, cells)| is_endless(cells)) {
        return None;
    }
    let own = groups.iter().filter(|(_, cells)| repeat.contains(&cells[0]));
    let bodies = own.filter_map(|(label, _)| later.get(label)).map(|cells| {
        let body = shapes.body(cells, formula.period, effort)?;
        shapes.body(&flight::sorted(body.cells_at(-(length as i64))), formula.period, effort)
    });
    Some(bodies.collect())
}

/// One cell of each row, all about as far from both ends.
fn middle_repeat(formula: &Formula, strand: &Strand) -> HashSet<Cell> {
    let spacing = formula.spacing(strand);
    let (unit, along) = (dot(spacing, spacing), |cell: Cell| dot(cell.into(), spacing));
    let rows = || strand.rows.iter();
    let start = rows().map(|it| along(it.first)).max().unwrap_or(0);
    let end =
        rows().map(|it| along(it.first) + i128::from(it.length - 1) * unit).min().unwrap_or(0);
    let middle = start.midpoint(end);
    rows()
        .map(|it| moved(it.first, spacing, floor_div(middle - along(it.first), unit) as i64))
        .collect()
}

/// The cells of a strand, each with a core, as cut between `repeat` and the objects after those.
pub(super) fn halves(formula: &Formula, strand: &Strand, repeat: &[Body]) -> Vec<(usize, Cell)> {
    let last: HashSet<Cell> = repeat.iter().flat_map(|it| it.cells_at(0)).collect();
    let (spacing, mut halves) = (formula.spacing(strand), Vec::new());
    for row in &strand.rows {
        let mut end = 0;
        for cell in (0..row.length).map(|index| moved(row.first, spacing, index)) {
            halves.push((strand.cores[end], cell));
            end |= usize::from(last.contains(&cell));
        }
    }
    halves
}

/// The objects that cross one end of a strand in a period, given those of one repeat. `outwards`
/// leads from that end to the other. Each comes with whether it leaves that end.
pub(super) fn crossing(
    repeat: &[Body],
    end: Travel,
    outwards: Travel,
    period: u64,
) -> Vec<(Body, bool)> {
    let along = |body: &Body| dot(body.offset, outwards);
    let (unit, start) = (dot(outwards, outwards), repeat.first().map_or(0, along));
    let copies = |body: &Body| {
        let way = dot(difference(travel_of(body, period), end), outwards);
        let first = -floor_div(along(body) - start, unit);
        let row = (first as i64..).map(|index| shifted(body, outwards, index));
        row.take_while(|copy| along(copy) < start + way.abs())
            .map(|copy| (copy, way > 0))
            .collect::<Vec<_>>()
    };
    repeat.iter().flat_map(copies).collect()
}

pub(super) fn travel_of(body: &Body, period: u64) -> Travel {
    let (dx, dy) = body.travel(period);
    (dx as i64, dy as i64)
}

pub(super) fn shifted(body: &Body, by: Travel, times: i64) -> Body {
    Body { offset: moved(body.offset.into(), by, times).into(), ..body.clone() }
}
