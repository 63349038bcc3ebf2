//! What can go wrong, and the limits past which a request is refused.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use num_bigint::BigUint;

use crate::geometry::Cell;
use crate::text::brief;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The value that it was called on is still valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rows of an array differ in length.
    #[error(
        "row {row} has {found} columns but row 0 has {expected}: they part at column {}",
        .found.min(.expected)
    )]
    #[non_exhaustive]
    RaggedRow {
        /// The first row that differs from row 0, counted from 0.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of row 0.
        expected: usize,
    },

    /// An array holds something other than 0 or 1.
    #[error("row {row}, column {column} holds {value}, but a cell must be 0 or 1")]
    #[non_exhaustive]
    InvalidCell {
        /// The row, counted from 0.
        row: usize,
        /// The column, counted from 0.
        column: usize,
        /// What was found there.
        value: i128,
    },

    /// A rule string is malformed, or names a kind of rule that is not supported.
    #[error("cannot use the rule \"{}\": {reason}", excerpt(.rule, 120))]
    #[non_exhaustive]
    Rule {
        /// The rule as it was given.
        rule: String,
        /// What is wrong with it.
        reason: String,
    },

    /// A pattern file is malformed.
    #[error(transparent)]
    Parse(#[from] Box<ParseError>),

    /// Reading or writing failed.
    #[error("{}{cause}", file_prefix(.path.as_deref()))]
    #[non_exhaustive]
    Io {
        /// The file, if it is known.
        path: Option<PathBuf>,
        /// What the system said.
        #[source]
        cause: io::Error,
    },

    /// A file name does not say which format to write.
    #[error(
        "cannot tell a format from \"{}\": use rle, cells, lif, mc, json, csv or npy, with an \
         optional .gz",
        excerpt(.0, 200)
    )]
    UnknownFormat(String),

    /// The pattern does not fit in the budget that [`Options::memory`](crate::Options::memory) sets.
    #[error("the pattern does not fit in the memory limit of {}", in_units(*.budget))]
    #[non_exhaustive]
    OutOfMemory {
        /// The budget, in bytes.
        budget: u64,
    },

    /// A cell would lie beyond the range of `i64`.
    #[error(
        "a cell would lie beyond the limit of 64-bit coordinates; only the hashlife and auto \
         engines go further, on the infinite grid and with no history or walls"
    )]
    CoordinateOverflow,

    /// A cell lies outside the rule's bounded grid.
    #[error("the cell {0} lies outside the rule's bounded grid")]
    OutsideGrid(Cell),

    /// HashLife was asked to run on a bounded plane or a torus.
    #[error("the hashlife engine cannot run on a bounded grid; use auto, tiles or sparse")]
    BoundedHashLife,

    /// An engine, a rule or an analysis cannot obey [walls](crate::Layer::Walls), or cannot record
    /// [history](crate::Universe::set_history). The text says which.
    #[error("{0}")]
    History(String),

    /// A run was asked to end at a generation that has already passed.
    #[error("generation {target} has already passed: the pattern is at generation {current}")]
    #[non_exhaustive]
    PastGeneration {
        /// The generation asked for.
        target: BigUint,
        /// The generation of the universe.
        current: BigUint,
    },

    /// This cell is not found to be part of any [object](crate::Universe::objects).
    #[error(
        "the cells at {0} are not found to be a still life, an oscillator or a spaceship, and only \
         those can be listed as objects or rewound"
    )]
    NotPeriodic(Cell),

    /// Objects cannot be [rewound](crate::Universe::rewound) so far, since they would meet.
    #[error("cannot rewind so far: {objects} would collide at generation -{}, counted from now", brief(.generations))]
    #[non_exhaustive]
    Collision {
        /// Two of them, by their names and present places, or one and the edge of a bounded grid.
        objects: String,
        /// How long ago they affect each other. Rewinding by one less works.
        generations: BigUint,
    },

    /// A request goes past one of the fixed limits.
    #[error(transparent)]
    Limit(#[from] Limit),

    /// A [`Control`](crate::Control) stopped work that has no partial result to give.
    #[error("{}", if *.0 == Stop::Deadline { "the time ran out" } else { "the work was cancelled" })]
    Stopped(Stop),

    /// No engine has this name.
    #[error("there is no engine \"{}\": use auto, sparse, tiles, hashlife or signals", excerpt(.0, 120))]
    UnknownEngine(String),

    /// No soup symmetry has this name.
    #[error(
        "there is no symmetry \"{}\": use C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, \
         D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4, 8x32, 4x64, 2x128 or 1x256",
        excerpt(.0, 120)
    )]
    UnknownSymmetry(String),

    /// A [`Soup`](crate::soup::Soup) is malformed, or its size or density is out of range.
    #[error("cannot make \"{}\": {reason}", excerpt(.soup, 120))]
    #[non_exhaustive]
    Soup {
        /// The soup as it was given.
        soup: String,
        /// What is wrong with it.
        reason: String,
    },

    /// What [`Universe::load`](crate::Universe::load) was given is neither a file nor a pattern.
    #[error(
        "{}: no such file or built-in pattern{}",
        file_name(.pattern),
        .suggestion.iter().map(|it| format!("; did you mean {}?", file_name(it))).collect::<String>()
    )]
    #[non_exhaustive]
    UnknownPattern {
        /// What was asked for.
        pattern: PathBuf,
        /// A name or a neighbouring file that is much like it.
        suggestion: Option<PathBuf>,
    },

    /// The file to resume from is a pattern with no mark of an [`Origin`](crate::Origin).
    #[error("{} is not a checkpoint", file_name(.0))]
    NotACheckpoint(PathBuf),

    /// The file to resume from is a checkpoint of another pattern, rule or search.
    #[error("the checkpoint {} {reason}", file_name(.path))]
    #[non_exhaustive]
    WrongCheckpoint {
        /// The file.
        path: PathBuf,
        /// How it differs.
        reason: String,
    },

    /// A [`Checkpoint`](crate::Checkpoint) exists, and is not to be resumed.
    #[error("the checkpoint {} already exists", file_name(.0))]
    CheckpointExists(PathBuf),

    /// Another run or search is writing this checkpoint or series.
    #[error("{}: another run is using it", file_name(.0))]
    InUse(PathBuf),

    /// Two outputs would be written to this file.
    #[error("{} is named for two different outputs", file_name(.0))]
    SameFile(PathBuf),

    /// The series file of a resumed run is not what the run wrote before its checkpoint.
    #[error("cannot resume the series {}: {reason}", file_name(.path))]
    #[non_exhaustive]
    WrongSeries {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },

    /// A run has more than 10^14 samples to take, and nothing that could end it sooner.
    #[error("a series of {} rows could never be finished, and the limit is 10^14", brief(.rows))]
    #[non_exhaustive]
    EndlessSeries {
        /// How many there would be.
        rows: BigUint,
        /// The generations that they span.
        generations: BigUint,
    },

    /// Two censuses cannot be merged, because they are of different searches.
    #[error(
        "the censuses differ in their {setting}: \"{}\" and \"{}\"",
        excerpt(.expected, 120), excerpt(.found, 120)
    )]
    #[non_exhaustive]
    CensusMismatch {
        /// `"seed"`, `"symmetry"` or `"rule"`.
        setting: &'static str,
        /// Its value in the census that was to be added to.
        expected: String,
        /// Its value in the other.
        found: String,
    },

    /// Two censuses cannot be merged, because some soups would count twice.
    #[error("the censuses overlap: both have soups {} to {}", .soups.start, .soups.end - 1)]
    #[non_exhaustive]
    CensusOverlap {
        /// The first range of indices that is in both.
        soups: std::ops::Range<u64>,
    },

    /// A saved census is malformed, contradicts itself or is of a later version.
    #[error("{}cannot read the census: {reason}", file_prefix(.path.as_deref()))]
    #[non_exhaustive]
    InvalidCensus {
        /// The file, if it is known.
        path: Option<PathBuf>,
        /// What is wrong, and where.
        reason: String,
    },
}

impl Error {
    /// Names the file in an error that came from reading or writing it.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        match &mut self {
            Self::Parse(error) => error.path = Some(file.into()),
            Self::Io { path, .. } | Self::InvalidCensus { path, .. } => *path = Some(file.into()),
            _ => {}
        }
        self
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Io { path: None, cause }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Why a run ended. In every case the universe is at an exact generation, and can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a run may have stopped early"]
#[non_exhaustive]
pub enum Stop {
    /// It reached the generation that was asked for.
    Finished,
    /// The deadline passed.
    Deadline,
    /// The cancel flag was set.
    Cancelled,
}

impl Stop {
    pub(crate) fn into_result(self) -> Result<()> {
        if self == Self::Finished { Ok(()) } else { Err(self.into()) }
    }
}

/// A fixed limit that a request went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// No universe goes past generation 10^1000.
    #[error("the generation would pass the limit of 10^1000")]
    Generations,
    /// No pattern is more than 4,096 levels deep, or 2^4096 cells across.
    #[error("the pattern would pass the depth limit of 4,096 levels")]
    Depth,
    /// Input ends at 4 GiB, after decompression.
    #[error("the input is larger than the limit of 4 GiB after decompression")]
    InputSize,
    /// Output that lists cells one by one would be absurdly large, or its coordinates would not
    /// fit the format.
    #[error(
        "the pattern is too large to list cell by cell, or reaches past 64-bit coordinates; save \
         it as macrocell (.mc), or take a window of it"
    )]
    OutputSize,
    /// A picture has at least 1 and at most 16,384 pixels on a side.
    #[error("a picture must be between 1 and 16,384 pixels on a side")]
    PictureSize,
    /// An animation has from 1 to 65,535 frames, and at most 2^32 pixels in all.
    #[error("an animation must have from 1 to 65,535 frames, and at most 2^32 pixels in all")]
    AnimationSize,
    /// A census counts fewer than 2^64 objects.
    #[error("the census would pass the limit of 2^64 - 1 objects")]
    CensusSize,
    /// A run that records history or obeys walls computes every generation, until the cells come
    /// round in place. It is refused once its pace shows that it would never end.
    #[error(
        "at this pace the run would take days, or outgrow the memory limit, since history and walls \
         need every generation; ask for fewer, or run a copy that is saved without them"
    )]
    HistoryLength,
}

/// No generation or coordinate within the limits takes more characters than this.
pub(crate) const MOST_DIGITS: usize = 1300;

pub(crate) fn check_generation(generation: &BigUint) -> Result<(), Limit> {
    // 10^1000 has 3,322 bits, so it is hardly ever worked out.
    let within = generation.bits() < 3322 || *generation <= BigUint::from(10u8).pow(1000);
    if within { Ok(()) } else { Err(Limit::Generations) }
}

/// A fault in a pattern file, and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ParseError {
    /// The file, if it is known.
    pub path: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: u64,
    /// The column, counted from 1.
    pub column: u64,
    /// What is wrong, and what was expected.
    pub message: String,
    /// The text at that place, shortened and with control characters escaped.
    pub found: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, line, column, message, found } = self;
        write!(f, "{}line {line}, column {column}: {message}", file_prefix(path.as_deref()))?;
        if found.is_empty() { Ok(()) } else { write!(f, " (at \"{found}\")") }
    }
}

/// The start of someone else's text, made safe to show on a terminal.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == length => return shown + "…",
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

fn file_name(path: &Path) -> String {
    excerpt(&path.to_string_lossy(), usize::MAX)
}

fn file_prefix(path: Option<&Path>) -> String {
    path.map(|path| file_name(path) + ": ").unwrap_or_default()
}

fn in_units(bytes: u64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|(_, shift)| bytes >> shift > 0) {
        Some((unit, shift)) => format!("{:.1} {unit}", bytes as f64 / (1u64 << shift) as f64),
        None => format!("{bytes} bytes"),
    }
}
