//! Classic patterns that are built in, and the [objects](objects()) that have names.
//!
//! ```
//! use lifeplane::{Universe, catalog};
//!
//! let mut diehard: Universe = catalog::find("diehard").expect("built in").rle().parse()?;
//! diehard.advance(130)?;
//! assert_eq!(diehard.bounds(), None);
//! # Ok::<(), lifeplane::Error>(())
//! ```

use std::sync::LazyLock;

use crate::hash::HashMap;

/// A built-in pattern of Conway's Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    name: &'static str,
    description: &'static str,
    rle: &'static str,
}

impl Entry {
    /// Its name, in lower case with hyphens.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in a few words.
    pub const fn description(&self) -> &'static str {
        self.description
    }

    /// Its cells, as RLE.
    pub const fn rle(&self) -> &'static str {
        self.rle
    }
}

/// Every built-in pattern.
pub fn all() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entry = |[name, description, rle]: [_; 3]| Entry { name, description, rle };
        rows(include_str!("patterns.tsv")).map(entry).collect()
    });
    &ENTRIES
}

/// The pattern with this name. Case, spaces, hyphens and underscores do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    all().iter().find(|entry| letters(entry.name).eq(letters(name)))
}

/// The code of something that grows does not spell out its cells, so these start one off.
const PREDECESSORS: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "bobo$o$bo2bo$3b3o9$2b2o$2b2o!"),
];

/// An object of Conway's Life that has a common name. The table is `objects.tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedObject {
    apgcode: &'static str,
    name: &'static str,
    /// Catagolue's name, where it differs.
    alias: &'static str,
}

impl NamedObject {
    /// Its name, as a census gives it.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its canonical apgcode.
    pub const fn apgcode(&self) -> &'static str {
        self.apgcode
    }

    /// Its cells, as an apgcode or RLE.
    pub(crate) fn cells(&self) -> &'static str {
        let predecessor = PREDECESSORS.iter().find(|(code, _)| *code == self.apgcode);
        predecessor.map_or(self.apgcode, |(_, rle)| rle)
    }
}

/// Every named object, commonest in ash first. The names are the Life community's, by way of
/// Catagolue. [`Universe::load`](crate::Universe::load) takes the name or the apgcode.
///
/// ```
/// let commonest = &lifeplane::catalog::objects()[0];
/// assert_eq!((commonest.name(), commonest.apgcode()), ("block", "xs4_33"));
/// ```
pub fn objects() -> &'static [NamedObject] {
    static OBJECTS: LazyLock<Vec<NamedObject>> = LazyLock::new(|| {
        let object = |[apgcode, name, alias]: [_; 3]| NamedObject { apgcode, name, alias };
        rows(include_str!("objects.tsv")).map(object).collect()
    });
    &OBJECTS
}

pub(crate) fn object_with_code(apgcode: &str) -> Option<&'static NamedObject> {
    static BY_CODE: LazyLock<HashMap<&str, &NamedObject>> =
        LazyLock::new(|| objects().iter().map(|object| (object.apgcode, object)).collect());
    BY_CODE.get(apgcode).copied()
}

/// The object with this name, or the commoner of two that share it.
pub(crate) fn object_named(name: &str) -> Option<&'static NamedObject> {
    static BY_NAME: LazyLock<HashMap<Vec<u8>, &NamedObject>> = LazyLock::new(|| {
        let names = objects().iter().rev().flat_map(|it| [(it.alias, it), (it.name, it)]);
        names
            .filter(|(name, _)| !name.is_empty())
            .map(|(name, it)| (letters(name).collect(), it))
            .collect()
    });
    BY_NAME.get(&Vec::from_iter(letters(name))).copied()
}

/// A name without its case, spaces, hyphens and underscores.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

/// The fields of each row of a table, of which the third may be empty.
fn rows(table: &'static str) -> impl Iterator<Item = [&'static str; 3]> {
    let rows = table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t'));
    rows.map(|mut fields| std::array::from_fn(|_| fields.next().unwrap_or_default()))
}
