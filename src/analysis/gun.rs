//! From a proof that a pattern is a gun to its period, its streams and its closed forms.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::body::Body;
use super::cycle::population;
use super::effort::Effort;
use super::identity::{Gun, Stream};
use super::law::Law;
use super::names;
use super::proof::Emission;
use crate::error::Result;
use crate::flight::shifted;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::{Neighbourhood, Rule};
use crate::universe::Universe;

/// Describes a gun that is at generation `since`, from which its proof holds.
pub(super) fn describe(
    mut universe: Universe,
    since: u64,
    period: u64,
    departed: &[Body],
    emission: &Emission,
    effort: &Effort<'_>,
) -> Result<Gun> {
    let (rule, time, window) = (universe.rule(), period as i64, emission.core.to_rect());
    let departed: HashSet<_, FxBuildHasher> = departed.iter().map(Body::key).collect();

    // Along each ship's lane: how many like it are free, and the next, which is still forming.
    let (mut departures, mut forming) = (Vec::new(), Vec::new());
    for ship in &emission.ships {
        let ahead =
            (0..).take_while(|older| departed.contains(&ship.after(older * time).key())).count();
        let behind =
            (1i64..).take_while(|younger| is_free(&universe, ship, -younger * time)).count();
        departures.push(((ahead + behind) as u64, 0));
        forming.push(ship.after(-(behind as i64 + 1) * time));
    }

    let lanes = lanes(&emission.ships);
    let core = universe.window(window)?;
    let (mut core_period, mut populations) = (period, Vec::new());
    for now in 0..2 * period {
        populations.push(population(&universe));
        if now < period {
            for (ship, (_, next)) in forming.iter().zip(&mut departures) {
                *next = if is_free(&universe, ship, now as i64) { *next } else { now + 1 };
            }
            let is_candidate = (1..core_period).contains(&now)
                && period.is_multiple_of(now)
                && lanes.iter().all(|&(_, count)| count.is_multiple_of(period / now));
            if is_candidate && universe.window(window)? == core {
                core_period = now;
            }
        }
        effort.advance(&mut universe, 1)?;
    }

    let law = Law::growing(since, &populations);
    let at = |time: u64| law.population_at_small(since + time).unwrap_or(0) as u64;
    let gain = |time: u64, lag: u64| at(time + lag).wrapping_sub(at(time));
    let is_steady = |&lag: &u64| {
        period.is_multiple_of(lag)
            && (0..2 * period).all(|time| gain(time, lag) == gain(time + lag, lag))
    };
    let population_period =
        (core_period..period).step_by(core_period as usize).find(is_steady).unwrap_or(period);
    let gains = || (0..population_period).map(|time| gain(time, population_period));
    let growth = gains().min().unwrap_or(0)..=gains().max().unwrap_or(0);
    let streams = lanes
        .into_iter()
        .map(|(ship, count)| stream(ship, count / (period / core_period), &rule))
        .collect();
    Ok(Gun { period: core_period, streams, population_period, growth, since, law, departures })
}

fn stream(ship: &Body, count: u64, rule: &Rule) -> Stream {
    let (apgcode, name) = names::describe(&ship.shape, rule);
    Stream {
        apgcode,
        name,
        period: ship.shape.period(),
        displacement: ship.shape.displacement,
        count,
    }
}

/// Whether the universe holds the ship as it is at `time`, with no other cell touching it.
fn is_free(universe: &Universe, ship: &Body, time: i64) -> bool {
    ship.cells_at(time).all(|cell| universe.get(cell)) && {
        let cells: Pattern = ship.cells_at(time).collect();
        let around =
            |cell: Cell| Neighbourhood::OFFSETS.map(|(dx, dy)| Cell::new(cell.x + dx, cell.y + dy));
        cells.iter().flat_map(around).all(|cell| cells.contains(cell) || !universe.get(cell))
    }
}

/// One ship from each lane, and how many of the ships are on it.
fn lanes(ships: &[Body]) -> Vec<(&Body, u64)> {
    let mut lanes = BTreeMap::new();
    for ship in ships {
        // Any phase of the ship, slid along its path to near the origin, marks the lane.
        let (dx, dy) = ship.shape.displacement;
        let marks = (0..ship.shape.period() as i64).map(|phase| {
            let cells: Vec<Cell> = ship.cells_at(phase).collect();
            let (at, step) = if dx == 0 { (cells[0].y, dy) } else { (cells[0].x, dx) };
            let periods = Integer::div_floor(&at, &step);
            shifted(&cells, (periods.wrapping_mul(-dx), periods.wrapping_mul(-dy)))
                .collect::<Vec<_>>()
        });
        lanes.entry(((dx, dy), marks.min())).or_insert((ship, 0)).1 += 1;
    }
    lanes.into_values().collect()
}
