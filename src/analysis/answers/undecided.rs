//! What can be said when nothing was proved.

use std::fmt;

/// What ended a search that proved nothing. It displays with what would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It reached its limit in generations.
    Limit,
    /// Its deadline passed.
    Time,
    /// The pattern is too large, or grows too fast. A higher limit allows more cells.
    Size,
    /// The pattern does not fit in the memory limit.
    Memory,
    /// The cancel flag was set, as by a signal.
    Cancelled,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Limit => "the search reached its limit in generations; a higher limit may help",
            Self::Time => "the search ran out of time; a later deadline may help",
            Self::Size => "the pattern is or grows too large; a higher limit allows more cells",
            Self::Memory => "the search ran out of memory; a higher memory limit may help",
            Self::Cancelled => "the search was cancelled; letting it finish may help",
        })
    }
}

/// What a population seemed to do while it was searched. This is an impression, never a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Observed {
    /// Too little was seen.
    Unknown,
    /// It has stopped reaching new heights.
    Bounded,
    /// It grows in proportion to the time.
    Linear,
    /// It grows with the square of the time.
    Quadratic,
    /// It reaches ever greater heights, and falls back in between.
    Sawtooth,
    /// It grows, in none of those ways.
    Irregular,
}

impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unknown => "too little to tell",
            Self::Bounded => "a bounded population",
            Self::Linear => "linear growth",
            Self::Quadratic => "quadratic growth",
            Self::Sawtooth => "sawtooth growth",
            Self::Irregular => "irregular growth",
        })
    }
}
