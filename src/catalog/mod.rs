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
mod spelling;

pub use self::objects::{NamedObject, objects};
pub(crate) use self::objects::{object_named, object_with_code};
use self::spelling::letters;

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
    ENTRIES
}

/// The pattern with this name. Case, spaces, hyphens and underscores do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = letters(name);
    ENTRIES.iter().find(|entry| letters(entry.name) == wanted)
}

const fn entry(name: &'static str, description: &'static str, rle: &'static str) -> Entry {
    Entry { name, description, rle }
}

const ENTRIES: &[Entry] = &[
    entry("block", "still life of 4 cells", "2o$2o!"),
    entry("beehive", "still life of 6 cells", "b2o$o2bo$b2o!"),
    entry("loaf", "still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    entry("boat", "still life of 5 cells", "2o$obo$bo!"),
    entry("eater", "still life of 7 cells that eats gliders", "2o$obo$2bo$2b2o!"),
    entry("blinker", "oscillator of period 2", "3o!"),
    entry("toad", "oscillator of period 2", "b3o$3o!"),
    entry("beacon", "oscillator of period 2", "2o$2o$2b2o$2b2o!"),
    entry(
        "pulsar",
        "oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$\
         2b3o3b3o!",
    ),
    entry("pentadecathlon", "oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    entry("glider", "spaceship, c/4 diagonal", "bo$2bo$3o!"),
    entry("lwss", "lightweight spaceship, c/2 orthogonal", "bo2bo$o$o3bo$4o!"),
    entry("mwss", "middleweight spaceship, c/2 orthogonal", "3bo$bo3bo$o$o4bo$5o!"),
    entry("hwss", "heavyweight spaceship, c/2 orthogonal", "3b2o$bo4bo$o$o5bo$6o!"),
    entry(
        "loafer",
        "spaceship, c/7 orthogonal",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    ),
    entry("r-pentomino", "methuselah that settles at generation 1,103", "b2o$2o$bo!"),
    entry("diehard", "methuselah that vanishes at generation 130", "6bo$2o$bo3b3o!"),
    entry("acorn", "methuselah that settles at generation 5,206", "bo$3bo$2o2b3o!"),
    entry("rabbits", "methuselah that settles at generation 17,331", "o3b3o$3o2bo$bo!"),
    entry(
        "lidka",
        "methuselah that settles at generation 29,055",
        "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!",
    ),
    entry(
        "gosper-gun",
        "gun that fires a glider every 30 generations",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
         11bo3bo$12b2o!",
    ),
    entry(
        "simkin-gun",
        "gun that fires a glider every 120 generations",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$\
         21b3o$23bo!",
    ),
    entry(
        "infinite-growth",
        "10 cells that grow for ever, as a switch engine",
        "6bo$4bob2o$4bobo$4bo$2bo$obo!",
    ),
];
