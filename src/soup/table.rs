//! A census for people to read.

use std::fmt;
use std::ops::Range;

use super::census::{Census, size};
use crate::text::{counted, grouped, printable};

/// How many ranges and undecided soups are spelt out.
const LISTED: usize = 10;

/// A longer apgcode pushes only its own row out of line.
const WIDEST_CODE: usize = 44;

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seed, symmetry) = (printable(self.seed()), self.symmetry());
        let soup = |index: u64| format!("soup:{symmetry}:{seed}{index}");
        let (soups, objects) = (counted(self.soups(), "soup"), counted(self.objects(), "object"));
        write!(f, "{soups} of the seed {seed}, {symmetry}, under {}: {objects}", self.rule())?;
        if self.soups() > 0 {
            let spans = self.ranges().map(span);
            write!(f, "\nIndices: {}", listed(spans, self.ranges().count() as u64))?;
        }

        let mut lines = vec![["count", "share", "name", "apgcode", "sample"].map(String::from)];
        lines.extend(self.rows().iter().map(|row| {
            [
                grouped(row.count),
                percent(row.count as f64 / self.objects() as f64),
                row.name.unwrap_or_default().into(),
                row.apgcode.into(),
                row.samples.first().copied().map(soup).unwrap_or_default(),
            ]
        }));
        if lines.len() > 1 {
            let width = |at: usize| lines.iter().map(|it| it[at].chars().count()).fold(0, Ord::max);
            let (a, b, c, d) = (width(0), width(1), width(2), width(3).min(WIDEST_CODE));
            writeln!(f)?;
            for [count, share, name, apgcode, sample] in &lines {
                write!(f, "\n{count:>a$}  {share:>b$}  {name:c$}  {apgcode:d$}  {sample}")?;
            }
        }

        let undecided = size(&self.findings.undecided);
        if self.unsettled() > 0 {
            writeln!(f)?;
        }
        if self.unsettled() > undecided {
            write!(f, "\n{} grew for ever", counted(self.unsettled() - undecided, "soup"))?;
        }
        if undecided > 0 {
            write!(f, "\n{} stayed undecided", counted(undecided, "soup"))?;
            if self.exploded() > 0 {
                write!(f, ", of which {} exploded", grouped(self.exploded()))?;
            }
            write!(f, ": {}", listed(self.undecided().flatten().map(soup), undecided))?;
        }
        Ok(())
    }
}

fn span(range: Range<u64>) -> String {
    match range.end - 1 {
        last if last == range.start => last.to_string(),
        last => format!("{} to {last}", range.start),
    }
}

fn listed(items: impl Iterator<Item = String>, count: u64) -> String {
    let shown = items.take(LISTED).collect::<Vec<_>>().join(", ");
    match count.saturating_sub(LISTED as u64) {
        0 => shown,
        rest => format!("{shown} and {} more", grouped(rest)),
    }
}

/// With at least two significant digits, however small.
fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals = (1.0 - percent.log10().floor()).clamp(2.0, 20.0) as usize;
    format!("{percent:.decimals$}%")
}
