//! The CSV file of `--series`, and cutting it back when a run resumes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lifeplane::analysis::Sample;
use lifeplane::{BigUint, Error};

use super::args::Args;
use super::plot::Graph;
use crate::target::{Target, cannot_write};
use crate::text::brief;
use crate::{lock, stopping};

const HEADER: &str = "generation,population\n";

/// 10^14 rows would take a month, and petabytes.
const MOST_ROWS_EXPONENT: u32 = 14;

/// Which generations get a row, from the present one on.
pub struct Rows {
    pub now: BigUint,
    pub every: BigUint,
    pub end: BigUint,
}

impl Rows {
    /// Refuses a series that could never end, unless something else may end it.
    pub fn check_count(&self, args: &Args, file: Option<&Target>) -> Result<()> {
        // What is not a regular file may have a reader, who can leave.
        let is_piped = file.is_some_and(|file| file.id().is_none());
        let generations = &self.end - self.now.clone().min(self.end.clone());
        let count = &generations / &self.every;
        if count <= BigUint::from(10u8).pow(MOST_ROWS_EXPONENT)
            || is_piped
            || args.time_limit.is_some()
        {
            return Ok(());
        }
        bail!(
            "a series of {} rows could never be finished, and the limit is 10^{MOST_ROWS_EXPONENT}; \
             take fewer, as with --every 1e{}, or end it with --time-limit",
            brief(count),
            generations.to_string().len() - 7,
        )
    }

    fn multiple_after(&self, generation: &BigUint) -> BigUint {
        match (u64::try_from(generation), u64::try_from(&self.every)) {
            (Ok(now), Ok(every)) if now.checked_add(every).is_some() => {
                (now - now % every + every).into()
            }
            _ => generation - generation % &self.every + &self.every,
        }
    }

    fn includes(&self, generation: &BigUint) -> bool {
        generation % &self.every == BigUint::ZERO || *generation == self.end
    }
}

pub struct SeriesFile {
    name: PathBuf,
    /// It is only ever given whole rows, so that a pipe never gets part of one.
    out: BufWriter<Box<dyn Write>>,
    row: Vec<u8>,
    /// The same file, if it is one that can be synced.
    file: Option<File>,
    /// Whether the next sample, which is the first, has been written before or needs no row.
    skips_next: bool,
}

impl SeriesFile {
    /// Starts the file, or continues it. The rows that it keeps also go to the plot.
    pub fn open(
        target: &Target,
        rows: &Rows,
        is_resumed: bool,
        plot: Option<&mut Graph>,
    ) -> Result<Self> {
        let name = &target.name;
        let new = |out: Box<dyn Write>, file, skips_next| Self {
            name: name.clone(),
            out: BufWriter::with_capacity(64 << 10, out),
            row: Vec::new(),
            file,
            skips_next,
        };
        let mut series = match target.file() {
            None => {
                new(target.open_outlet().with_context(|| cannot_write(name))?, None, is_resumed)
            }
            Some(path) if is_resumed => {
                let (file, skips_next) = cut_back(path, rows, plot)
                    .with_context(|| format!("cannot resume the series {}", name.display()))?;
                return Ok(new(Box::new(file.try_clone()?), Some(file), skips_next));
            }
            Some(path) => {
                let file = start(path).with_context(|| cannot_write(name))?;
                new(Box::new(file.try_clone()?), Some(file), false)
            }
        };
        series.out.write_all(HEADER.as_bytes())?;
        Ok(series)
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn write(&mut self, Sample { generation, population, .. }: &Sample) -> Result<()> {
        if std::mem::take(&mut self.skips_next) {
            return Ok(());
        }
        self.row.clear();
        match (u64::try_from(generation), u64::try_from(population)) {
            // Machine words are printed several times as fast.
            (Ok(generation), Ok(population)) => {
                for (number, separator) in [(generation, b','), (population, b'\n')] {
                    self.row.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                    self.row.push(separator);
                }
                Ok(())
            }
            _ => writeln!(self.row, "{generation},{population}"),
        }
        .and_then(|()| self.out.write_all(&self.row))
        .with_context(|| cannot_write(&self.name))
    }

    pub fn flush(&mut self, durably: bool) -> Result<()> {
        let sync = || self.file.iter().filter(|_| durably).try_for_each(File::sync_data);
        self.out.flush().and_then(|()| sync()).with_context(|| cannot_write(&self.name))
    }
}

fn number(digits: &str) -> Option<BigUint> {
    digits.parse::<u64>().map(BigUint::from).or_else(|_| digits.parse()).ok()
}

/// Empties the file, but not while another run is writing it.
fn start(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    lock::claim(&file)?;
    file.set_len(0)?;
    Ok(file)
}

/// Drops the rows that an unbroken run would not have written by now. Returns the file, and
/// whether the present generation needs no further row.
fn cut_back(path: &Path, rows: &Rows, mut plot: Option<&mut Graph>) -> Result<(File, bool)> {
    const LONGEST_ROW: u64 = 4096;
    const BYTES_PER_CHECK: u64 = 1 << 20;
    let file = File::options().read(true).append(true).open(path)?;
    lock::claim(&file)?;
    let (mut reader, mut line) = (BufReader::new(&file), String::new());
    let mut read_line = |line: &mut String| {
        line.clear();
        reader.by_ref().take(LONGEST_ROW).read_line(line).map(|_| line.ends_with('\n'))
    };
    ensure!(read_line(&mut line)? && line == HEADER, "it does not start with {:?}", HEADER.trim());

    let (mut length, mut last) = (line.len() as u64, None::<BigUint>);
    let mut next_check = BYTES_PER_CHECK;
    while last.as_ref().is_none_or(|last| *last < rows.now) && read_line(&mut line)? {
        let numbers = line.trim_end().split_once(',').and_then(|(a, b)| number(a).zip(number(b)));
        let Some((generation, population)) = numbers else { break };
        if generation > rows.now
            || (generation == rows.now && last.is_some() && !rows.includes(&generation))
        {
            break;
        }
        if last
            .as_ref()
            .is_some_and(|last| generation != rows.multiple_after(last).min(rows.end.clone()))
        {
            bail!("its row for generation {generation} does not fit --every {}", rows.every);
        }
        length += line.len() as u64;
        if length > next_check {
            stopping::control().check().map_err(Error::Stopped)?;
            next_check += BYTES_PER_CHECK;
        }
        plot.iter_mut().for_each(|plot| plot.add(generation.clone(), population.clone()));
        last = Some(generation);
    }
    let Some(last) = last else { bail!("it has no row from before the checkpoint") };
    ensure!(
        rows.multiple_after(&last) >= rows.now,
        "it ends at generation {last}, before the checkpoint"
    );
    file.set_len(length)?;
    Ok((file, last == rows.now || !rows.includes(&rows.now)))
}
