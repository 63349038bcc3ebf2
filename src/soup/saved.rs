//! A census as JSON, which is both its report and its saved form.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;

use rangemap::RangeSet;
use serde_json::Value;

use super::census::{Census, Findings, Occurrences, SAMPLES, size};
use crate::error::{Error, Limit, Result, excerpt};
use crate::platform::{Brake, transfer};
use crate::text::is_unprintable;

const FORMAT: &str = "lifeplane census";
const VERSION: u64 = 1;

/// How many undecided soups are named. Their ranges hold them all.
const MOST_NAMED: usize = 10_000;

const MOST_BYTES: u64 = 4 << 30;

impl Census {
    /// Writes it as JSON, which every later release will [`read`](Self::read). The writer need not
    /// be buffered.
    ///
    /// ```
    /// use lifeplane::Rule;
    /// use lifeplane::soup::{Census, SoupSymmetry};
    ///
    /// let census = Census::new("k_shown", SoupSymmetry::C1, Rule::LIFE);
    /// let mut json = Vec::new();
    /// census.write(&mut json)?;
    /// assert_eq!(Census::read(&json[..])?, census);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Io`].
    pub fn write(&self, output: impl Write) -> Result<()> {
        let mut output = BufWriter::new(output);
        let name = |index: u64| quoted(&format!("{}{index}", self.seed()));
        let pair = |range: Range<u64>| format!("[{}, {}]", range.start, range.end);
        let entries = [
            ("format", quoted(FORMAT)),
            ("version", VERSION.to_string()),
            ("rule", quoted(&self.rule().to_string())),
            ("symmetry", quoted(&self.symmetry().to_string())),
            ("seed", quoted(self.seed())),
            ("first", first(&self.findings.covered).to_string()),
            ("soups", self.soups().to_string()),
            ("ranges", array(self.ranges().map(pair))),
            ("objects", self.objects().to_string()),
            ("unsettled", self.unsettled().to_string()),
            ("exploded", self.exploded().to_string()),
            ("undecided", array(self.undecided().flatten().take(MOST_NAMED).map(name))),
            ("undecided_ranges", array(self.undecided().map(pair))),
        ];
        writeln!(output, "{{")?;
        for (key, value) in entries {
            writeln!(output, r#"  "{key}": {value},"#)?;
        }
        write!(output, r#"  "census": ["#)?;
        for (at, row) in self.rows().iter().enumerate() {
            write!(
                output,
                "{}\n    {{\"apgcode\": {}, \"name\": {}, \"count\": {}, \"samples\": {}}}",
                if at == 0 { "" } else { "," },
                quoted(row.apgcode),
                row.name.map_or("null".into(), quoted),
                row.count,
                array(row.samples.iter().copied().map(name)),
            )?;
        }
        writeln!(output, "\n  ]\n}}")?;
        Ok(output.flush()?)
    }

    /// [Writes](Self::write) it to a file, which is replaced whole or not at all.
    ///
    /// # Errors
    ///
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        transfer::save(path.as_ref(), Brake::NONE, |file| self.write(file))
    }

    /// Reads what [`write`](Self::write) wrote. The reader need not be buffered.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCensus`] if it is malformed, contradicts itself or is of a later version,
    /// [`Limit::InputSize`] or [`Error::Io`].
    pub fn read(input: impl Read) -> Result<Self> {
        let mut input = input.take(MOST_BYTES);
        let census = match serde_json::from_reader(BufReader::<&mut dyn Read>::new(&mut input)) {
            Ok(json) => census_from(&json),
            Err(cause) if cause.is_io() => return Err(io::Error::from(cause).into()),
            Err(_) if input.limit() == 0 => return Err(Limit::InputSize.into()),
            Err(cause) if cause.is_eof() => Err(format!("it is cut short: {cause}")),
            Err(cause) => Err(format!("it is not JSON: {cause}")),
        };
        census.map_err(|reason| Error::InvalidCensus { path: None, reason })
    }

    /// [Reads](Self::read) it from a file.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        transfer::load(path.as_ref(), Brake::NONE, |file| Self::read(file))
    }
}

fn first(covered: &RangeSet<u64>) -> u64 {
    covered.iter().next().map_or(0, |range| range.start)
}

fn array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// A JSON string that is also safe on a terminal.
fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            _ if is_unprintable(character) => json += &format!("\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json + "\""
}

/// A value, or what is wrong with the file.
type Checked<T> = Result<T, String>;

fn require(holds: bool, fault: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn number(json: &Value, key: &str) -> Checked<u64> {
    json[key].as_u64().ok_or_else(|| format!("\"{key}\" must be a whole number below 2^64"))
}

fn text<'a>(json: &'a Value, key: &str) -> Checked<&'a str> {
    json[key].as_str().ok_or_else(|| format!("\"{key}\" must be a string"))
}

fn list<'a>(json: &'a Value, key: &str) -> Checked<&'a Vec<Value>> {
    json[key].as_array().ok_or_else(|| format!("\"{key}\" must be an array"))
}

fn ranges(json: &Value, key: &str) -> Checked<RangeSet<u64>> {
    let mut ranges = RangeSet::new();
    for (at, pair) in list(json, key)?.iter().enumerate() {
        let ends = pair[0].as_u64().zip(pair[1].as_u64()).filter(|_| pair.get(2).is_none());
        let Some((start, end)) = ends.filter(|(start, end)| start < end) else {
            return Err(format!("{key}[{at}] must be a first index and a greater end"));
        };
        if ranges.overlaps(&(start..end)) {
            return Err(format!("{key}[{at}] overlaps an earlier range"));
        }
        ranges.insert(start..end);
    }
    Ok(ranges)
}

/// The indices of a list of soups' names.
fn indices(json: &Value, key: &str, seed: &str) -> Checked<Vec<u64>> {
    let index = |name: &Value| {
        let digits = name.as_str()?.strip_prefix(seed)?;
        digits.parse().ok().filter(|index: &u64| index.to_string() == digits)
    };
    let fault = |at| format!("{key}[{at}] must be the seed followed by an index");
    let names = list(json, key)?.iter().enumerate();
    names.map(|(at, name)| index(name).ok_or_else(|| fault(at))).collect()
}

fn census_from(json: &Value) -> Checked<Census> {
    require(json["format"] == FORMAT, &format!("it lacks \"format\": \"{FORMAT}\""))?;
    let version = number(json, "version")?;
    if version != VERSION {
        return Err(format!("it is of version {version}, and this release reads only {VERSION}"));
    }
    let explain = |error: Error| error.to_string();
    let symmetry = text(json, "symmetry")?.parse().map_err(explain)?;
    let rule = text(json, "rule")?.parse().map_err(explain)?;
    let mut census = Census::new(text(json, "seed")?, symmetry, rule);
    census.findings = findings_from(json, census.seed())?;
    Ok(census)
}

fn findings_from(json: &Value, seed: &str) -> Checked<Findings> {
    let mut findings = Findings {
        covered: ranges(json, "ranges")?,
        undecided: ranges(json, "undecided_ranges")?,
        objects: number(json, "objects")?,
        unsettled: number(json, "unsettled")?,
        exploded: number(json, "exploded")?,
        ..Findings::default()
    };
    let Findings { covered, undecided, .. } = &findings;
    require(number(json, "soups")? == size(covered), r#""soups" disagrees with "ranges""#)?;
    require(number(json, "first")? == first(covered), r#""first" disagrees with "ranges""#)?;
    require(
        undecided.iter().all(|range| covered.gaps(range).next().is_none()),
        r#""undecided_ranges" has soups that are not in "ranges""#,
    )?;
    require(
        undecided.iter().cloned().flatten().take(MOST_NAMED).eq(indices(json, "undecided", seed)?),
        r#""undecided" disagrees with "undecided_ranges""#,
    )?;
    require(
        (size(undecided)..=size(covered)).contains(&findings.unsettled),
        r#""unsettled" is fewer than the undecided soups, or more than all of them"#,
    )?;
    require(
        findings.exploded <= size(undecided),
        r#""exploded" is more than the undecided soups"#,
    )?;

    let mut sum = 0;
    for (at, row) in list(json, "census")?.iter().enumerate() {
        let (apgcode, kind) =
            kind_from(row, seed, &findings).map_err(|fault| format!("census[{at}]: {fault}"))?;
        sum += u128::from(kind.count);
        if findings.kinds.insert(apgcode.into(), kind).is_some() {
            return Err(format!("census[{at}]: {} is listed twice", excerpt(apgcode, 120)));
        }
    }
    require(sum == findings.objects.into(), r#"the counts do not add up to "objects""#)?;
    Ok(findings)
}

/// The name is not read: a later release may know more of them.
fn kind_from<'a>(
    row: &'a Value,
    seed: &str,
    findings: &Findings,
) -> Checked<(&'a str, Occurrences)> {
    let (apgcode, count) = (text(row, "apgcode")?, number(row, "count")?);
    if apgcode.is_empty() || !apgcode.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
        return Err(format!("\"{}\" is not an apgcode", excerpt(apgcode, 120)));
    }
    let samples = indices(row, "samples", seed)?;
    if !(1..=count.min(SAMPLES as u64)).contains(&(samples.len() as u64)) {
        return Err(format!("there must be 1 to {SAMPLES} samples, and no more than the count"));
    }
    require(samples.is_sorted_by(|a, b| a < b), "the samples must be in rising order")?;
    require(
        samples.iter().all(|it| findings.covered.contains(it) && !findings.undecided.contains(it)),
        "a sample is not among the soups that were counted",
    )?;
    Ok((apgcode, Occurrences { count, samples }))
}
