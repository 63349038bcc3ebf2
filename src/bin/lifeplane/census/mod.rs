//! `lifeplane census`.

mod args;
mod news;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lifeplane::Stop;
use lifeplane::internal::{Target, is_standard_stream};
use lifeplane::soup::{Census, CensusSearch, SearchOptions};

pub use self::args::Args;
use self::news::News;
use crate::failure::wrong_usage;
use crate::text::{self, grouped};
use crate::{output, standard, stopping};

pub fn run(args: &Args) -> Result<Stop> {
    stopping::limit_time(args.long.time_limit);
    let output = args.output.as_deref().map(output::target).transpose()?;
    let (census, stop) = match args.merge.split_first() {
        Some((first, rest)) => (merge(first, rest)?, Stop::Finished),
        None => search(args, output.as_ref())?,
    };
    let stopped = stopping::cause_of(stop).map(|(key, _)| key);
    let output = output.filter(|_| stopped.is_none());
    let (json, control) = (to_json(&census, stopped)?, stopping::control());
    let write = |it: &Target| it.write((&control).into(), |file| Ok(writeln!(file, "{json}")?));
    let written = output.iter().try_for_each(write);
    let takes_standard_output = args.output.as_deref().is_some_and(is_standard_stream)
        || output.is_some_and(|output| output.is_standard_output());
    if takes_standard_output {
        return Ok(written.map(|()| stop)?);
    }
    // If the file failed, the report is all that is left of the work.
    let printed = standard::print_line(&if args.json { json } else { census.to_string() });
    written?;
    // After a stop the terminal may be gone, and the stop is still what to exit with.
    if stopped.is_none() {
        printed?;
    }
    Ok(stop)
}

fn to_json(census: &Census, stopped: Option<&str>) -> Result<String> {
    let mut json = Vec::new();
    census.write(&mut json)?;
    let json = String::from_utf8(json)?;
    let opening = stopped.map_or("{".into(), |cause| format!("{{\n  \"stopped\": \"{cause}\","));
    Ok(json.trim_end().replacen('{', &opening, 1))
}

fn merge(first: &Path, rest: &[PathBuf]) -> Result<Census> {
    let open = |path: &Path| {
        if is_standard_stream(path) { Census::read(standard::input()?) } else { Census::open(path) }
    };
    let mut sum = open(first)?;
    for path in rest {
        sum.merge(&open(path)?).with_context(|| format!("cannot merge {}", path.display()))?;
    }
    if let [before, after, ..] = &sum.ranges().collect::<Vec<_>>()[..] {
        let (first, last) = (before.end, after.start - 1);
        text::tell(format_args!("warning: there are gaps, the first at soups {first} to {last}"));
    }
    Ok(sum)
}

fn search(args: &Args, output: Option<&Target>) -> Result<(Census, Stop)> {
    let (seed, all) = (args.seed.as_deref(), args.soups.unwrap_or(0));
    let Some(end) = args.first.checked_add(all) else {
        return Err(wrong_usage("--first plus --soups is past the limit of 2^64 - 1"));
    };
    let (wanted, symmetry, rule) = (args.first..end, args.symmetry.parse()?, args.rule.parse()?);
    Target::check_apart(output.into_iter().chain(&args.long.target()?))?;
    let mut search = CensusSearch::new(wanted, seed, symmetry, rule, args.long.checkpoint())?;
    if seed.is_none() {
        text::tell(format_args!("The seed is {}", search.census().seed()));
    }

    stopping::defer_signals();
    let mut news = News::new(search.census(), all);
    let options = SearchOptions::new().threads(args.threads.unwrap_or(0)).watch(|so_far| {
        news.show(so_far);
        ControlFlow::Continue(())
    });
    let outcome = search.finish(options, &stopping::control());
    news.tell_finds(search.census());
    drop(news);
    let stop = outcome?;
    if let Some((_, cause)) = stopping::cause_of(stop) {
        let (done, all) = (grouped(search.census().soups()), grouped(all));
        args.long.explain_stop(&format!("Stopped by {cause} after {done} of {all} soups"), true);
    }
    Ok((search.census().clone(), stop))
}
