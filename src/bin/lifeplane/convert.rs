//! `lifeplane convert`.

use std::path::PathBuf;

use anyhow::Result;
use lifeplane::{BigRect, Engine};

use crate::input::LayeredInput;
use crate::output::{self, Encoding, PatternOutput};
use crate::{count, stopping};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane convert gun.rle gun.mc.gz\n  lifeplane convert xq4_153 - --format cells"
)]
pub struct Args {
    #[command(flatten)]
    input: LayeredInput,

    /// The file to write (.rle, .cells, .lif, .mc, .json, .csv or .npy, with an optional .gz), or -
    output: PathBuf,

    /// Write only the cells in this rectangle, which is also the shape of a matrix
    #[arg(long, value_name = "X,Y,W,H", value_parser = count::parse_window, allow_hyphen_values = true)]
    window: Option<BigRect>,

    /// Write this format, whatever the extension: rle, cells, lif, mc, json, csv or npy
    #[arg(long, value_name = "F", value_parser = output::encoding)]
    format: Option<Encoding>,
}

pub fn run(args: &Args) -> Result<()> {
    let output = PatternOutput::new(&args.output, args.format)?;
    let universe = args.input.load(Engine::Auto)?;
    stopping::defer_signals();
    output.write(&universe, args.window.as_ref())
}
