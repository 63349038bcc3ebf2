//! The standard streams, in a form that a signal or the time limit can get out of.

use std::io::{self, Read, Write};

use lifeplane::internal::stoppable;

use crate::stopping::control;

pub fn input() -> io::Result<impl Read> {
    stoppable(io::stdin(), (&control()).into())
}

/// It is not buffered.
pub fn output() -> io::Result<impl Write> {
    stoppable(io::stdout(), (&control()).into())
}

pub fn print_line(line: &str) -> io::Result<()> {
    output()?.write_all(format!("{line}\n").as_bytes())
}

/// Writes to standard error. If that is closed or stalled, there is nobody to tell.
pub fn write_error(text: &str) {
    let _ = match stoppable(io::stderr(), (&control()).into()) {
        Ok(mut stream) => stream.write_all(text.as_bytes()),
        Err(_) => io::stderr().write_all(text.as_bytes()),
    };
}
