//! `lifeplane view`.
//!
//! The keyboard, the mouse and the screen are on the main thread, and the universe on another, so
//! keys answer at once however heavy a step is. `state` and `mouse` turn events into orders,
//! `simulator` has a session carry them out and sends back scenes, and `screen` draws the two.

mod browser;
mod lens;
mod mouse;
mod screen;
mod simulator;
mod state;
mod terminal;
#[cfg(test)]
mod tests;

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lifeplane::Universe;
use lifeplane::viewer::internal::{Session, serve};
use ratatui::crossterm::event::{Event, KeyEventKind, MouseEventKind};

use self::simulator::Simulator;
use self::state::Viewer;
use self::terminal::Terminal;
use crate::input::Loading;
use crate::stopping;

/// How long to wait for a key before looking for a new scene.
const TICK: Duration = Duration::from_millis(15);

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane view gosper-gun\n  lifeplane view gemini.mc --browser\n  lifeplane view --rule B36/S23"
)]
pub struct Args {
    /// A file, - for standard input, a name from `lifeplane list`, an apgcode, inline RLE, or a
    /// soup such as soup:C1:k_abc12 or soup:1024x1024:7 [default: an empty board, or a gallery]
    pattern: Option<PathBuf>,

    /// Serve a page on this machine, print its address, and open it
    #[arg(long)]
    browser: bool,

    /// Serve it on this port, as for an SSH tunnel [default: any that is free]
    #[arg(long, value_name = "N", requires = "browser")]
    port: Option<u16>,

    /// Only print the address
    #[arg(long, requires = "browser")]
    no_open: bool,

    #[command(flatten)]
    loading: Loading,
}

pub fn run(args: &Args) -> Result<()> {
    if args.browser {
        return browser::run(args);
    }
    ensure!(
        io::stdout().is_terminal(),
        "view needs a terminal, and standard output is not one; --browser serves a page, and \
         `lifeplane render` draws to a file"
    );
    let universe = args.loading.load_or_empty(args.pattern.as_deref(), false)?;
    stopping::defer_signals();
    let mut saver = None;
    let outcome = Terminal::take_over()
        .context("cannot take over the terminal")
        .and_then(|mut terminal| show(&mut terminal, universe, &mut saver));
    let restored = Terminal::give_back();
    // A save that has been asked for must finish. Nothing else is worth waiting for.
    if let Some(worker) = saver {
        let _ = worker.join();
    }
    // After a hangup, the terminal's failures are no news.
    if stopping::is_requested() { Ok(()) } else { outcome.and(restored.map_err(Into::into)) }
}

/// Runs the viewer until it ends. `saver` gets the simulation's thread if that may be saving.
fn show(
    terminal: &mut Terminal,
    universe: Universe,
    saver: &mut Option<JoinHandle<()>>,
) -> Result<()> {
    let in_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut viewer = Viewer::new(universe.bounds(), screen::board_size(terminal.screen.size()?));
    let (orders, inbox) = mpsc::channel();
    let (outbox, scenes) = mpsc::channel();
    let simulator = Simulator::new(Session::new(universe), viewer.lens.clone(), outbox);
    let worker = thread::Builder::new().spawn(move || serve(simulator, &inbox))?;

    let mut is_stale = true;
    let mut converse = || {
        while !viewer.has_quit && !stopping::is_requested() {
            ensure!(!worker.is_finished(), "the simulation ended unexpectedly");
            for scene in scenes.try_iter() {
                viewer.show(scene).into_iter().try_for_each(|order| orders.send(order))?;
                is_stale = true;
            }
            if std::mem::take(&mut is_stale) {
                terminal.screen.draw(|frame| screen::draw(frame, &viewer, in_colour))?;
            }
            let order = match terminal.next_event(TICK)? {
                None => continue,
                Some(Event::Key(key)) if key.kind != KeyEventKind::Release => viewer.press(key),
                Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved => continue,
                Some(Event::Mouse(mouse)) => viewer.point(mouse),
                Some(Event::Resize(..)) => {
                    viewer.resize(screen::board_size(terminal.screen.size()?))
                }
                Some(_) => None,
            };
            order.into_iter().try_for_each(|order| orders.send(order))?;
            is_stale = true;
        }
        Ok(())
    };
    let outcome = converse();
    *saver = viewer.has_saved.then_some(worker);
    outcome
}
