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

mod objects;

use std::sync::LazyLock;

pub use self::objects::{NamedObject, objects};
pub(crate) use self::objects::{object_named, object_with_code};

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
    let wanted = letters(name);
    all().iter().find(|entry| letters(entry.name) == wanted)
}

/// A name without its case, spaces, hyphens and underscores.
fn letters(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', ' '], "")
}

/// The fields of each row of a table, of which the third may be empty.
fn rows(table: &'static str) -> impl Iterator<Item = [&'static str; 3]> {
    let rows = table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t'));
    rows.map(|mut fields| std::array::from_fn(|_| fields.next().unwrap_or_default()))
}
