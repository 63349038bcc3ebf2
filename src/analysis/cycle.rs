//! Patterns that repeat as a whole, of any size.

use num_traits::ToPrimitive;

use super::body;
use super::effort::Effort;
use super::identity::{Cycle, Identity};
use super::law::Law;
use super::names;
use crate::error::Result;
use crate::flight;
use crate::geometry::Cell;
use crate::universe::{Control, Universe};

pub(super) fn population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

pub(super) fn cells(universe: &Universe) -> Result<Vec<Cell>> {
    Ok(flight::sorted(universe.to_pattern()?))
}

/// The population of each of the next generations, the present one first.
pub(super) fn populations(
    mut universe: Universe,
    count: u64,
    effort: &Effort<'_>,
) -> Result<Vec<u64>> {
    (0..count)
        .map(|_| {
            Ok(population(&universe)).and_then(|now| effort.advance(&mut universe, 1).map(|()| now))
        })
        .collect()
}

/// What can be compared cheaply before the cells are: the population, width and height.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Outline(pub(super) u64, Option<(u128, u128)>);

impl Outline {
    pub(super) fn of(universe: &Universe) -> Self {
        let bounds = universe.bounds().and_then(|bounds| bounds.to_rect());
        Self(population(universe), bounds.map(|rect| (rect.width(), rect.height())))
    }
}

/// Runs a pattern until it first repeats, for at most `longest` generations or until stopped.
pub(super) fn identify(
    start: &Universe,
    longest: u64,
    control: &mut Control<'_>,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let (rule, outline, first) = (start.rule(), Outline::of(start), cells(start)?);
    let mut universe = start.clone();
    let mut canvas = universe.board().to_canvas(effort.budget)?;
    let (mut populations, mut changes) = (vec![outline.0], 0);
    let displacement = loop {
        if populations.len() as u64 > longest || control.poll(&universe).is_err() {
            return Ok(None);
        }
        universe.advance(1)?;
        let before = std::mem::replace(&mut canvas, universe.board().to_canvas(effort.budget)?);
        changes += canvas.distance(&before);
        let now = population(&universe);
        if now == outline.0
            && Outline::of(&universe) == outline
            && let Some(displacement) = flight::displacement(&first, &cells(&universe)?, &rule)
        {
            break displacement;
        }
        populations.push(now);
    };

    let period = populations.len() as u64;
    let is_small = outline.1.is_some_and(|(width, height)| {
        (width * height).saturating_mul(period.into()) <= (4 * names::LARGEST_AREA).into()
    });
    let shape = is_small.then(|| body::shape_of(first, &rule, period, effort)).flatten();
    // A shape that was cut short must not pass for one that is too large to name.
    control.poll(&universe)?;
    let apgcode = shape.and_then(|shape| names::apgcode(&shape, &rule));
    let cycle = Cycle {
        period,
        displacement,
        name: apgcode.as_deref().and_then(|code| names::common_name(code, &rule)),
        apgcode,
        population: *populations.iter().min().unwrap_or(&0)
            ..=*populations.iter().max().unwrap_or(&0),
        heat: changes as f64 / period as f64,
        law: Law::periodic(0, &populations),
    };
    Ok(Some(match (period, displacement) {
        (1, (0, 0)) => Identity::StillLife(cycle),
        (_, (0, 0)) => Identity::Oscillator(cycle),
        _ => Identity::Spaceship(cycle),
    }))
}
