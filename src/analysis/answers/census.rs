//! Objects, and counting them by kind.

use crate::hash::HashMap;
use crate::pattern::Pattern;

/// One still life, oscillator or spaceship among others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its cells, where they lie.
    pub cells: Pattern,
    /// Its own period.
    pub period: u64,
    /// How far it moves in that period.
    pub displacement: (i64, i64),
    /// Its canonical apgcode. A very large object has one without cells, such as `ov_p46`.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
}

/// One line of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// The object's apgcode.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl CensusEntry {
    /// Counts apgcodes, each with its name, commonest first.
    pub(crate) fn count(objects: Vec<(String, Option<&'static str>)>) -> Vec<Self> {
        let mut counts = HashMap::<_, u64>::default();
        objects.into_iter().for_each(|object| *counts.entry(object).or_default() += 1);
        let entry = |((apgcode, name), count)| Self { apgcode, name, count };
        let mut census: Vec<_> = counts.into_iter().map(entry).collect();
        census.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
        census
    }
}

/// Counts objects by their apgcodes, commonest first.
pub fn census(objects: &[Object]) -> Vec<CensusEntry> {
    CensusEntry::count(objects.iter().map(|object| (object.apgcode.clone(), object.name)).collect())
}
