//! `lifeplane view`.
//!
//! The keyboard and the screen are on the main thread, and the universe on another, so keys answer
//! at once however heavy a step is. `state` turns keys into requests, `simulator` carries them out
//! and sends back scenes, and `screen` draws the two.

mod lens;
mod screen;
mod simulator;
mod state;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use lifeplane::{Engine, Universe};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyEventKind};

use self::simulator::Simulator;
use self::state::Viewer;
use crate::input::Input;
use crate::signals::Signals;

/// How long to wait for a key before looking for a new scene.
const TICK: Duration = Duration::from_millis(15);

/// Watch and edit a pattern in the terminal; press ? there for the keys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplane view gosper-gun")]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args, signals: &Signals) -> Result<ExitCode> {
    ensure!(
        io::stdout().is_terminal(),
        "view needs a terminal, and standard output is not one; `lifeplane render` draws to a file"
    );
    let universe = args.input.load(Engine::Auto)?;
    let interrupted = signals.catch();
    // This also makes a panic restore the terminal.
    let outcome = ratatui::try_init()
        .context("cannot take over the terminal")
        .and_then(|mut terminal| show(&mut terminal, universe, interrupted));
    let restored = ratatui::try_restore();
    outcome.and(restored.map_err(Into::into)).map(|()| signals.status())
}

fn show(
    terminal: &mut DefaultTerminal,
    universe: Universe,
    interrupted: &AtomicBool,
) -> Result<()> {
    let in_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut viewer = Viewer::new(universe.bounds(), screen::board_size(terminal.size()?));
    let (requests, inbox) = mpsc::channel();
    let (outbox, scenes) = mpsc::channel();
    let simulator = Simulator::new(universe, viewer.lens.clone());
    let worker = thread::spawn(move || simulator.serve(&inbox, &outbox));

    let mut is_stale = true;
    while !viewer.has_quit && !interrupted.load(Ordering::Relaxed) {
        ensure!(!worker.is_finished(), "the simulation ended unexpectedly");
        for scene in scenes.try_iter() {
            viewer.show(scene);
            is_stale = true;
        }
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::draw(frame, &viewer, in_colour))?;
        }
        if event::poll(TICK)? {
            let request = match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => viewer.press(key),
                Event::Resize(..) => viewer.resize(screen::board_size(terminal.size()?)),
                _ => None,
            };
            request.into_iter().try_for_each(|request| requests.send(request))?;
            is_stale = true;
        }
    }
    // A save that has been asked for must finish. Nothing else is worth waiting for.
    drop(requests);
    if viewer.has_saved {
        let _ = worker.join();
    }
    Ok(())
}
