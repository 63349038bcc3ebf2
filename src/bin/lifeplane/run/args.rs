//! The arguments of `lifeplane run`, and what can be checked from them alone.

use std::path::PathBuf;

use clap::ArgGroup;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::run::{LogAxes, RunOptions};
use lifeplane::{BigRect, BigUint, Checkpoint, Engine};

use crate::count;
use crate::input::{LayeredInput, engine_parser};
use crate::long::LongWork;
use crate::output::{self, Encoding};

const EXAMPLES: &str = "Examples:
  lifeplane run gosper-gun -g 1e18
  lifeplane run acorn --until-settled -o ash.rle --plot acorn.svg
  lifeplane run machine.mc --to 2^40 --checkpoint saved.mc --resume";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("sampled").multiple(true)))]
pub struct Args {
    #[command(flatten)]
    pub input: LayeredInput,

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

    #[command(flatten)]
    pub long: LongWork,

    /// Write the population against the generation as CSV, or - for standard output
    #[arg(long, value_name = "FILE", group = "sampled", help_heading = "Population over time")]
    pub series: Option<PathBuf>,

    /// Chart the population against the generation
    #[arg(long, value_name = "FILE.svg", group = "sampled", help_heading = "Population over time")]
    pub plot: Option<PathBuf>,

    /// Make these axes of the plot logarithmic
    #[arg(long, value_name = "AXES", value_parser = log_parser(), requires = "plot", help_heading = "Population over time")]
    log: Option<LogAxes>,

    /// Sample each multiple of N generations [default: 1]
    #[arg(long, value_name = "N", value_parser = count::parse_positive, requires = "sampled", help_heading = "Population over time")]
    every: Option<BigUint>,
}

impl Args {
    /// The last generation of a run from `first`, if `-g` or `--to` gives one.
    pub fn end(&self, first: &BigUint) -> Option<BigUint> {
        self.to.clone().or_else(|| self.generations.as_ref().map(|count| first + count))
    }

    pub fn options(&self, end: BigUint, checkpoint: Option<Checkpoint>) -> RunOptions {
        let mut options = checkpoint.into_iter().fold(RunOptions::to(end), RunOptions::checkpoint);
        options = self.series.iter().fold(options, RunOptions::series);
        options = self.every.iter().cloned().fold(options, RunOptions::every);
        self.plot.iter().fold(options, |options, path| options.plot(path, self.log))
    }
}

fn log_parser() -> impl TypedValueParser<Value = LogAxes> {
    PossibleValuesParser::new(["x", "y", "xy"]).map(|axes| match &*axes {
        "x" => LogAxes::X,
        "y" => LogAxes::Y,
        _ => LogAxes::Both,
    })
}
