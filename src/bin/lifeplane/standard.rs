//! The standard streams, in a form that a signal or the time limit can get out of.

use std::io::{self, Read, Write};

pub fn input() -> io::Result<impl Read> {
    stoppable(io::stdin())
}

/// It is not buffered.
pub fn output() -> io::Result<impl Write> {
    stoppable(io::stdout())
}

pub fn print_line(line: &str) -> io::Result<()> {
    output()?.write_all(format!("{line}\n").as_bytes())
}

/// Writes to standard error. If that is closed or stalled, there is nobody to tell.
pub fn write_error(text: &str) {
    let _ = match stoppable(io::stderr()) {
        Ok(mut stream) => stream.write_all(text.as_bytes()),
        Err(_) => io::stderr().write_all(text.as_bytes()),
    };
}

#[cfg(unix)]
fn stoppable(stream: impl std::os::fd::AsFd) -> io::Result<crate::disk::stream::Conduit<'static>> {
    let file = stream.as_fd().try_clone_to_owned()?.into();
    Ok(crate::disk::stream::Conduit::new(file, &crate::stopping::is_requested))
}

#[cfg(not(unix))]
fn stoppable<T>(stream: T) -> io::Result<T> {
    Ok(stream)
}
