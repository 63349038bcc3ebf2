//! The arguments of `lifeplane run`, and what can be checked from them alone.

use std::path::PathBuf;
use std::time::Duration;

use clap::ArgGroup;
use lifeplane::{BigRect, BigUint, Engine};

use super::chart::Log;
use super::sampling::Sampling;
use crate::count;
use crate::input::{Input, engine_parser};
use crate::output::{self, Encoding};

const EXAMPLES: &str = "Examples:
  lifeplane run gosper-gun -g 1e18
  lifeplane run acorn --until-settled -o ash.rle --plot acorn.svg
  lifeplane run machine.mc --to 2^40 --checkpoint saved.mc --resume";

/// Advance a pattern
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("sampled").multiple(true)))]
pub struct Args {
    #[command(flatten)]
    pub input: Input,

    /// Advance by N generations, such as 1000, 1e6 or 2^60 [default: 1]
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_hyphen_values = true)]
    generations: Option<BigUint>,

    /// Advance to generation N
    #[arg(long, value_name = "N", value_parser = count::parse, conflicts_with = "generations", allow_hyphen_values = true)]
    pub to: Option<BigUint>,

    /// Stop once the pattern has died or settled, or at -g or --to if that comes first
    #[arg(long)]
    pub until_settled: bool,

    /// The engine to use
    #[arg(long, default_value = "auto", value_parser = engine_parser(), ignore_case = true, display_order = 21)]
    pub engine: Engine,

    /// Write the result (.rle, .cells, .lif, .mc, .json, .csv or .npy, with an optional .gz), or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write and report only the result's cells in this rectangle, which is also the shape of a matrix
    #[arg(long, value_name = "X,Y,W,H", value_parser = count::parse_window, allow_hyphen_values = true)]
    pub window: Option<BigRect>,

    /// Write this format, whatever the extension: rle, cells, lif, mc, json, csv or npy
    #[arg(long, value_name = "F", value_parser = output::encoding, requires = "output")]
    pub format: Option<Encoding>,

    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,

    /// Stop after this long, such as 500ms, 30s or 2h, with exit status 3
    #[arg(long, value_name = "T", value_parser = humantime::parse_duration, help_heading = "Long runs")]
    pub time_limit: Option<Duration>,

    /// Save the state as macrocell now and then, and whenever the run stops
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "T", default_value = "60s", value_parser = humantime::parse_duration, requires = "checkpoint", help_heading = "Long runs")]
    pub checkpoint_every: Duration,

    /// Go on from the checkpoint, if there is one
    #[arg(long, requires = "checkpoint", help_heading = "Long runs")]
    pub resume: bool,

    /// Write the population against the generation as CSV, or - for standard output
    #[arg(long, value_name = "FILE", group = "sampled", help_heading = "Population over time")]
    pub series: Option<PathBuf>,

    /// Chart the population against the generation
    #[arg(long, value_name = "FILE.svg", group = "sampled", help_heading = "Population over time")]
    pub plot: Option<PathBuf>,

    /// Make these axes of the plot logarithmic
    #[arg(long, value_name = "AXES", requires = "plot", help_heading = "Population over time")]
    pub log: Option<Log>,

    /// Sample each multiple of N generations [default: 1]
    #[arg(long, value_name = "N", value_parser = count::parse_positive, requires = "sampled", help_heading = "Population over time")]
    every: Option<BigUint>,
}

impl Args {
    /// The last generation of a run from `first`, if `-g` or `--to` gives one.
    pub fn end(&self, first: &BigUint) -> Option<BigUint> {
        self.to.clone().or_else(|| self.generations.as_ref().map(|count| first + count))
    }

    /// Whether nothing asks for samples at a certain interval.
    pub fn leaves_sampling_open(&self) -> bool {
        self.series.is_none() && self.every.is_none()
    }

    /// A plot on its own has no use for more than some thousands of samples of a very long run.
    pub fn sampling(&self, first: &BigUint, end: &BigUint) -> Sampling {
        const SAMPLES: u64 = 4096;
        let generations = end - first.min(end);
        let doublings = end.bits().saturating_sub(first.bits());
        if !self.leaves_sampling_open() || generations <= 1_000_000u32.into() {
            Sampling::Every(self.every.clone().unwrap_or(1u8.into()))
        } else if self.log.is_some_and(Log::has_x) && doublings > 2 {
            Sampling::Bits(u64::from((SAMPLES / doublings).max(1).ilog2()) + 1)
        } else {
            Sampling::Every(generations / SAMPLES)
        }
    }
}
