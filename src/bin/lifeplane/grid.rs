//! `lifeplane grid`.

use std::fs::File;
use std::io::{self, Read, StdoutLock, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lifeplane::internal::is_standard_stream;
use lifeplane::{BigUint, Control, Matrix, Options};

use crate::{count, input, text};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane grid\n  lifeplane grid board.csv -g 10 --rule HighLife"
)]
pub struct Args {
    /// The matrix: JSON, CSV, an array from code, a picture, an image or .npy [default: standard input]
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

    /// Read an image with its colours the other way round, so that the darker is live
    #[arg(long)]
    invert: bool,

    /// Use at most this much memory, such as 256MiB or 4GB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = input::size)]
    memory: Option<u64>,
}

pub fn run(args: &Args) -> Result<()> {
    let options = Options::new().invert(args.invert);
    let mut options = args.memory.map_or(options, |bytes| options.memory(bytes));
    if let Some(rule) = &args.rule {
        options = options.rule(rule.parse()?);
    }
    // A signal ends this command at once, since it has no file to leave whole.
    let mut control = Control::new();
    let mut output = Watched { inner: io::stdout().lock(), has_failed: false };
    let mut read = |input: &mut dyn Read| {
        if args.infinite {
            Matrix::read_infinite(input, options, &control).map(Some)
        } else {
            Matrix::stream_or_read(input, &mut output, &args.generations, options, &control)
        }
    };
    let unstreamed = match args.file.as_ref().filter(|file| !is_standard_stream(file)) {
        Some(path) => {
            match File::open(path).map_err(Into::into).and_then(|mut file| read(&mut file)) {
                Err(error) if output.has_failed => return Err(error.into()),
                result => result.with_context(|| path.display().to_string())?,
            }
        }
        None => read(&mut io::stdin().lock())?,
    };
    let Some(matrix) = unstreamed else { return Ok(()) };
    text::warn(matrix.warnings());
    Ok(matrix.after(&args.generations, &mut control)?.write(output, &control)?)
}

/// Remembers a failure to write, so that the input file is not blamed for it.
struct Watched {
    inner: StdoutLock<'static>,
    has_failed: bool,
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect_err(|_| self.has_failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush().inspect_err(|_| self.has_failed = true)
    }
}
