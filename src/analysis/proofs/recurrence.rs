//! Patterns that become one oscillator as a whole, and are too large or slow to trace.
//!
//! The proof is only that a state has come back. Once a generation equals the one a period later,
//! so do all after it, and bisection finds the first. The *envelope* is every cell that is ever
//! alive from then on. Parts of it that are three cells apart share no neighbour, and so never
//! affect each other.

use super::cycle::{self, Lap};
use super::settled;
use crate::analysis::answers::identity::{Identity, Settled};
use crate::engine::{Engine, cycles};
use crate::error::Result;
use crate::flight::Shapes;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::quadtree::Canvas;
use crate::rule::Topology;
use crate::universe::{Control, Universe};

/// A part with no more cell-generations than this is traced, which may split it further.
const MOST_TRACED: u64 = 2_000_000;

/// Describes a pattern that at `time` began a lap, which ended where it started.
pub(crate) fn identify(
    start: &Universe,
    time: u64,
    lap: &Lap,
    control: &mut Control<'_>,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let (mut populations, period) = (lap.populations().to_vec(), lap.length());
    let (lifespan, universe) = first_repeated(start, time, period, effort)?;
    populations.rotate_right(((time - lifespan) % period) as usize);

    let (rule, cells) = (universe.present_rule(), universe.to_pattern()?);
    let (mut shapes, mut objects) = (Shapes::new(rule), Vec::new());
    let mut envelope = envelope(universe, period, effort)?;
    for seed in &cells {
        let mut part = take_part(&mut envelope, seed, rule.topology());
        if part.is_empty() {
            continue;
        }
        part.retain(|cell| cells.contains(cell));
        let mut alone = Universe::new(part.clone(), rule).restarted(effort.budget);
        alone.set_engine(Engine::Tiles)?;
        let Some(Identity::StillLife(cycle) | Identity::Oscillator(cycle)) =
            cycle::identify(&alone, period, control, effort)?
        else {
            return Ok(None);
        };
        let traced = (cycle.population.end().saturating_mul(cycle.period) <= MOST_TRACED)
            .then(|| settled::traced_objects(&part, &mut shapes, cycle.period, effort));
        // A trace that was cut short must not pass for one that was too costly.
        control.check()?;
        objects
            .extend(traced.flatten().unwrap_or_else(|| vec![settled::whole_object(part, cycle)]));
    }
    settled::sort(&mut objects);
    Ok(Some(Identity::Settles(Settled::new(lifespan, objects, &populations))))
}

/// The first generation that equals the one a period later, as `latest` does, and its state.
fn first_repeated(
    start: &Universe,
    mut latest: u64,
    period: u64,
    effort: &Effort<'_>,
) -> Result<(u64, Universe)> {
    let (mut earliest, mut time, mut pair) = (0, 0, [start.clone(), start.clone()]);
    pair[1].advance_under(period, effort.brake)?;
    while earliest < latest {
        let (middle, mut later) = (earliest.midpoint(latest), pair.clone());
        later
            .iter_mut()
            .try_for_each(|universe| universe.advance_under(middle - time, effort.brake))?;
        let ([a, b], copy) = (&later, |it: &Universe| cycles::copy((it.board(), (0, 0)), effort));
        if a.small_population() == b.small_population()
            && copy(a)?.any_cell_not_in(&*copy(b)?).is_none()
        {
            latest = middle;
        } else {
            (earliest, time, pair) = (middle + 1, middle, later);
        }
    }
    let [mut universe, _] = pair;
    universe.advance_under(latest - time, effort.brake)?;
    Ok((latest, universe))
}

fn envelope(mut universe: Universe, period: u64, effort: &Effort<'_>) -> Result<Pattern> {
    let mut canvas = Canvas::new(effort.budget);
    for _ in 0..period {
        universe.board().for_each_patch(&mut |patch| canvas.draw(patch))?;
        universe.advance_under(1, effort.brake)?;
    }
    let mut cells = Pattern::new();
    canvas.for_each_patch(|patch| {
        cells.extend(patch.narrowed_cells());
        effort.budget.check(Pattern::bytes_for(cells.population() as u64))
    })?;
    Ok(cells)
}

/// Removes the cells that are joined to `seed` by shared neighbours, and returns them.
fn take_part(envelope: &mut Pattern, seed: Cell, grid: Topology) -> Pattern {
    let (mut part, mut reached) = (Pattern::new(), Pattern::new());
    let mut pending = Vec::from_iter(envelope.remove(seed).then_some(seed));
    while let Some(cell) = pending.pop() {
        part.insert(cell);
        for shared in grid.around(cell).into_iter().filter(|&shared| reached.insert(shared)) {
            pending.extend(grid.around(shared).into_iter().filter(|&other| envelope.remove(other)));
        }
    }
    part
}
