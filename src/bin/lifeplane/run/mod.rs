//! `lifeplane run`.

mod args;
mod axis;
mod chart;
mod checkpoint;
mod foresight;
mod job;
mod plot;
mod plot_file;
mod recall;
mod sampling;
mod series;
mod settling;
mod summary;
mod targets;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use lifeplane::{BigUint, Error, Format, Limit, Stop, Universe};

pub use self::args::Args;
use self::checkpoint::Checkpoint;
use self::job::Job;
use self::plot::Graph;
use self::plot_file::PlotFile;
use self::sampling::Sampling;
use self::series::SeriesFile;
use self::settling::Fate;
use self::targets::Targets;
use crate::output::PatternOutput;
use crate::progress::Progress;
use crate::target::Target;
use crate::text::{self, grouped};
use crate::{failure, hint, standard, stopping};

/// The pattern is kept beside its checkpoint only if it takes at most this part of the memory.
const ANCESTOR_SHARE: u64 = 16;

pub fn run(args: &Args) -> Result<Stop> {
    let started = Instant::now();
    args.time_limit.into_iter().for_each(stopping::limit_time);
    let targets = Targets::check(args)?;
    let start = args.input.load(args.engine)?;
    stopping::defer_signals();
    let end = args.end(&start.generation());
    let fate = match args.until_settled.then(|| Fate::of(&start, end.as_ref())).transpose()? {
        Some(ControlFlow::Break(stop)) => {
            return Ok(report_stopped_search(args, &targets, &start, stop));
        }
        flow => flow.and_then(ControlFlow::continue_value),
    };
    let fate = fate.as_ref();
    let target = end.into_iter().chain(fate.and_then(Fate::settles_at).cloned()).min();
    let target = target.unwrap_or_else(|| start.generation() + 1u8);
    let (mut job, mut universe) = prepare(args, &targets, start, target)?;

    let progress = Progress::new(universe.generation(), job.target.clone());
    let outcome = job.run(&mut universe, &progress);
    drop(progress);
    let saving = job.save(&universe);
    let saved_in = job.checkpoint.as_ref().and_then(|checkpoint| checkpoint.holding(&universe));
    universe.forget_origin();

    // Of two errors, the one that cost the checkpoint matters more.
    let outcome = if job.checkpoint.is_some() && saved_in.is_none() {
        saving.and(outcome)
    } else {
        outcome.and_then(|stop| saving.map(|()| stop))
    };
    let outcome = outcome.and_then(|stop| match stop {
        Stop::Finished => write_results(&targets, job.plot.as_ref(), &universe).map(|()| stop),
        _ => Ok(stop),
    });
    let explain = |cause| explain_early_stop(args, cause, &universe, &job.target, saved_in);
    let stop =
        outcome.or_else(|error| stopping::behind(&error).ok_or(error)).inspect_err(|error| {
            if saved_in.is_some() && !failure::is_closed_pipe(error) {
                explain("an error");
            }
        })?;
    let stopped = stopping::cause_of(stop);
    stopped.into_iter().for_each(|(_, cause)| explain(cause));
    if let Some(fate) = fate.filter(|fate| stopped.is_none() && !fate.is_settled(&universe)) {
        text::tell(format_args!("warning: {}", fate.describe()));
    }

    let window = args.window.clone().filter(|_| stopped.is_none());
    let shown = window.map(|window| universe.cropped(window)).transpose()?;
    let shown = (&universe, shown.as_ref().unwrap_or(&universe));
    let report = match (args.json, stopped) {
        (true, _) => summary::to_json(shown, stopped.map(|(key, _)| key), fate).to_string(),
        (false, None) if !targets.take_standard_output() => {
            summary::describe(shown, started.elapsed(), fate)
        }
        (false, _) => return Ok(stop),
    };
    if targets.take_standard_output() {
        text::tell(report);
    } else if let (Err(error), None) = (standard::print_line(&report), stopped) {
        // After a stop the terminal may be gone, and the stop is still what to exit with.
        return Err(error.into());
    }
    Ok(stop)
}

fn report_stopped_search(args: &Args, targets: &Targets, start: &Universe, stop: Stop) -> Stop {
    let Some((key, cause)) = stopping::cause_of(stop) else { return stop };
    text::tell(format_args!("Stopped by {cause} while seeking the lifespan. No file was written."));
    if args.json {
        let report =
            summary::to_json((start, start), Some(key), Some(&Fate::Undecided(0))).to_string();
        if targets.take_standard_output() {
            text::tell(report);
        } else {
            // The terminal may be gone, and the stop is still what to exit with.
            let _ = standard::print_line(&report);
        }
    }
    stop
}

/// Takes the run's files. The universe to run is `start`, or the one that was saved.
fn prepare<'a>(
    args: &Args,
    targets: &'a Targets,
    start: Universe,
    target: BigUint,
) -> Result<(Job<'a>, Universe)> {
    let first = start.generation();
    let mut sampling = args.sampling(&first, &target);
    // The interval at the end is the widest, and is the only one of a series file.
    let every = sampling.stage(&target).0;
    let mut rows = series::Rows { now: first.clone(), every, end: target.clone() };
    let is_sampled = targets.series.is_some() || targets.plot.is_some();
    if is_sampled {
        rows.check_count(args, targets.series.as_ref())?;
    }
    // A checkpoint is only resumed if it records this pattern as its origin.
    let is_small = start.memory_used() <= start.memory_limit() / ANCESTOR_SHARE;
    let starts_later = args.resume || matches!(sampling, Sampling::Bits(_));
    let ancestor = (is_sampled && starts_later && is_small).then(|| start.clone());
    let (checkpoint, mut universe) = match &targets.checkpoint {
        Some(output) => Checkpoint::prepare(output, start, args).map(|(c, u)| (Some(c), u))?,
        None => (None, start),
    };
    // A run that cannot be made must not cost an existing series file.
    drop(universe.series(&target, &target)?);

    let is_resumed = checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_resumed);
    rows.now = universe.generation();
    // A series file has all the points that a plot needs.
    let needs_points =
        targets.plot.is_some() && targets.series.as_ref().and_then(Target::file).is_none();
    let beside = targets.checkpoint.as_ref().and_then(|output| output.target.file());
    let plot_file = beside.filter(|_| needs_points).map(|path| PlotFile::beside(path, &universe));
    let plot_file = plot_file.transpose()?;
    let saved = plot_file.as_ref().filter(|_| is_resumed).and_then(PlotFile::load);
    // A checkpoint that is the pattern no longer shows how long the whole run is.
    if let Some(saved) = &saved
        && (first == rows.now && saved.end == target && args.leaves_sampling_open())
    {
        sampling = saved.sampling.clone();
    }
    let mut plot =
        targets.plot.as_ref().map(|_| Graph::new(sampling.clone(), target.clone(), args.log));
    if let Some(plot) = plot.as_mut().filter(|_| is_resumed && needs_points) {
        recall::recall(plot, saved, ancestor.as_ref(), &first, &universe);
    }
    if let Some((plot, start)) = plot.as_mut().filter(|it| !it.is_complete()).zip(ancestor.as_ref())
    {
        foresight::foresee(plot, start, &universe);
    }
    let open = |file| SeriesFile::open(file, &rows, is_resumed, plot.as_mut());
    let series = targets.series.as_ref().map(open).transpose()?;
    Ok((Job { target, sampling, checkpoint, series, plot, plot_file, ancestor }, universe))
}

fn explain_early_stop(
    args: &Args,
    cause: &str,
    universe: &Universe,
    target: &BigUint,
    saved_in: Option<&Path>,
) {
    let (generation, target) = (grouped(universe.generation()), grouped(target));
    let place = format!("Stopped by {cause} at generation {generation} of {target}");
    match saved_in {
        Some(path) => {
            text::tell(format_args!("{place}, and saved in {}. To go on:", path.display()));
            text::tell(format_args!("  {}", hint::resume_command(args.resume)));
        }
        None if args.checkpoint.is_some() => {
            text::tell(format_args!("{place}. The checkpoint could not be written."));
        }
        None => text::tell(format_args!(
            "{place}. No pattern was saved; --checkpoint FILE would keep the work."
        )),
    }
}

/// Writes the final pattern and the plot. The failure of one does not cost the other.
fn write_results(targets: &Targets, plot: Option<&Graph>, universe: &Universe) -> Result<()> {
    let name = universe.metadata().name.as_deref();
    let result = targets.result.iter().try_for_each(|output| write_pattern(output, universe));
    let mut plots = plot.iter().zip(&targets.plot);
    match (result, plots.try_for_each(|(plot, target)| plot.save(target, name))) {
        (Err(error), Err(other)) if failure::is_closed_pipe(&error) => Err(other),
        (result, plot) => result.and(plot),
    }
}

/// If the format cannot hold the pattern, the work is still kept.
fn write_pattern(output: &PatternOutput, universe: &Universe) -> Result<()> {
    let Err(error) = output.write(universe, &stopping::control()) else { return Ok(()) };
    match (error.downcast_ref(), output.target.file()) {
        (Some(cause @ (Error::Limit(Limit::OutputSize) | Error::OutOfMemory { .. })), Some(_)) => {
            let (path, cause) = (&output.target.name, failure::describe(cause));
            let rescue = unused_macrocell_name(path);
            universe.save_as(&rescue, Format::Macrocell)?;
            bail!(
                "{}: {cause}. The result is saved in {} instead",
                path.display(),
                rescue.display()
            )
        }
        _ => Err(error),
    }
}

fn unused_macrocell_name(beside: &Path) -> PathBuf {
    let (mut name, mut attempt) = (beside.with_extension("mc"), 1);
    while name.symlink_metadata().is_ok() || name == beside {
        attempt += 1;
        name = beside.with_extension(format!("{attempt}.mc"));
    }
    name
}
