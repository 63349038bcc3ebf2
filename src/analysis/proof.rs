//! Proving that a pattern has settled, or has become a gun.
//!
//! A [`Trace`] runs for two periods. The first lets sparks join the objects that they belong to.
//! Over the second, each group is a ship, is still, or is *active*: part of something larger.
//!
//! With no active group, the pattern has settled if no two bodies can meet. Otherwise the active
//! and still groups, with the ships that are not yet clear of them, are the *core*. If the core
//! comes back with some new ships beside it, and no ship can ever meet anything, it is a gun.

use hashbrown::HashSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::body::{Body, Shapes, never_meet};
use super::effort::Effort;
use super::trace::{Labelled, Trace};
use crate::flight::{self, FOREVER, Vector, Zone};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A population can repeat sooner than the cells, as a blinker's or a glider's does.
const MOST_MULTIPLES: usize = 12;

/// What holds from one `period` after the traced state onwards.
pub(super) struct Proof {
    pub(super) period: u64,
    pub(super) shapes: Shapes,
    /// Everything, if the pattern has settled, and otherwise the ships that have left the core.
    pub(super) bodies: Vec<Body>,
    pub(super) emission: Option<Emission>,
}

pub(super) struct Emission {
    /// A box round the core.
    pub(super) core: Zone,
    /// The ships that each period adds, as they are when it ends.
    pub(super) ships: Vec<Body>,
}

/// Seeks a proof with a period that is a multiple of `hint`. It traces no more cell-generations
/// than `allowance`, and counts them off.
pub(super) fn prove(
    pattern: Pattern,
    rule: Rule,
    hint: u64,
    allowance: &mut u64,
    effort: &mut Effort<'_>,
) -> Option<Proof> {
    let mut trace = Trace::new(pattern, rule);
    let mut history: Vec<Labelled> = Vec::new();
    for multiple in 1..=MOST_MULTIPLES {
        for _ in 0..2 {
            for _ in 0..hint {
                *allowance = allowance.checked_sub(trace.cells().len() as u64)?;
                trace.step(effort)?;
            }
            if history.len() < MOST_MULTIPLES {
                history.push(trace.cells().clone());
            }
        }
        trace.resolve();
        let before = std::mem::take(&mut history[multiple - 1]);
        let parts = Parts::new(&mut trace, &before, rule, multiple as u64 * hint, effort)?;
        if parts.active.is_empty() {
            return parts.settled(effort);
        }
        if let Some(proof) = parts.with_core(effort) {
            return Some(proof);
        }
    }
    None
}

/// The groups of a trace, sorted by what they did in one period.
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
        let mut later = trace.grouped(&trace.cells().clone());
        let mut parts = Self {
            period,
            shapes: Shapes::new(rule),
            ships: vec![],
            still: vec![],
            active: vec![],
            active_later: vec![],
            zone: None,
        };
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

    fn settled(self, effort: &mut Effort<'_>) -> Option<Proof> {
        let Self { period, mut shapes, ships: mut bodies, still, .. } = self;
        for cells in still {
            bodies.push(shapes.body(&cells, period, effort)?);
        }
        never_meet(&bodies, effort).then_some(Proof { period, shapes, bodies, emission: None })
    }

    /// Streams that cross near the core are dealt with by counting more as core.
    fn with_core(self, effort: &mut Effort<'_>) -> Option<Proof> {
        let zone = self.zone?;
        let size = (zone.max.0 - zone.min.0).max(zone.max.1 - zone.min.1);
        let mut verdicts = [0, 16, size, 4 * size].into_iter().map(|margin| {
            let core = zone.inflated(margin.min(1 << 40));
            let near =
                |ship: &Body| ship.course().hull.may_reach(core, &[ship.travel(self.period)]);
            let (inner, outer): (Vec<Body>, Vec<Body>) = self.ships.iter().cloned().partition(near);
            let new = self.new_ships(&inner).filter(|new| !new.iter().any(near))?;
            (new.is_empty() || self.streams_are_clear(&inner, &outer, &new, effort))
                .then_some((core, inner, outer, new))
        });
        let (core, inner, outer, new) = verdicts.find_map(|verdict| verdict)?;
        if new.is_empty() {
            // An oscillator in which ships circulate.
            let mut parts = Self { ships: outer, ..self };
            let cells =
                parts.active.drain(..).chain(inner.iter().flat_map(|ship| ship.cells_at(0)));
            parts.still.push(flight::sorted(cells));
            return parts.settled(effort);
        }
        Some(Proof {
            period: self.period,
            shapes: self.shapes,
            bodies: outer,
            emission: Some(Emission { core, ships: new }),
        })
    }

    /// The ships by which the core has grown after a period, if that is all that has changed.
    fn new_ships(&self, inner: &[Body]) -> Option<Vec<Body>> {
        let core: Pattern = self
            .active
            .iter()
            .copied()
            .chain(inner.iter().flat_map(|ship| ship.cells_at(0)))
            .collect();
        let later = inner.iter().map(|ship| ship.after(self.period as i64));
        let (new, old): (Vec<Body>, Vec<Body>) =
            later.partition(|ship| !ship.cells_at(0).any(|cell| core.contains(cell)));
        let rest =
            self.active_later.iter().copied().chain(old.iter().flat_map(|ship| ship.cells_at(0)));
        (rest.collect::<Pattern>() == core).then_some(new)
    }

    /// Whether the ships that have left, and all those still to leave, never meet anything. What
    /// happens inside the core has been seen already, and only repeats.
    fn streams_are_clear(
        &self,
        inner: &[Body],
        outer: &[Body],
        new: &[Body],
        effort: &mut Effort<'_>,
    ) -> bool {
        let (period, time) = (self.period, self.period as i64);
        let leaving = || outer.iter().chain(new);
        let inside: HashSet<_, FxBuildHasher> = inner.iter().map(Body::key).collect();
        let queues = new.iter().flat_map(|ship| {
            (1..).map(|back| ship.after(-back * time).key()).take_while(|key| inside.contains(key))
        });
        let queueing: HashSet<_, FxBuildHasher> = queues.collect();

        let clear_of_inner_ships = inner.iter().all(|ship| {
            let (travel, in_convoy) = (ship.travel(period), queueing.contains(&ship.key()));
            let swept = ship.course().hull.union(ship.course().hull.moved(travel));
            effort.spend(outer.len()).is_some()
                && leaving().all(|other| {
                    (in_convoy && other.travel(period) == travel)
                        || !other.course().hull.may_reach(swept, &[other.travel(period)])
                })
        });
        let lanes_are_clear = new.iter().all(|ship| {
            let travel = ship.travel(period);
            let mut crossing = leaving().filter(|other| other.travel(period) != travel);
            effort.spend(outer.len()).is_some()
                && !crossing.any(|other| {
                    other.course().hull.may_reach(
                        ship.course().hull,
                        &[other.travel(period), (-travel.0, -travel.1)],
                    )
                })
        });
        let velocities: HashSet<Vector, FxBuildHasher> =
            new.iter().map(|ship| ship.travel(period)).collect();
        clear_of_inner_ships
            && lanes_are_clear
            && never_meet(outer, effort)
            && velocities
                .into_iter()
                .all(|travel| self.convoy_is_clear(travel, outer, new, effort).is_some())
    }

    /// Runs all the ships of one velocity, with those still to come that will fly beside them.
    fn convoy_is_clear(
        &self,
        travel: Vector,
        outer: &[Body],
        new: &[Body],
        effort: &mut Effort<'_>,
    ) -> Option<()> {
        let alike = |ships: &[Body]| -> Vec<Body> {
            ships.iter().filter(|ship| ship.travel(self.period) == travel).cloned().collect()
        };
        let (mut convoy, new) = (alike(outer), alike(new));
        let younger = |ship: &Body, periods: i64| ship.after(-periods * self.period as i64);
        let mut beside = HashSet::<_, FxBuildHasher>::default();
        for ship in convoy.iter().cloned().chain(new.iter().map(|ship| younger(ship, 1))) {
            effort.spend(new.len())?;
            for (lane, next) in new.iter().enumerate() {
                let periods =
                    ship.course().hull.times_near(next.course().hull, travel, 1, 1..=FOREVER);
                beside.extend(periods.into_iter().flatten().map(|periods| (lane, periods as i64)));
            }
        }
        convoy.extend(beside.into_iter().map(|(lane, periods)| younger(&new[lane], periods)));

        let cells: Pattern = convoy.iter().flat_map(|ship| ship.cells_at(0)).collect();
        effort.trace(cells.population())?;
        let mut trace = Trace::new(&cells, self.shapes.rule);
        let start = trace.cells().clone();
        let labels: hashbrown::HashMap<_, _, FxBuildHasher> = start.iter().copied().collect();
        for ship in &convoy {
            let first = labels[&ship.cells_at(0).next()?];
            ship.cells_at(0).for_each(|cell| trace.merge(first, labels[&cell]));
        }
        (0..convoy.iter().fold(1, |common, ship| common.lcm(&ship.shape.period())))
            .try_for_each(|_| trace.step(effort))?;
        trace.resolve();
        (trace.grouped(&start).len() == convoy.len() && !trace.is_crowded()).then_some(())
    }
}
