//! `lifeplane bench`: the engines on one pattern, or a comparison of whole programs on many.

mod chart;
mod comparison;
mod contest;
mod engines;
mod export;
mod lifelib;
mod process;
mod program;
mod results;
mod samples;
mod setting;
mod table;
mod workload;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use lifeplane::{BigUint, Engine};

use self::program::Peer;
use crate::count;
use crate::input::{ENGINES, Loading, engine_parser};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lifeplane bench acorn -g 10000
  lifeplane bench patterns/ --against bgolly,lifelib --plot leads.svg")]
pub struct Args {
    /// Pattern files, folders of them, or any other PATTERN of `lifeplane run`
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Advance by N generations [default: for each pattern, as many as its rivals make in half a second]
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_hyphen_values = true)]
    generations: Option<BigUint>,

    /// Time these engines; repeat the flag or separate them with commas
    /// [default: sparse,tiles,hashlife,auto, or auto against peers]
    #[arg(long = "engine", value_name = "ENGINE", value_delimiter = ',', value_parser = engine_parser(), ignore_case = true)]
    engines: Vec<Engine>,

    /// Stop each run after this long
    #[arg(long, value_name = "T", default_value = "10s", value_parser = humantime::parse_duration)]
    time_limit: Duration,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    loading: Loading,

    /// Compare with Golly's command, python-lifelib or both, each at its best algorithm
    #[arg(
        long,
        value_name = "PEER",
        value_delimiter = ',',
        ignore_case = true,
        help_heading = "Comparisons"
    )]
    against: Vec<Peer>,

    /// Time each program this often on each pattern [default: 5]
    #[arg(long, value_name = "N", help_heading = "Comparisons")]
    runs: Option<NonZeroUsize>,

    /// Write a row for each pattern and program, or with - print them
    #[arg(long, value_name = "FILE", help_heading = "Comparisons")]
    csv: Option<PathBuf>,

    /// Draw the lead on each pattern
    #[arg(long, value_name = "FILE.svg", help_heading = "Comparisons")]
    plot: Option<PathBuf>,
}

impl Args {
    /// Each engine once, and `auto` last.
    fn engines(&self) -> impl DoubleEndedIterator<Item = Engine> {
        ENGINES.into_iter().filter(|&engine| match (&self.engines[..], &self.against[..]) {
            ([], []) => engine != Engine::Signals,
            ([], _) => engine == Engine::Auto,
            (chosen, _) => chosen.contains(&engine),
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let is_comparison = !args.against.is_empty()
        || args.runs.is_some()
        || args.csv.is_some()
        || args.plot.is_some();
    match (&args.paths[..], &args.generations) {
        ([pattern], Some(generations)) if !is_comparison && !pattern.is_dir() => {
            engines::run(&args.loading.load_or_empty(Some(pattern), false)?, generations, args)
        }
        _ => comparison::run(args),
    }
}
