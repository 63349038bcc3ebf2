//! `lifeplane run`.

mod args;
mod checkpoint;
mod job;
mod plot;
mod series;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use lifeplane::{Error, Format, Limit, Stop, Universe};

pub use self::args::Args;
use self::checkpoint::Checkpoint;
use self::job::Job;
use self::plot::Plot;
use self::series::SeriesFile;
use crate::output::Output;
use crate::progress::Progress;
use crate::signals::Signals;
use crate::text::{self, grouped};

const STOPPED_BY_TIME_LIMIT: u8 = 3;

pub fn run(args: &Args, signals: &Signals) -> Result<ExitCode> {
    let started = Instant::now();
    args.check_paths()?;
    let output = args.output.as_deref().map(|path| Output::new(path, args.format)).transpose()?;

    let mut universe = args.input.load(args.engine)?;
    let first = universe.generation();
    let target = args.to.clone().unwrap_or_else(|| &first + &args.generations);
    let mut checkpoint = None;
    if let Some(path) = &args.checkpoint {
        let prepared = Checkpoint::prepare(path, universe, args)?;
        (checkpoint, universe) = (Some(prepared.0), prepared.1);
    }
    // A run that cannot be made must not cost an existing series file.
    drop(universe.series(&target, &target)?);

    let every = args.sampling_interval(&(&target - &first));
    let mut plot = args.plot.as_ref().map(|_| Plot::default());
    let is_resumed = checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_resumed);
    let rows =
        series::Rows { now: universe.generation(), every: every.clone(), end: target.clone() };
    let series = args
        .series
        .as_deref()
        .map(|path| SeriesFile::open(path, &rows, is_resumed, plot.as_mut()))
        .transpose()?;

    let mut job = Job {
        target: &target,
        time_limit: args.time_limit.and_then(|limit| started.checked_add(limit)),
        cancel: signals.catch(),
        checkpoint,
        series,
        plot,
    };
    let progress = Progress::new(universe.generation(), target.clone());
    let outcome = job.run(&mut universe, &every, &progress);
    drop(progress);
    let saved = job.save(&universe);
    Checkpoint::forget_origin(&mut universe);

    let stop = match outcome {
        Err(error) if error.is::<Error>() && saved.is_ok() => {
            explain_early_stop(args, "an error", &universe, &job);
            return Err(error);
        }
        outcome => outcome.and_then(|stop| saved.map(|()| stop))?,
    };
    let (stopped, status) = match stop {
        Stop::Finished => (None, ExitCode::SUCCESS),
        Stop::Deadline => (Some("time-limit"), ExitCode::from(STOPPED_BY_TIME_LIMIT)),
        _ => (Some("signal"), signals.status()),
    };
    if let Some(reason) = stopped {
        explain_early_stop(args, &format!("the {}", reason.replace('-', " ")), &universe, &job);
    } else {
        output.map(|output| write_result(&output, &universe)).transpose()?;
        if let Some((plot, path)) = job.plot.as_ref().zip(args.plot.as_ref()) {
            plot.save(path, universe.metadata().name.as_deref())?;
        }
    }

    let report = match (args.json, stopped) {
        (true, _) => summary::to_json(&universe, stopped).to_string(),
        (false, None) if !args.takes_standard_output() => {
            summary::describe(&universe, started.elapsed())
        }
        (false, _) => return Ok(status),
    };
    if args.takes_standard_output() {
        text::tell(report);
    } else {
        writeln!(io::stdout(), "{report}")?;
    }
    Ok(status)
}

fn explain_early_stop(args: &Args, cause: &str, universe: &Universe, job: &Job<'_>) {
    let place = format!(
        "Stopped by {cause} at generation {} of {}",
        grouped(universe.generation()),
        grouped(job.target)
    );
    match &args.checkpoint {
        Some(path) => {
            let (path, command) = (path.display(), checkpoint::resume_command(args));
            text::tell(format_args!("{place}, and saved in {path}. To go on:\n  {command}"));
        }
        None if cause == "an error" => {}
        None => text::tell(format_args!(
            "{place}. No pattern was saved; --checkpoint FILE would keep the work."
        )),
    }
}

/// Writes the final pattern. If the format cannot hold it, the work is still kept.
fn write_result(output: &Output, universe: &Universe) -> Result<()> {
    match (output.write(universe), &output.path) {
        (Err(error @ Error::Limit(Limit::OutputSize)), Some(path)) => {
            let rescue = unused_macrocell_name(path);
            universe.save_as(&rescue, Format::Macrocell)?;
            bail!(
                "{}: {error}. The result is saved in {} instead",
                path.display(),
                rescue.display()
            )
        }
        (outcome, _) => Ok(outcome?),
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
