//! `lifeplane run`.

mod args;
mod envelope;
mod settling;
mod summary;
mod targets;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use lifeplane::run::Run;
use lifeplane::{Checkpoint, Error, Format, Limit, Stop, Universe};

pub use self::args::Args;
use self::envelope::{Envelope, GunSearch};
use self::settling::Fate;
use self::targets::Targets;
use crate::failure::wrong_usage;
use crate::output::PatternOutput;
use crate::progress::Progress;
use crate::text::{self, grouped};
use crate::{failure, standard, stopping};

pub fn run(args: &Args) -> Result<Stop> {
    let started = Instant::now();
    stopping::limit_time(args.long.time_limit);
    let targets = Targets::check(args)?;
    let start = args.input.load(args.engine)?;
    stopping::defer_signals();
    let end = args.end(&start.generation());
    let fate = match args.until_settled.then(|| Fate::of(&start, end.as_ref())).transpose()? {
        Some(ControlFlow::Break(stop)) => {
            return report_stopped_search(args, &targets, &start, stop);
        }
        flow => flow.and_then(ControlFlow::continue_value),
    };
    let fate = fate.as_ref();
    let end = end.into_iter().chain(fate.and_then(Fate::settles_at).cloned()).min();
    let end = end.unwrap_or_else(|| start.generation() + 1u8);

    let gun = GunSearch::new(&start, &end);
    let options = args.options(end.clone(), checkpoint(args, &targets, &start)?);
    let mut run = Run::new(start, options, &stopping::control())?;
    text::warn(run.warnings());
    let progress = Progress::new(run.universe().generation(), end.clone());
    if progress.is_wanted() {
        run =
            run.watch(move |at, universe| progress.show(&at.generation, &at.population, universe));
    }
    let (outcome, is_saved) = (run.finish(), run.is_saved());
    // The process is about to end, which frees a large universe far sooner.
    let universe: &Universe = Box::leak(run.into_universe().into());

    // The failure of another file does not cost the result.
    let is_result =
        outcome.as_ref().map_or(universe.generation() == end, |it| *it == Stop::Finished);
    let result = targets.result.as_ref().filter(|_| is_result);
    let written = result.map_or(Ok(()), |it| write_pattern(args, it, universe));
    let outcome = outcome.map_err(Into::into).and_then(|stop| written.map(|()| stop));
    let explain = |cause| {
        let (generation, end) = (grouped(universe.generation()), grouped(&end));
        let place = format!("Stopped by {cause} at generation {generation} of {end}");
        args.long.explain_stop(&place, is_saved);
    };
    let stop =
        outcome.or_else(|error| stopping::behind(&error).ok_or(error)).inspect_err(|error| {
            if is_saved && !failure::is_closed_pipe(error) {
                explain("an error");
            }
        })?;
    let stopped = stopping::cause_of(stop);
    stopped.into_iter().for_each(|(_, cause)| explain(cause));
    if let Some(fate) = fate.filter(|fate| stopped.is_none() && !fate.is_settled(universe)) {
        text::tell(format_args!("warning: {}", fate.describe()));
    }

    let window = args.window.clone().filter(|_| stopped.is_none());
    let shown = window.map(|window| universe.cropped(window)).transpose()?;
    let shown = shown.as_ref().unwrap_or(universe);
    let has_summary = args.json || (stopped.is_none() && !targets.take_standard_output);
    if !has_summary {
        return Ok(stop);
    }
    let envelope = Envelope::of(shown, gun.filter(|_| stopped.is_none()))?;
    let shown = (universe, shown, envelope.as_ref());
    if args.json {
        return report(&summary::to_json(shown, stopped.map(|(key, _)| key), fate), &targets, stop);
    }
    standard::print_line(&summary::describe(shown, started.elapsed(), fate))?;
    Ok(stop)
}

/// A checkpoint that is also the pattern is resumed with no `--resume`.
fn checkpoint(args: &Args, targets: &Targets, start: &Universe) -> Result<Option<Checkpoint>> {
    if !targets.is_pattern_the_checkpoint {
        Ok(args.long.checkpoint())
    } else if !start.has_origin() {
        let name = args.input.plain.pattern.display();
        bail!("{name} is the pattern and not a checkpoint, so it will not be overwritten")
    } else if args.to.is_none() {
        Err(wrong_usage("the pattern is its own checkpoint, so give the last generation with --to"))
    } else {
        Ok(args.long.checkpoint().map(|it| it.resume(true)))
    }
}

fn report(json: &str, targets: &Targets, stop: Stop) -> Result<Stop> {
    if targets.take_standard_output {
        text::tell(json);
    } else if let (Err(error), Stop::Finished) = (standard::print_line(json), stop) {
        // After a stop the terminal may be gone, and the stop is still what to exit with.
        return Err(error.into());
    }
    Ok(stop)
}

fn report_stopped_search(
    args: &Args,
    targets: &Targets,
    start: &Universe,
    stop: Stop,
) -> Result<Stop> {
    let Some((key, cause)) = stopping::cause_of(stop) else { return Ok(stop) };
    text::tell(format_args!("Stopped by {cause} while seeking the lifespan. No file was written."));
    let json = summary::to_json((start, start, None), Some(key), Some(&Fate::Undecided(0)));
    if args.json { report(&json, targets, stop) } else { Ok(stop) }
}

/// If the format cannot hold the pattern, the work is still kept.
fn write_pattern(args: &Args, output: &PatternOutput, universe: &Universe) -> Result<()> {
    let Err(error) = output.write(universe, args.window.as_ref()) else { return Ok(()) };
    match (error.downcast_ref(), output.target.file()) {
        (Some(cause @ (Error::Limit(Limit::OutputSize) | Error::OutOfMemory { .. })), Some(_)) => {
            let (path, cause) = (&output.target.name, failure::describe(cause));
            let rescue = unused_macrocell_name(path);
            universe.save_as(&rescue, Format::Macrocell)?;
            let (path, rescue) = (path.display(), rescue.display());
            bail!("{path}: {cause}. The result is saved in {rescue} instead")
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
