//! Proving that a pattern has settled.
//!
//! A [`Trace`] runs for two periods. The first lets sparks join the objects that they belong to.
//! Over the second, each group is a ship, is still, or is *active*: part of something larger.
//!
//! Active groups are one object together with the ships that are not clear of them, as in a loop
//! of reflectors. The pattern has settled if every object repeats and no two can ever meet.
//!
//! **Why that is sound.** The groups of a trace have evolved just as each would have alone. So a group
//! that is back in its shape after a period goes on repeating if it is left alone. Groups of one
//! velocity are then back where they were among each other, and as they did not affect each other in
//! that period, they never will. Groups of different velocities lie in boxes that move steadily, and
//! those are shown never to come within reach.

use super::crowd::never_meet;
use super::lifespan::Ash;
use super::trace::{Labelled, Trace};
use crate::engine::regularity::MOST_MULTIPLES;
use crate::flight::{self, Body, Course, FOREVER, Shapes};
use crate::geometry::{Cell, Zone};
use crate::hash::HashSet;
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::rule::Rule;

/// Seeks a proof for a pattern at `time`, with a period that is a multiple of `hint`. The ash holds
/// from one period later onwards. It traces no more cell-generations than `allowance`, and counts
/// them off.
pub(crate) fn prove(
    pattern: Pattern,
    rule: Rule,
    time: u64,
    hint: u64,
    allowance: &mut u64,
    effort: &mut Effort<'_>,
) -> Option<Ash> {
    let mut trace = Trace::new(pattern, rule);
    let mut history: Vec<Labelled> = Vec::new();
    for multiple in 1..=MOST_MULTIPLES {
        for _ in 0..2 {
            for _ in 0..hint {
                *allowance = allowance.checked_sub(trace.cells.len() as u64)?;
                trace.step(effort)?;
            }
            if history.len() < MOST_MULTIPLES {
                history.push(trace.cells.clone());
            }
        }
        trace.resolve();
        let before = std::mem::take(&mut history[multiple - 1]);
        let mut parts = Parts::new(&mut trace, &before, rule, multiple as u64 * hint, effort)?;
        if parts.gather_active() {
            return parts.settled(time, effort);
        }
    }
    None
}

/// The groups of a trace, sorted by what they did in one period.
#[derive(Default)]
struct Parts {
    period: u64,
    shapes: Shapes,
    ships: Vec<Body>,
    still: Vec<Vec<Cell>>,
    /// The cells of the active groups at the start of the period, and at its end.
    active: Vec<Cell>,
    active_later: Vec<Cell>,
    /// Everywhere that the still and active groups have been.
    zone: Option<Zone>,
}

impl Parts {
    fn new(
        trace: &mut Trace,
        before: &Labelled,
        rule: Rule,
        period: u64,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let mut later = trace.grouped(&trace.cells.clone());
        let mut parts = Self { period, shapes: Shapes::new(rule), ..Self::default() };
        let mut stationary = HashSet::default();
        for (label, cells) in trace.grouped(before) {
            let later = later.remove(&label).unwrap_or_default();
            match flight::displacement(&cells, &later, &rule) {
                Some((0, 0)) => parts.still.push(cells),
                Some(_) => {
                    parts.ships.push(parts.shapes.body(&cells, period, effort)?);
                    continue;
                }
                None => {
                    parts.active.extend(cells);
                    parts.active_later.extend(later);
                }
            }
            stationary.insert(label);
        }
        parts.zone = trace.zone_of(&stationary).map(|zone| flight::across_seams(zone, &rule));
        Some(parts)
    }

    fn settled(self, time: u64, effort: &mut Effort<'_>) -> Option<Ash> {
        let Self { period, mut shapes, ships: mut bodies, still, .. } = self;
        for cells in still {
            bodies.push(shapes.body(&cells, period, effort)?);
        }
        never_meet(&bodies, effort).then_some(Ash { bodies, shapes, time: time + period, period })
    }

    /// Makes one still group of the active ones and the ships among them, if together they repeat.
    fn gather_active(&mut self) -> bool {
        let Some(zone) = self.zone.filter(|_| !self.active.is_empty()) else {
            return self.active.is_empty();
        };
        let may_reach =
            |ship: &Body| ship.course().times_near(Course::still(zone), 0..=FOREVER).is_some();
        let (inner, outer): (Vec<Body>, Vec<Body>) =
            self.ships.iter().cloned().partition(may_reach);
        let with_ships = |cells: &[Cell], time| {
            let ships = inner.iter().flat_map(|it| it.cells_at(time));
            flight::sorted(cells.iter().copied().chain(ships))
        };
        let cells = with_ships(&self.active, 0);
        let repeats = cells == with_ships(&self.active_later, self.period as i64);
        if repeats {
            self.ships = outer;
            self.still.push(cells);
        }
        repeats
    }
}
