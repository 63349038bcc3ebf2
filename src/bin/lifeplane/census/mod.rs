//! `lifeplane census`.

mod args;
mod checkpoint;
mod news;

use std::hash::{BuildHasher, RandomState};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use anyhow::{Context, Result};
use lifeplane::Stop;
use lifeplane::soup::{Census, SearchOptions};

pub use self::args::Args;
use self::checkpoint::CensusCheckpoint;
use self::news::News;
use crate::target::{Target, is_standard_stream};
use crate::text::{self, grouped};
use crate::{hint, standard, stopping};

pub fn run(args: &Args) -> Result<Stop> {
    args.time_limit.into_iter().for_each(stopping::limit_time);
    let output = args.output.as_deref().map(Target::replaced).transpose()?;
    let (census, stop) = match args.merge.split_first() {
        Some((first, rest)) => (merge(first, rest)?, Stop::Finished),
        None => search(args, output.as_ref())?,
    };
    let stopped = stopping::cause_of(stop).map(|(key, _)| key);
    let output = output.filter(|_| stopped.is_none());
    let json = || to_json(&census, stopped);
    let written = output
        .iter()
        .try_for_each(|output| output.write(|file| Ok(writeln!(file, "{}", json()?)?)));
    let takes_standard_output = args.output.as_deref().is_some_and(is_standard_stream)
        || output.is_some_and(|output| output.is_standard_output());
    if takes_standard_output {
        return written.map(|()| stop);
    }
    // If the file failed, the report is all that is left of the work.
    let printed = standard::print_line(&if args.json { json()? } else { census.to_string() });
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

fn merge(first: &Path, rest: &[impl AsRef<Path>]) -> Result<Census> {
    let open = |path: &Path| {
        if is_standard_stream(path) { Census::read(standard::input()?) } else { Census::open(path) }
    };
    let mut sum = open(first)?;
    for path in rest.iter().map(AsRef::as_ref) {
        sum.merge(&open(path)?).with_context(|| format!("cannot merge {}", path.display()))?;
    }
    if let [before, after, ..] = &sum.ranges().collect::<Vec<_>>()[..] {
        let (first, last) = (before.end, after.start - 1);
        text::tell(format_args!("warning: there are gaps, the first at soups {first} to {last}"));
    }
    Ok(sum)
}

fn search(args: &Args, output: Option<&Target>) -> Result<(Census, Stop)> {
    let (wanted, symmetry, rule) = (args.indices()?, args.symmetry.parse()?, args.rule.parse()?);
    let claim = |path| CensusCheckpoint::claim(path, output, args);
    let (mut checkpoint, saved) = args.checkpoint.as_deref().map(claim).transpose()?.unzip();
    let saved = saved.flatten();
    let seed = args.seed.as_deref().or(saved.as_ref().map(Census::seed));
    let mut census = Census::new(seed.map_or_else(random_seed, String::from), symmetry, rule);
    if let Some((checkpoint, saved)) = checkpoint.as_ref().zip(saved) {
        checkpoint.resume(&mut census, &saved, &wanted)?;
    }
    if args.seed.is_none() {
        text::tell(format_args!("The seed is {}", census.seed()));
    }

    stopping::defer_signals();
    let outcome = search_watched(&mut census, wanted.clone(), checkpoint.as_mut(), args);
    // A search that could not begin leaves no checkpoint in the way of the corrected command.
    if let Some(checkpoint) = checkpoint.as_mut().filter(|_| outcome.is_ok() || census.soups() > 0)
    {
        checkpoint.save(&census)?;
    }
    let stop = outcome?;
    if let Some((_, cause)) = stopping::cause_of(stop) {
        let (done, all) = (grouped(census.soups()), grouped(wanted.end - wanted.start));
        let place = format!("Stopped by {cause} after {done} of {all} soups");
        match checkpoint.as_ref().map(CensusCheckpoint::path) {
            Some(path) => {
                text::tell(format_args!("{place}, and saved in {}. To go on:", path.display()));
                text::tell(format_args!("  {}", hint::resume_command(args.resume)));
            }
            None => text::tell(format_args!(
                "{place}. No file was written; --checkpoint FILE would keep the work."
            )),
        }
    }
    Ok((census, stop))
}

/// Searches, with news and checkpoints on the way. A checkpoint that fails ends it.
fn search_watched(
    census: &mut Census,
    wanted: Range<u64>,
    mut checkpoint: Option<&mut CensusCheckpoint>,
    args: &Args,
) -> Result<Stop> {
    let (mut news, mut saving) = (News::new(census, wanted.end - wanted.start), Ok(()));
    let options = SearchOptions::new().threads(args.threads.unwrap_or(0)).watch(|so_far| {
        news.show(so_far);
        saving = checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save_if_due(so_far));
        if saving.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let outcome = census.search(wanted, options, &stopping::control());
    news.tell_finds(census);
    saving?;
    Ok(outcome?)
}

/// Letters only, so that it is plain where a soup's index starts.
fn random_seed() -> String {
    const LETTERS: &[u8] = b"abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    let random = RandomState::new();
    let letter = |at: u8| LETTERS[(random.hash_one(at) % LETTERS.len() as u64) as usize];
    "k_".chars().chain((0..12).map(letter).map(char::from)).collect()
}
