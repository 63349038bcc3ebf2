//! The `lifeplane` command, run as a user would.

mod basics;
#[cfg(unix)]
mod long_runs;
mod support;
