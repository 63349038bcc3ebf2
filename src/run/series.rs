//! The CSV file of a series, and cutting it back when a run resumes.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use num_bigint::BigUint;

use super::plot::Points;
use crate::analysis::{Sample, Sampling};
use crate::error::{Error, Result};
use crate::platform::Brake;
use crate::platform::files::Target;

const HEADER: &str = "generation,population\n";

/// Which generations get a row, and the last of them.
type Rows<'a> = (&'a Sampling, &'a BigUint);

pub(super) struct SeriesFile<'a> {
    target: Target,
    /// It is only ever given whole rows, so that a pipe never gets part of one.
    out: BufWriter<Box<dyn Write + 'a>>,
    row: Vec<u8>,
    /// The same file, if it is one that can be synced.
    file: Option<File>,
    /// Whether the next sample, which is the first, has been written before or needs no row.
    skips_next: bool,
}

impl<'a> SeriesFile<'a> {
    /// Starts the file, or continues it. The rows that it keeps also go to the points.
    pub(super) fn open(
        target: Target,
        rows: Rows<'_>,
        resumed_at: Option<BigUint>,
        points: Option<&mut Points>,
        brake: Brake<'a>,
    ) -> Result<Self> {
        let open = || -> Result<(Box<dyn Write + 'a>, _, _)> {
            if target.file().is_none() {
                return Ok((target.open_outlet(brake)?, None, (0, resumed_at.is_some())));
            }
            let mut file = target.claim(resumed_at.is_none())?;
            let kept =
                resumed_at.map(|now| rows_to_keep(&file, &target, rows, &now, points, brake));
            let kept = kept.transpose()?.unwrap_or_default();
            file.set_len(kept.0)?;
            file.seek(SeekFrom::End(0))?;
            Ok((Box::new(file.try_clone()?), Some(file), kept))
        };
        let (out, file, (length, skips_next)) = open().map_err(|error| target.blame(error))?;
        let mut out = BufWriter::with_capacity(64 << 10, out);
        out.write_all(if length == 0 { HEADER.as_bytes() } else { b"" })?;
        Ok(Self { target, out, row: Vec::new(), file, skips_next })
    }

    pub(super) fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub(super) fn write(&mut self, Sample { generation, population }: &Sample) -> Result<()> {
        if std::mem::take(&mut self.skips_next) {
            return Ok(());
        }
        self.row.clear();
        for (number, separator) in [(generation, b','), (population, b'\n')] {
            match u64::try_from(number) {
                // Machine words are printed several times as fast.
                Ok(word) => self.row.extend_from_slice(itoa::Buffer::new().format(word).as_bytes()),
                Err(_) => write!(self.row, "{number}")?,
            }
            self.row.push(separator);
        }
        self.out.write_all(&self.row).map_err(|cause| self.target.blame(cause))
    }

    pub(super) fn flush(&mut self, durably: bool) -> Result<()> {
        let sync = || self.file.iter().filter(|_| durably).try_for_each(File::sync_data);
        self.out.flush().and_then(|()| sync()).map_err(|cause| self.target.blame(cause))
    }
}

fn number(digits: &str) -> Option<BigUint> {
    digits.parse::<u64>().map(BigUint::from).or_else(|_| digits.parse()).ok()
}

/// The bytes that an unbroken run would have written by `now`, and whether that generation needs no
/// further row.
fn rows_to_keep(
    file: &File,
    target: &Target,
    (sampling, end): Rows<'_>,
    now: &BigUint,
    mut points: Option<&mut Points>,
    brake: Brake<'_>,
) -> Result<(u64, bool)> {
    const LONGEST_ROW: u64 = 4096;
    let refuse = |reason: String| Err(Error::WrongSeries { path: target.name.clone(), reason });
    let (mut reader, mut line) = (BufReader::new(file), String::new());
    let mut read_line = |line: &mut String| {
        line.clear();
        reader.by_ref().take(LONGEST_ROW).read_line(line).map(|_| line.ends_with('\n'))
    };
    if !read_line(&mut line)? || line != HEADER {
        return refuse(format!("it does not start with {:?}", HEADER.trim()));
    }

    let is_now_a_row = sampling.includes(now) || now == end;
    let (mut length, mut last, mut meter) = (line.len(), None::<BigUint>, brake.every(1 << 20));
    while last.as_ref().is_none_or(|last| last < now) && read_line(&mut line)? {
        let numbers = line.trim_end().split_once(',').and_then(|(a, b)| number(a).zip(number(b)));
        let Some((generation, population)) = numbers else { break };
        if generation > *now || (generation == *now && last.is_some() && !is_now_a_row) {
            break;
        }
        if last.is_some_and(|last| generation != *(&sampling.after(&last)).min(end)) {
            return refuse(format!(
                "its row for generation {generation} was sampled at another interval"
            ));
        }
        meter.spend(line.len())?;
        let sample = Sample { generation, population };
        points.iter_mut().for_each(|points| points.add(&sample));
        (length, last) = (length + line.len(), Some(sample.generation));
    }
    match last {
        None => refuse("it has no row from before the checkpoint".into()),
        Some(last) if sampling.after(&last) < *now => {
            refuse(format!("it ends at generation {last}, before the checkpoint"))
        }
        Some(last) => Ok((length as u64, last == *now || !is_now_a_row)),
    }
}
