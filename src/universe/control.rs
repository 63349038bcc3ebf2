//! Running a universe, and watching or stopping it while it runs.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::Universe;
use crate::error::{Error, Result, Stop, check_generation};
use crate::platform::{self, Brake};

/// How long an engine works before progress can be reported.
const SLICE: Duration = Duration::from_millis(20);

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

type Callback<'a> = Box<dyn FnMut(&Universe) + 'a>;

/// A deadline, a cancel flag and a progress callback for a long run. All three are optional.
///
/// Loading, saving and drawing obey the deadline and the flag too, and then fail with
/// [`Error::Stopped`].
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use std::time::Duration;
///
/// use lifeplane::{Control, Stop, Universe};
///
/// let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
/// let cancel = AtomicBool::new(false);
/// let mut control = Control::new()
///     .time_limit(Duration::from_secs(3600))
///     .cancel_flag(&cancel)
///     .progress(|universe| eprintln!("at generation {}", universe.generation()));
/// assert_eq!(acorn.run_to(&1_000_000u32.into(), &mut control)?, Stop::Finished);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Control<'a> {
    pub(crate) brake: Brake<'a>,
    progress: Option<(Callback<'a>, Instant)>,
}

impl<'a> Control<'a> {
    /// Lets a run go on to its end, unwatched.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the run at this time.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { brake: Brake { deadline: Some(deadline), ..self.brake }, ..self }
    }

    /// Stops the run so long from now.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { brake: Brake { deadline: platform::now().checked_add(limit), ..self.brake }, ..self }
    }

    /// Stops the run when this flag becomes true. Any thread may set it.
    pub fn cancel_flag(self, flag: &'a AtomicBool) -> Self {
        Self { brake: Brake { cancel_flag: Some(flag), ..self.brake }, ..self }
    }

    /// Stops the run when `is_cancelled` says so, in place of any flag. It is asked often, on the
    /// caller's thread and on others, and once true it must stay so.
    pub fn cancel_when(self, is_cancelled: &'a (impl Fn() -> bool + Sync + RefUnwindSafe)) -> Self {
        Self { brake: Brake { cancel_flag: Some(is_cancelled), ..self.brake }, ..self }
    }

    /// Shows the universe to `callback` about ten times a second, or less often if that would
    /// take more than a fiftieth of the time.
    pub fn progress(self, callback: impl FnMut(&Universe) + 'a) -> Self {
        Self { progress: Some((Box::new(callback), platform::now() + PROGRESS_INTERVAL)), ..self }
    }

    /// Lets work of your own obey the same deadline and flag.
    ///
    /// # Errors
    ///
    /// The reason to stop, if there is one.
    pub fn check(&self) -> Result<(), Stop> {
        self.brake.check()
    }

    /// Reports progress if that is due, and says why to stop if there is a reason.
    pub(crate) fn poll(&mut self, universe: &Universe) -> Result<(), Stop> {
        if let Some((callback, due)) = &mut self.progress
            && let now = platform::now()
            && now >= *due
        {
            callback(universe);
            *due = now + PROGRESS_INTERVAL.max(50 * (platform::now() - now));
        }
        self.brake.check()
    }
}

impl<'a> From<Brake<'a>> for Control<'a> {
    fn from(brake: Brake<'a>) -> Self {
        Self { brake, progress: None }
    }
}

impl<'a> From<&Control<'a>> for Brake<'a> {
    fn from(control: &Control<'a>) -> Self {
        control.brake
    }
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("deadline", &self.brake.deadline)
            .field("cancel_flag", &self.brake.cancel_flag)
            .finish_non_exhaustive()
    }
}

impl Universe {
    /// Advances by so many generations.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], [`Error::CoordinateOverflow`] or [`Error::Limit`]. The universe is
    /// then valid at some generation on the way, which [`generation`](Self::generation) tells.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_big(&generations.into())
    }

    /// Advances by any number of generations, up to generation 10^1000.
    ///
    /// # Errors
    ///
    /// As for [`advance`](Self::advance).
    pub fn advance_big(&mut self, generations: &BigUint) -> Result<()> {
        self.run_to(&(&self.generation + generations), &mut Control::new()).map(drop)
    }

    /// Advances to the generation `target`, unless `control` stops the run first.
    ///
    /// A jump of HashLife that is stopped half way is not lost: it goes on at the next call. On a
    /// bounded grid, whole periods are skipped once the cells have come round.
    ///
    /// # Errors
    ///
    /// As for [`advance`](Self::advance), or [`Error::PastGeneration`].
    pub fn run_to(&mut self, target: &BigUint, control: &mut Control<'_>) -> Result<Stop> {
        self.run_for(self.distance_to(target)?, control)
    }

    /// Lets the choice of engine count on about so many generations, however they are asked for.
    #[cfg(feature = "viewer")]
    pub(crate) fn anticipate(&mut self, generations: &BigUint) {
        self.simulation.anticipate(generations);
    }

    /// Like [`run_to`](Self::run_to), with a stop as an error.
    pub(crate) fn reach(&mut self, target: &BigUint, control: &mut Control<'_>) -> Result<()> {
        self.run_to(target, control)?.into_result()
    }

    pub(crate) fn advance_under(&mut self, generations: u64, brake: Brake<'_>) -> Result<()> {
        self.reach(&(&self.generation + generations), &mut brake.into())
    }

    /// Like [`run_to`](Self::run_to), with no limit on the generation.
    pub(super) fn run_for(
        &mut self,
        mut remaining: BigUint,
        control: &mut Control<'_>,
    ) -> Result<Stop> {
        let target = &self.generation + &remaining;
        while !remaining.is_zero() {
            if let Err(stop) = control.poll(self) {
                return Ok(stop);
            }
            match self.simulation.prepare(&remaining, control.brake) {
                Err(Error::Stopped(stop)) => return Ok(stop),
                prepared => prepared?,
            }
            let slice = control.brake.until(platform::now() + SLICE);
            let outcome = self.simulation.advance(&mut remaining, slice);
            self.generation = &target - &remaining;
            outcome?;
        }
        Ok(Stop::Finished)
    }

    /// Advances one generation on tiles, and returns how many cells lived through it.
    pub(crate) fn step_counting_survivors(&mut self, brake: Brake<'_>) -> Result<u64> {
        let survivors = self.simulation.step_counting_survivors(brake)?;
        self.generation += 1u8;
        Ok(survivors)
    }

    /// How many generations lie ahead, if `target` can be reached.
    pub(crate) fn distance_to(&self, target: &BigUint) -> Result<BigUint> {
        check_generation(target)?;
        if *target < self.generation {
            let (target, current) = (target.clone(), self.generation.clone());
            return Err(Error::PastGeneration { target, current });
        }
        Ok(target - &self.generation)
    }
}
