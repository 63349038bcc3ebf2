//! The census as a value: what it holds, and how two become one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rangemap::RangeSet;

use super::symmetry::SoupSymmetry;
use crate::analysis::common_name;
use crate::error::{Error, Limit, Result};
use crate::rule::Rule;

/// How many sample soups an object keeps. Saved censuses merge exactly only while this is fixed.
pub(super) const SAMPLES: usize = 5;

/// What some of the soups of one seed, symmetry and rule leave.
///
/// A soup is named by the seed followed by its index in decimal. A census knows which indices it
/// has covered, and is the same value however they were split, ordered or interrupted. It displays
/// as a table, and [`write`](Self::write) gives it as JSON.
///
/// ```
/// use lifeplane::soup::{Census, SearchOptions, SoupSymmetry};
/// use lifeplane::{Control, Rule};
///
/// let census_of = |soups| {
///     let mut census = Census::new("k_shown", SoupSymmetry::C1, Rule::LIFE);
///     census.search(soups, SearchOptions::new(), &Control::new()).map(|_| census)
/// };
/// let mut halves = census_of(3..6)?;
/// halves.merge(&census_of(0..3)?)?;
/// assert_eq!(halves, census_of(0..6)?);
/// assert!(halves.count("xs4_33") > 0);
/// println!("{halves}");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    seed: String,
    symmetry: SoupSymmetry,
    rule: Rule,
    pub(super) findings: Findings,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusRow<'a> {
    /// Its apgcode.
    pub apgcode: &'a str,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there were in all.
    pub count: u64,
    /// The lowest few indices of the soups that gave it, in order. There is at least one.
    pub samples: &'a [u64],
}

/// The part of a census that grows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Findings {
    pub(super) covered: RangeSet<u64>,
    pub(super) kinds: BTreeMap<String, Occurrences>,
    /// The sum of the counts. While it fits, they all do.
    pub(super) objects: u64,
    /// The soups that grew for ever, and the undecided ones.
    pub(super) unsettled: u64,
    pub(super) undecided: RangeSet<u64>,
    /// How many of the undecided soups exploded.
    pub(super) exploded: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Occurrences {
    pub(super) count: u64,
    pub(super) samples: Vec<u64>,
}

impl Occurrences {
    pub(super) fn add(&mut self, count: u64, samples: &[u64]) {
        self.count += count;
        self.samples.extend(samples);
        self.samples.sort_unstable();
        self.samples.dedup();
        self.samples.truncate(SAMPLES);
    }
}

impl Findings {
    /// Changes nothing if it fails.
    pub(super) fn merge(&mut self, other: &Self) -> Result<()> {
        let overlap = |new: &Range<u64>| {
            let old = self.covered.overlapping(new).next()?;
            Some(old.start.max(new.start)..old.end.min(new.end))
        };
        if let Some(soups) = other.covered.iter().find_map(overlap) {
            return Err(Error::CensusOverlap { soups });
        }
        self.objects = self.objects.checked_add(other.objects).ok_or(Limit::CensusSize)?;
        // These count distinct indices, so they cannot overflow.
        self.unsettled += other.unsettled;
        self.exploded += other.exploded;
        self.covered.extend(other.covered.iter().cloned());
        self.undecided.extend(other.undecided.iter().cloned());
        for (apgcode, kind) in &other.kinds {
            self.kinds.entry(apgcode.clone()).or_default().add(kind.count, &kind.samples);
        }
        Ok(())
    }
}

impl Census {
    /// A census of no soups yet.
    pub fn new(seed: impl Into<String>, symmetry: SoupSymmetry, rule: Rule) -> Self {
        Self { seed: seed.into(), symmetry, rule, findings: Findings::default() }
    }

    /// The text that each soup's name starts with.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// The rule that they ran under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// How many soups it covers.
    pub fn soups(&self) -> u64 {
        size(&self.findings.covered)
    }

    /// The indices that it covers, in order. No two ranges touch.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.findings.covered.iter().cloned()
    }

    /// The parts of `wanted` that it does not cover, in order.
    pub fn missing(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        self.findings.covered.gaps(&wanted).collect()
    }

    /// How many objects it has counted, of all kinds.
    pub fn objects(&self) -> u64 {
        self.findings.objects
    }

    /// How many objects had this apgcode.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.findings.kinds.get(apgcode).map_or(0, |kind| kind.count)
    }

    /// Each apgcode and its count, in the order of the codes. This is cheaper than
    /// [`rows`](Self::rows).
    pub fn counts(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.findings.kinds.iter().map(|(apgcode, kind)| (apgcode.as_str(), kind.count))
    }

    /// Each kind of object with its name and samples: commonest first, and then by apgcode.
    pub fn rows(&self) -> Vec<CensusRow<'_>> {
        let rows = self.findings.kinds.iter().map(|(apgcode, kind)| CensusRow {
            apgcode,
            name: common_name(apgcode, &self.rule),
            count: kind.count,
            samples: &kind.samples,
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// How many soups grew for ever or stayed undecided.
    pub fn unsettled(&self) -> u64 {
        self.findings.unsettled
    }

    /// The indices of the soups about which nothing was proved, in order. They add to no count.
    pub fn undecided(&self) -> impl Iterator<Item = Range<u64>> {
        self.findings.undecided.iter().cloned()
    }

    /// How many of the undecided soups were given up because they spread in all directions.
    pub fn exploded(&self) -> u64 {
        self.findings.exploded
    }

    /// Adds the soups of another census. The order and grouping of merges make no difference.
    ///
    /// # Errors
    ///
    /// [`Error::CensusMismatch`] for another seed, symmetry or rule, [`Error::CensusOverlap`] if a
    /// soup is in both, or [`Limit::CensusSize`]. This census is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        same("seed", &self.seed, &other.seed)?;
        same("symmetry", &self.symmetry, &other.symmetry)?;
        same("rule", &self.rule, &other.rule)?;
        self.findings.merge(&other.findings)
    }
}

pub(super) fn size(soups: &RangeSet<u64>) -> u64 {
    soups.iter().map(|range| range.end - range.start).sum()
}

fn same<T: PartialEq + ToString>(setting: &'static str, expected: &T, found: &T) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    Err(Error::CensusMismatch { setting, expected: expected.to_string(), found: found.to_string() })
}
