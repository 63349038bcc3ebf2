//! All that a run writes on its way, and the order that keeps it fit to resume.

use num_bigint::BigUint;

use super::options::RunOptions;
use super::plot::Plot;
use super::series::SeriesFile;
use crate::analysis::{Sample, Sampling};
use crate::error::{Error, Result};
use crate::format::{self, Format, Warning};
use crate::platform::Brake;
use crate::platform::files::{CheckpointFile, Target};
use crate::universe::{Universe, write_for};

/// More rows than this would take a month, and petabytes.
const MOST_ROWS: u64 = 10u64.pow(14);

/// The pattern is kept beside its checkpoint only if it takes at most this part of the memory.
const ANCESTOR_SHARE: u64 = 16;

pub(super) struct Records<'a> {
    pub(super) end: BigUint,
    pub(super) sampling: Sampling,
    pub(super) brake: Brake<'a>,
    pub(super) checkpoint: Option<CheckpointFile>,
    series: Option<SeriesFile<'a>>,
    pub(super) plot: Option<Plot>,
    /// The pattern that a resumed run began with.
    pub(super) ancestor: Option<Universe>,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Records<'a> {
    /// The records, and the universe to run: `start`, or the one that was saved.
    pub(super) fn open(
        mut universe: Universe,
        options: RunOptions,
        brake: Brake<'a>,
    ) -> Result<(Self, Universe)> {
        let (first, end) = (universe.generation(), options.end.clone());
        let (mut sampling, is_sampling_open) =
            (options.sampling(&first), options.leaves_sampling_open());
        let series = options.series.as_deref().map(Target::in_place).transpose()?;
        let mut plot =
            options.plot.map(|(path, log)| Plot::new(&path, log, &sampling, &end)).transpose()?;
        // A deadline may end any series, and so may the reader of a pipe.
        let rows = sampling.count(&first, &(&end + 1u8));
        if rows > MOST_ROWS.into()
            && brake.deadline.is_none()
            && !series.as_ref().is_some_and(Target::is_piped)
        {
            return Err(Error::EndlessSeries { rows, generations: end - first });
        }
        let mut checkpoint = options.checkpoint.map(CheckpointFile::claim).transpose()?;
        let targets = checkpoint.iter().map(|it| &it.target).chain(&series);
        Target::check_apart(targets.chain(plot.as_ref().map(|it| &it.target)))?;

        let (mut ancestor, mut warnings) = (None, Vec::new());
        if let Some(checkpoint) = &mut checkpoint {
            warnings = format::losses(Format::Macrocell, &universe.header(), false, &[]);
            if checkpoint.is_resumed {
                let is_small = universe.memory_used() <= universe.memory_limit() / ANCESTOR_SHARE;
                ancestor =
                    (is_small && (series.is_some() || plot.is_some())).then(|| universe.clone());
                universe = universe.resumed(&checkpoint.target.name, brake)?;
                checkpoint.saved = Some(universe.generation());
            } else {
                universe.mark_origin()?;
            }
        }
        // A run that cannot be made must not cost an existing series file.
        universe.distance_to(&end)?;

        let is_resumed = checkpoint.as_ref().is_some_and(|it| it.is_resumed);
        // A series file has all the points that a plot needs.
        let plot_alone = plot.as_mut().filter(|_| series.as_ref().and_then(Target::file).is_none());
        if let Some((plot, beside)) =
            plot_alone.zip(checkpoint.as_ref().and_then(|it| it.target.file()))
        {
            plot.keep_beside(beside, &universe)?;
            if is_resumed {
                let ancestor = ancestor.as_ref();
                warnings.extend(plot.restore(&first, ancestor, &universe, is_sampling_open, brake));
                sampling = plot.points.sampling.clone();
            }
        }
        let mut records =
            Self { end, sampling, brake, checkpoint, series: None, plot, ancestor, warnings };
        if let Some(target) = series {
            let resumed_at = is_resumed.then(|| universe.generation());
            let (rows, points) =
                ((&records.sampling, &records.end), records.plot.as_mut().map(|it| &mut it.points));
            records.series = Some(SeriesFile::open(target, rows, resumed_at, points, brake)?);
        }
        Ok((records, universe))
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.series.is_some() || self.plot.is_some()
    }

    pub(super) fn add(&mut self, sample: &Sample) -> Result<()> {
        self.plot.iter_mut().for_each(|plot| plot.points.add(sample));
        self.series.iter_mut().try_for_each(|series| series.write(sample))
    }

    /// A series file goes first, since a checkpoint that is ahead of it could not be resumed. Rows
    /// that a pipe did not take are gone anyway, and are no reason to lose the cells too.
    pub(super) fn save(&mut self, universe: &Universe) -> Result<()> {
        let is_durable = self.checkpoint.is_some();
        let flushed = self.series.iter_mut().try_for_each(|series| series.flush(is_durable));
        // Points that are ahead of the checkpoint do no harm, so they too go first.
        let kept = self.plot.iter().try_for_each(|plot| plot.save_points(self.brake));
        if let Some(checkpoint) = &mut self.checkpoint
            && (flushed.is_ok() || !self.series.as_ref().is_some_and(SeriesFile::is_file))
        {
            // This is the one write that a stop must not cut short.
            let name = checkpoint.target.name.clone();
            checkpoint.save(universe.generation(), self.brake, |file| {
                write_for(&name, file, |text| universe.write_whole(text)).map(drop)
            })?;
        }
        flushed.and(kept)
    }
}
