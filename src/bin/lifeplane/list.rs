//! `lifeplane list`.

use std::io::{self, Write};

use lifeplane::catalog;

pub fn run() -> io::Result<()> {
    let mut out = io::stdout().lock();
    catalog::all()
        .iter()
        .try_for_each(|entry| writeln!(out, "{:17}{}", entry.name(), entry.description()))
}
