//! The file beside a checkpoint that keeps the points of the plot so far.

use std::io::{self, Read};
use std::path::Path;

use num_bigint::BigUint;

use super::points::{BUCKETS, Bucket, Point, Points};
use crate::analysis::Sampling;
use crate::error::Result;
use crate::platform::files::Target;
use crate::platform::{Brake, transfer};
use crate::universe::Universe;

/// The first line. Saved files depend on it, so the rest must not change either.
const HEADER: &str = "lifeplane plot 1";

/// More than a full set of buckets of the longest numbers.
const MOST_BYTES: u64 = 32 << 20;

/// More digits than any generation or population has.
const MOST_DIGITS: usize = 2500;

pub(super) struct PointsFile {
    target: Target,
    /// The checkpoint's mark and rule, which tell this run's file from another's.
    run: String,
}

impl PointsFile {
    pub(super) fn beside(checkpoint: &Path, universe: &Universe) -> Result<Self> {
        let origin = universe.metadata().origin().map_or("", String::as_str);
        let run = format!("{origin} in {}", universe.rule());
        let mut name = checkpoint.as_os_str().to_owned();
        name.push(".lifeplane-plot");
        let target = Target::replaced(name.as_ref())?;
        target.remove_drafts();
        Ok(Self { target, run })
    }

    pub(super) fn save(&self, points: &Points, brake: Brake<'_>) -> Result<()> {
        let Points { sampling, end, is_logarithmic, buckets, halvings, samples, ends, .. } = points;
        let sampling = match sampling {
            Sampling::Every(every) => format!("every {every}"),
            Sampling::Bits(bits) => format!("bits {bits}"),
        };
        let Some([first, last]) = ends else { return Ok(()) };
        let axis = if *is_logarithmic { "logarithmic" } else { "linear" };
        let row = |n: u64, a: &Point, b: &Point| format!("{n} {} {} {} {}\n", a.0, a.1, b.0, b.1);
        let mut text = format!("{HEADER}\n{}\n{sampling}\n{end}\n{axis} {halvings}\n", self.run);
        text += &row(*samples, first, last);
        text.extend(buckets.iter().map(|bucket| row(bucket.slot, &bucket.low, &bucket.high)));
        text += "end\n";
        self.target.write(brake, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// `None` if it is missing, damaged or another run's.
    pub(super) fn load(&self) -> Option<Points> {
        let read = |file: &mut dyn Read| Ok(io::read_to_string(file.take(MOST_BYTES))?);
        let text = transfer::load(self.target.file()?, Brake::NONE, read).ok()?;
        let mut lines = text.trim_end().strip_suffix("\nend")?.lines();
        let is_sound = text.split_whitespace().all(|word| word.len() <= MOST_DIGITS);
        if !is_sound || lines.next()? != HEADER || lines.next()? != self.run {
            return None;
        }
        let sampling = match lines.next()?.split_once(' ')? {
            ("every", count) => {
                Sampling::Every(count.parse().ok().filter(|it| *it != BigUint::ZERO)?)
            }
            ("bits", bits) => Sampling::Bits(bits.parse().ok().filter(|it| (1..64).contains(it))?),
            _ => return None,
        };
        let end = lines.next()?.parse().ok()?;
        let (axis, halvings) = lines.next()?.split_once(' ')?;
        let halvings = halvings.parse().ok().filter(|&halvings| halvings < 48)?;
        let (samples, first, last) = parse_row(lines.next()?)?;
        let buckets =
            lines.map(|line| parse_row(line).map(|(slot, low, high)| Bucket { slot, low, high }));
        let buckets = buckets.take(2 * BUCKETS).collect::<Option<_>>()?;
        let (is_logarithmic, ends) = (axis == "logarithmic", Some([first, last]));
        Some(Points { sampling, end, is_logarithmic, buckets, halvings, samples, ends, tail: None })
    }
}

fn parse_row(line: &str) -> Option<(u64, Point, Point)> {
    let mut words = line.split(' ');
    let count = words.next()?.parse().ok()?;
    let mut point = || words.next()?.parse().ok().zip(words.next()?.parse().ok());
    Some((count, point()?, point()?))
}
