//! The plot of a run, and giving a resumed one its samples from before the checkpoint.

#[cfg(feature = "render")]
mod axis;
#[cfg(feature = "render")]
mod chart;
mod file;
mod points;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;

use self::file::PointsFile;
pub(super) use self::points::Points;
use crate::analysis::Sampling;
use crate::error::{Result, Stop};
use crate::format::Warning;
use crate::platform::files::Target;
use crate::platform::{self, Brake};
use crate::universe::Universe;

/// How long samples that were not saved are worked out again. A checkpoint is there to spare more.
const REPLAY: Duration = Duration::from_secs(5);

/// The axes of a plot that are logarithmic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LogAxes {
    /// That of the generations.
    X,
    /// That of the population.
    Y,
    /// Both.
    Both,
}

pub(super) struct Plot {
    pub(super) target: Target,
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    log: Option<LogAxes>,
    pub(super) points: Points,
    file: Option<PointsFile>,
}

impl Plot {
    pub(super) fn new(
        path: &Path,
        log: Option<LogAxes>,
        sampling: &Sampling,
        end: &BigUint,
    ) -> Result<Self> {
        let points =
            Points::new(sampling.clone(), end.clone(), log.is_some_and(|it| it != LogAxes::Y));
        Ok(Self { target: Target::replaced(path)?, log, points, file: None })
    }

    pub(super) fn keep_beside(&mut self, checkpoint: &Path, universe: &Universe) -> Result<()> {
        PointsFile::beside(checkpoint, universe).map(|file| self.file = Some(file))
    }

    pub(super) fn save_points(&self, brake: Brake<'_>) -> Result<()> {
        self.file.iter().try_for_each(|file| file.save(&self.points, brake))
    }

    #[cfg(feature = "render")]
    pub(super) fn draw(&self, name: Option<&str>, brake: Brake<'_>) -> Result<()> {
        let svg =
            chart::to_svg(&self.points.all(), self.log, name).map_err(std::io::Error::other)?;
        self.target.write(brake, |file| Ok(file.write_all(svg.as_bytes())?))
    }

    /// Fills the plot of a run that began at `first` up to where `universe` is, or says what it lacks.
    pub(super) fn restore(
        &mut self,
        first: &BigUint,
        ancestor: Option<&Universe>,
        universe: &Universe,
        is_sampling_open: bool,
        brake: Brake<'_>,
    ) -> Option<Warning> {
        let (now, points) = (&universe.generation(), &mut self.points);
        let saved = self.file.as_ref().and_then(PointsFile::load);
        let saved = saved
            .filter(|it| it.last_generation().is_some_and(|last| it.sampling.after(last) >= *now));
        if let Some(saved) = &saved {
            // A checkpoint that is the pattern no longer shows how long the whole run is.
            if first == now && saved.end == points.end && is_sampling_open {
                points.sampling = saved.sampling.clone();
            }
            if (&saved.sampling, saved.is_logarithmic) == (&points.sampling, points.is_logarithmic)
                && saved.last_generation() <= Some(&points.end)
            {
                *points = Points { end: points.end.clone(), ..saved.clone() };
                return None;
            }
        }
        let ancestor = ancestor.filter(|_| first < now).cloned();
        match (ancestor.and_then(|start| replayed(points.clone(), start, now, brake)), saved) {
            (Some(whole), _) => *points = whole,
            (None, None) => return (first != now).then_some(Warning::PlotStartsLate),
            (None, Some(saved)) => {
                points.adopt(&saved);
                return Some(Warning::PlotKeepsSpacing);
            }
        }
        None
    }
}

fn replayed(
    mut points: Points,
    mut start: Universe,
    end: &BigUint,
    brake: Brake<'_>,
) -> Option<Points> {
    let control = &mut brake.until(platform::now() + REPLAY).into();
    let mut samples = start.series_by(points.sampling.clone(), end).ok()?;
    loop {
        match samples.next_with(control).ok()? {
            ControlFlow::Continue(sample) => points.add(&sample),
            ControlFlow::Break(stop) => return (stop == Stop::Finished).then_some(points),
        }
    }
}
