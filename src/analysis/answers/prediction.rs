//! What a proved pattern is like at any generation.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::identity::{Identity, Settled};
use super::law::Law;
use super::start::{Start, run_to};
use crate::error::Result;
use crate::geometry::{BigRect, Zone};
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::rule::Rule;
use crate::universe::{Control, Universe};

/// A pattern at one generation: see [`Identity::at`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prediction {
    /// The number of live cells.
    pub population: BigUint,
    /// The smallest rectangle that holds them, if there are any.
    pub bounds: Option<BigRect>,
    /// How many ships have left, if the pattern has streams and the count is exact: see
    /// [`Gun::ships_emitted`](crate::analysis::Gun::ships_emitted).
    pub ships: Option<BigUint>,
}

impl Identity {
    /// The population at a generation, or `None` if the pattern is undecided.
    ///
    /// It takes only arithmetic once the closed form holds: from the lifespan on, or from
    /// [`Gun::since`](crate::analysis::Gun::since) and the like. For an earlier generation the
    /// pattern is run, and there is no answer if that fails.
    ///
    /// ```
    /// use lifeplane::{BigUint, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let population = gun.identify()?.population_at(&BigUint::from(10u64.pow(18)));
    /// assert_eq!(population, Some(166_666_666_666_666_713u64.into()));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn population_at(&self, generation: &BigUint) -> Option<BigUint> {
        let law = self.law()?;
        let by_running =
            || Some(law.start.after(generation, &mut Control::new()).ok()?.population());
        law.population_at(generation).or_else(by_running)
    }

    /// The box round every cell that lives in a period of a still life, an oscillator or a gun.
    ///
    /// That of a gun leaves out each ship from when it is whole and touches no other cell. There is
    /// none if the search had no time or memory left for it, or if the cells span more than 2^59.
    ///
    /// ```
    /// use lifeplane::{BigRect, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// assert_eq!(gun.identify()?.envelope(), Some(&BigRect::new(0, 0, 36u8, 9u8)));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn envelope(&self) -> Option<&BigRect> {
        self.law()?.start.envelope.get()
    }

    /// The population, bounds and ships at a generation, or `None` if the pattern is undecided.
    /// However late that is, the pattern is run no further than the proof ran it.
    ///
    /// ```
    /// use lifeplane::{BigUint, Control, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let late = gun.identify()?.at(&BigUint::from(3u64 * 10u64.pow(12)), &mut Control::new())?;
    /// let late = late.expect("it is a gun");
    /// assert_eq!(late.ships, Some(10u64.pow(11).into()));
    /// assert_eq!(late.bounds.expect("it has cells").width, 750_000_000_018u64.into());
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`](crate::Error::Stopped) or
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn at(
        &self,
        generation: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<Option<Prediction>> {
        let Some(law @ Law { start, .. }) = self.law() else { return Ok(None) };
        let ships = law.ships_at(generation, control)?;
        let Some(population) = law.population_at(generation) else {
            let then = start.after(generation, control)?;
            let (population, bounds) = (then.population(), then.bounds());
            return Ok(Some(Prediction { population, bounds, ships }));
        };
        let parts = match self {
            Self::StillLife(cycle) | Self::Oscillator(cycle) | Self::Spaceship(cycle) => {
                let (periods, phase) = generation.div_rem(&cycle.period.into());
                let bounds = start.after(&phase, control)?.bounds();
                vec![after_moves(bounds, cycle.displacement, &periods)]
            }
            Self::Settles(ash) => object_bounds(ash, generation, start, control)?,
            Self::Dies { .. } => Vec::new(),
            _ => core_bounds(law, generation, control)?,
        };
        let bounds = parts.into_iter().flatten().reduce(BigRect::union);
        Ok(Some(Prediction { population, bounds, ships }))
    }
}

fn after_moves(bounds: Option<BigRect>, (dx, dy): (i64, i64), times: &BigUint) -> Option<BigRect> {
    bounds.map(|it| it.moved([dx, dy].map(|step| BigInt::from(times.clone()) * step).into()))
}

fn object_bounds(
    ash: &Settled,
    generation: &BigUint,
    start: &Start,
    control: &mut Control<'_>,
) -> Result<Vec<Option<BigRect>>> {
    let elapsed = generation.checked_sub(&ash.lifespan.into()).unwrap_or_default();
    let (frame, start) = start.framed()?;
    let (rule, budget) = (start.present_rule().after(ash.lifespan), start.budget());
    let bounds = ash.framed_objects.as_ref().unwrap_or(&ash.objects).iter().map(|object| {
        let (periods, phase) = elapsed.div_rem(&object.period.into());
        let shift = frame.shift(Zone::around(&object.cells).map_or((0, 0), |zone| zone.min));
        let bounds =
            bounds_after(&object.cells, rule, phase.to_u64().unwrap_or(0), budget, control)?;
        Ok(after_moves(bounds.map(|it| it.moved(shift)), object.displacement, &periods))
    });
    bounds.collect()
}

fn core_bounds(
    law: &Law,
    generation: &BigUint,
    control: &mut Control<'_>,
) -> Result<Vec<Option<BigRect>>> {
    let Some((periods, phase)) = law.locate(generation) else { return Ok(Vec::new()) };
    let (frame, mut universe) = law.start.framed()?;
    run_to(&mut universe, &(BigUint::from(law.since()) + phase), control)?;
    let bounds = law.extremes.cores.iter().map(|&(zone, travel)| {
        let inside = universe.window(zone.into())?.bounds().map(BigRect::from);
        Ok(after_moves(inside.map(|it| it.moved(frame.shift(zone.min))), travel, &periods))
    });
    bounds.collect()
}

fn bounds_after(
    cells: &Pattern,
    rule: Rule,
    generations: u64,
    budget: Budget,
    control: &mut Control<'_>,
) -> Result<Option<BigRect>> {
    // Setting a fast engine up takes longer than so many cell-generations.
    const SMALL: u64 = 10_000;
    let mut cells = cells.clone();
    if cells.population() as u64 * generations <= SMALL {
        (0..generations).try_for_each(|time| cells.step_within(&rule.after(time), budget))?;
        return Ok(cells.bounds().map(BigRect::from));
    }
    let mut alone = Universe::new(cells, rule).restarted(budget);
    run_to(&mut alone, &generations.into(), control).map(|()| alone.bounds())
}
