//! Words and numbers for people to read.

use std::fmt::Display;

use lifeplane::Warning;
pub use lifeplane::internal::{
    approximate, bounds, bounds_as_json, brief, counted, grouped, printable,
};

use crate::standard;

/// Writes one line to standard error. Whatever names and paths are in it stay text.
pub fn tell(message: impl Display) {
    standard::write_error(&(printable(&message.to_string()) + "\n"));
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    for warning in warnings {
        let flag = match warning {
            Warning::MostlyAlive => " with --invert",
            Warning::WallsLost => " without --history",
            Warning::StatesLost => "; --history keeps those of LifeHistory, in RLE and macrocell",
            _ => "",
        };
        tell(format_args!("warning: {warning}{flag}"));
    }
}
