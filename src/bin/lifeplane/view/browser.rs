//! `lifeplane view --browser`.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use lifeplane::viewer::Server;
use lifeplane::viewer::internal::without_blank_history;

use super::Args;
use crate::{standard, stopping, text};

const TICK: Duration = Duration::from_millis(50);

pub fn run(args: &Args) -> Result<()> {
    let pattern = args.pattern.as_deref();
    let mut universe = without_blank_history(args.loading.load_or_empty(pattern, true)?)?;
    if let Some(stem) = pattern.filter(|it| it.is_file()).and_then(|it| it.file_stem()) {
        let name = &mut universe.metadata_mut().name;
        name.get_or_insert_with(|| text::printable(&stem.to_string_lossy()));
    }
    let server = Server::start(universe, args.port.unwrap_or(0))?;
    stopping::defer_signals();
    let address = server.address();
    standard::print_line(&address)?;
    text::tell("The page is at that address until you press Ctrl-C.");
    if !args.no_open {
        // A browser that this starts may not return until it is closed.
        thread::Builder::new().spawn(move || {
            if open::that(address).is_err() {
                text::tell("warning: no browser could be started, so open the address yourself");
            }
        })?;
    }
    while !stopping::is_requested() {
        thread::sleep(TICK);
    }
    if server.has_unsaved_edits() && stopping::is_interrupt() {
        text::tell("The page has unsaved edits. Save them there, and press Ctrl-C again to quit.");
        while stopping::is_interrupt() {
            thread::sleep(TICK);
        }
    }
    Ok(())
}
