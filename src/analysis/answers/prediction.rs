//! What a proved pattern is like at any generation.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::identity::{Identity, Settled};
use super::law::{Extremes, Law};
use super::start::{Start, run_to};
use crate::error::Result;
use crate::flight::Zone;
use crate::geometry::BigRect;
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
    /// [`Gun::since`](crate::analysis::Gun::since) and the like. For an earlier generation the pattern is run,
    /// and there is no answer if that fails.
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
        let (law, start) = self.law().zip(self.start())?;
        let by_running = || Some(start.after(generation, &mut Control::new()).ok()?.population());
        law.population_at(generation).or_else(by_running)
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
        let Some((law, start)) = self.law().zip(self.start()) else { return Ok(None) };
        let ships = match self {
            Self::Gun(it) => it.departures.count(&law, generation, control)?,
            Self::Puffer(it) | Self::Rake(it) => it.departures.count(&law, generation, control)?,
            _ => None,
        };
        let Some(population) = law.population_at(generation) else {
            let early = start.after(generation, control)?;
            return Ok(Some(Prediction {
                population: early.population(),
                bounds: early.bounds(),
                ships,
            }));
        };
        let mut hull = Hull::default();
        match self {
            Self::StillLife(cycle) | Self::Oscillator(cycle) | Self::Spaceship(cycle) => {
                let (periods, phase) = generation.div_rem(&cycle.period.into());
                hull.add(start.after(&phase, control)?.bounds(), cycle.displacement, &periods);
            }
            Self::Settles(ash) => hull.add_objects(ash, generation, start, control)?,
            Self::Gun(it) => hull.add_cores(&it.extremes, &law, generation, start, control)?,
            Self::Grows(it) => hull.add_cores(&it.extremes, &law, generation, start, control)?,
            Self::Puffer(it) | Self::Rake(it) => {
                hull.add_cores(&it.extremes, &law, generation, start, control)?;
            }
            Self::Dies { .. } | Self::Undecided { .. } => {}
        }
        Ok(Some(Prediction { population, bounds: hull.into_bounds(), ships }))
    }
}

/// The left, top, right and bottom edges of what has been added, the last two exclusive.
#[derive(Default)]
struct Hull(Option<[BigInt; 4]>);

impl Hull {
    /// Adds a rectangle that has made a move so many times.
    fn add(&mut self, bounds: Option<BigRect>, (dx, dy): (i64, i64), times: &BigUint) {
        let Some(BigRect { x, y, width, height }) = bounds else { return };
        let (x, y) = (x + BigInt::from(times.clone()) * dx, y + BigInt::from(times.clone()) * dy);
        let (right, bottom) = (&x + BigInt::from(width), &y + BigInt::from(height));
        self.0 = Some(match self.0.take() {
            Some([a, b, c, d]) => [a.min(x), b.min(y), c.max(right), d.max(bottom)],
            None => [x, y, right, bottom],
        });
    }

    fn add_objects(
        &mut self,
        ash: &Settled,
        generation: &BigUint,
        start: &Start,
        control: &mut Control<'_>,
    ) -> Result<()> {
        let elapsed = generation.checked_sub(&ash.lifespan.into()).unwrap_or_default();
        let (frame, start) = start.framed()?;
        let (rule, budget) = (start.present_rule().after(ash.lifespan), start.budget());
        for object in ash.framed_objects.as_ref().unwrap_or(&ash.objects) {
            let (periods, phase) = elapsed.div_rem(&object.period.into());
            let phase = phase.to_u64().unwrap_or(0);
            let (x, y) = frame.shift(Zone::around(&object.cells).map_or((0, 0), |zone| zone.min));
            let bounds = bounds_after(&object.cells, rule, phase, budget, control)?;
            self.add(
                bounds.map(|it| BigRect { x: it.x + x, y: it.y + y, ..it }),
                object.displacement,
                &periods,
            );
        }
        Ok(())
    }

    fn add_cores(
        &mut self,
        extremes: &Extremes,
        law: &Law,
        generation: &BigUint,
        start: &Start,
        control: &mut Control<'_>,
    ) -> Result<()> {
        let Some((periods, phase)) = law.locate(generation) else { return Ok(()) };
        let (frame, mut universe) = start.framed()?;
        run_to(&mut universe, &(BigUint::from(law.since()) + phase), control)?;
        for &(zone, travel) in &extremes.cores {
            let inside = universe.window(zone.to_rect())?.bounds().map(BigRect::from);
            let (x, y) = frame.shift(zone.min);
            self.add(inside.map(|it| BigRect { x: it.x + x, y: it.y + y, ..it }), travel, &periods);
        }
        Ok(())
    }

    fn into_bounds(self) -> Option<BigRect> {
        let [x, y, right, bottom] = self.0?;
        let (width, height) = ((right - &x).to_biguint()?, (bottom - &y).to_biguint()?);
        Some(BigRect { x, y, width, height })
    }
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
