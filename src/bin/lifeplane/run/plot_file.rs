//! The file beside a checkpoint that keeps the points of the plot so far.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use lifeplane::{BigUint, Universe};

use super::chart::Point;
use super::plot::{BUCKETS, Graph, PlotBucket, Thinned};
use super::sampling::Sampling;
use crate::target::Target;

/// The first line. Saved files depend on it, so the rest must not change either.
const HEADER: &str = "lifeplane plot 1";

/// More than a full set of buckets of the longest numbers.
const MOST_BYTES: u64 = 32 << 20;

/// More digits than any generation or population has.
const MOST_DIGITS: usize = 2500;

pub struct PlotFile {
    target: Target,
    /// The checkpoint's mark and rule, which tell this run's file from another's.
    run: String,
}

pub struct SavedPlot {
    pub sampling: Sampling,
    pub end: BigUint,
    pub thinned: Thinned,
}

impl PlotFile {
    pub fn beside(checkpoint: &Path, universe: &Universe) -> Result<Self> {
        let mut comments = universe.metadata().comments.iter();
        let mark = comments.find(|comment| comment.starts_with("lifeplane checkpoint "));
        let run = format!("{} in {}", mark.map_or("", String::as_str), universe.rule());
        let mut name = checkpoint.as_os_str().to_owned();
        name.push(".lifeplane-plot");
        Ok(Self { target: Target::replaced(name.as_ref())?, run })
    }

    pub fn save(&self, Graph { sampling, end, thinned, .. }: &Graph) -> Result<()> {
        let Thinned { is_logarithmic, buckets, halvings, samples, ends } = thinned;
        let Some([first, last]) = ends else { return Ok(()) };
        let axis = if *is_logarithmic { "logarithmic" } else { "linear" };
        let row = |n: u64, a: &Point, b: &Point| format!("{n} {} {} {} {}\n", a.0, a.1, b.0, b.1);
        let mut text = format!("{HEADER}\n{}\n{sampling}\n{end}\n{axis} {halvings}\n", self.run);
        text += &row(*samples, first, last);
        text.extend(buckets.iter().map(|bucket| row(bucket.slot, &bucket.low, &bucket.high)));
        text += "end\n";
        self.target.write(|file: &mut dyn Write| Ok(file.write_all(text.as_bytes())?))
    }

    /// `None` if it is missing, damaged or another run's.
    pub fn load(&self) -> Option<SavedPlot> {
        let mut text = String::new();
        File::open(self.target.file()?).ok()?.take(MOST_BYTES).read_to_string(&mut text).ok()?;
        let mut lines = text.trim_end().strip_suffix("\nend")?.lines();
        let is_sound = text.split_whitespace().all(|word| word.len() <= MOST_DIGITS);
        if !is_sound || lines.next()? != HEADER || lines.next()? != self.run {
            return None;
        }
        let (sampling, end) = (Sampling::parse(lines.next()?)?, lines.next()?.parse().ok()?);
        let (axis, halvings) = lines.next()?.split_once(' ')?;
        let halvings = halvings.parse().ok().filter(|&halvings| halvings < 48)?;
        let (samples, first, last) = parse_row(lines.next()?)?;
        let buckets = lines
            .map(|line| parse_row(line).map(|(slot, low, high)| PlotBucket { slot, low, high }));
        let buckets = buckets.take(2 * BUCKETS).collect::<Option<_>>()?;
        let (is_logarithmic, ends) = (axis == "logarithmic", Some([first, last]));
        let thinned = Thinned { is_logarithmic, buckets, halvings, samples, ends };
        Some(SavedPlot { sampling, end, thinned })
    }
}

fn parse_row(line: &str) -> Option<(u64, Point, Point)> {
    let mut words = line.split(' ');
    let count = words.next()?.parse().ok()?;
    let mut point = || words.next()?.parse().ok().zip(words.next()?.parse().ok());
    Some((count, point()?, point()?))
}
