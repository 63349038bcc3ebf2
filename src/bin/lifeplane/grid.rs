//! `lifeplane grid`.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lifeplane::{BigUint, Control, Matrix, Options};

use crate::{count, input, target, text};

/// Advance a matrix of 0 and 1, with everything outside it dead, and write it as it was given
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane grid\n  lifeplane grid board.csv -g 10 --rule HighLife"
)]
pub struct Args {
    /// The matrix: JSON, CSV, an array from code, a picture or .npy [default: standard input]
    file: Option<PathBuf>,

    /// Advance by N generations
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = count::parse, allow_hyphen_values = true)]
    generations: BigUint,

    /// Let the matrix grow, and write it as JSON with the place of its corner
    #[arg(long)]
    infinite: bool,

    /// Use this rule, such as B36/S23, or B3/S23:T20,10 to wrap a 20x10 matrix round
    #[arg(long, value_name = "R")]
    rule: Option<String>,

    /// Use at most this much memory, such as 256MiB or 4GB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = input::size)]
    memory: Option<u64>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut options = args.memory.map_or(Options::new(), |bytes| Options::new().memory(bytes));
    if let Some(rule) = &args.rule {
        options = options.rule(rule.parse()?);
    }
    // A signal ends this command at once, since it has no file to leave whole.
    let mut control = Control::new();
    let read = |input: &mut dyn Read| {
        if args.infinite {
            Matrix::read_infinite(input, options, &control)
        } else {
            Matrix::read(input, options, &control)
        }
    };
    let matrix = match args.file.as_ref().filter(|file| !target::is_standard_stream(file)) {
        Some(path) => {
            let file = File::open(path).map_err(Into::into);
            file.and_then(|mut file| read(&mut file)).with_context(|| path.display().to_string())?
        }
        None => read(&mut io::stdin().lock())?,
    };
    text::warn(matrix.warnings());
    Ok(matrix.after(&args.generations, &mut control)?.write(io::stdout().lock(), &control)?)
}
