//! The `lifeplane` command, run as a user would.

mod basics;
mod census;
#[cfg(unix)]
mod comparisons;
#[cfg(unix)]
mod editing;
mod files;
mod history;
#[cfg(unix)]
mod long_runs;
mod pictures;
mod series;
#[cfg(unix)]
mod stopping;
mod support;
