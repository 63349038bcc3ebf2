//! What a run is asked to do.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::plot::LogAxes;
use crate::analysis::Sampling;
use crate::platform::files::Checkpoint;

/// Where a [`Run`](super::Run) ends, and the files that it writes.
#[derive(Clone, Debug)]
#[must_use]
pub struct RunOptions {
    pub(super) end: BigUint,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) series: Option<PathBuf>,
    pub(super) every: Option<BigUint>,
    pub(super) plot: Option<(PathBuf, Option<LogAxes>)>,
}

impl RunOptions {
    /// A run up to this generation, with no files.
    pub fn to(end: impl Into<BigUint>) -> Self {
        Self { end: end.into(), checkpoint: None, series: None, every: None, plot: None }
    }

    /// Saves the universe as macrocell. It is resumed only from the pattern and rule that it came
    /// from, or from a checkpoint of the same run.
    pub fn checkpoint(self, checkpoint: Checkpoint) -> Self {
        Self { checkpoint: Some(checkpoint), ..self }
    }

    /// Writes the samples as CSV, or with `-` to standard output. A resumed run cuts the file back to
    /// its checkpoint, and continues it.
    pub fn series(self, path: impl Into<PathBuf>) -> Self {
        Self { series: Some(path.into()), ..self }
    }

    /// Samples the start, the end, and each multiple of so many generations, or of 1 if that is 0.
    /// By default that is each generation, but a plot on its own takes about 4,096 of a long run.
    pub fn every(self, generations: impl Into<BigUint>) -> Self {
        Self { every: Some(generations.into().max(1u8.into())), ..self }
    }

    /// Charts the samples as SVG, once the run has finished.
    #[cfg(feature = "render")]
    pub fn plot(self, path: impl Into<PathBuf>, log: Option<LogAxes>) -> Self {
        Self { plot: Some((path.into(), log)), ..self }
    }

    /// Whether nothing asks for samples at a certain interval.
    pub(super) fn leaves_sampling_open(&self) -> bool {
        self.series.is_none() && self.every.is_none()
    }

    pub(super) fn sampling(&self, first: &BigUint) -> Sampling {
        const SAMPLES: u64 = 4096;
        let generations = &self.end - first.min(&self.end);
        let doublings = self.end.bits().saturating_sub(first.bits());
        match &self.plot {
            None if self.series.is_none() => Sampling::Every(&self.end + 1u8),
            _ if !self.leaves_sampling_open() || generations <= 1_000_000u32.into() => {
                Sampling::Every(self.every.clone().unwrap_or(1u8.into()))
            }
            Some((_, Some(LogAxes::X | LogAxes::Both))) if doublings > 2 => {
                Sampling::Bits(u64::from((SAMPLES / doublings).max(1).ilog2()) + 1)
            }
            _ => Sampling::Every(generations / SAMPLES),
        }
    }
}
