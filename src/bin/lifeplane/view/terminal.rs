//! Taking over the terminal, reading its keys and mouse, and giving it back if it is still there.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{LeaveAlternateScreen, disable_raw_mode};

use crate::standard;

type Screen = ratatui::Terminal<CrosstermBackend<BufWriter<Box<dyn Write>>>>;

pub struct Terminal {
    /// Dropping this would panic if the terminal has gone.
    pub screen: ManuallyDrop<Screen>,
    events: Receiver<io::Result<Event>>,
    has_keys_on_input: bool,
}

impl Terminal {
    pub fn take_over() -> io::Result<Self> {
        // This also makes a panic restore the terminal.
        drop(ratatui::try_init()?);
        // That knows nothing of the mouse.
        let restore = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let _ = release_mouse();
            restore(panic);
        }));
        execute!(standard::output()?, EnableMouseCapture)?;
        let output: Box<dyn Write> = Box::new(standard::output()?);
        let screen = ManuallyDrop::new(Screen::new(CrosstermBackend::new(BufWriter::new(output)))?);
        // Once the terminal has gone, reading a key never returns, so it has a thread of its own.
        let (sender, events) = mpsc::channel();
        thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(Self { screen, events, has_keys_on_input: io::stdin().is_terminal() })
    }

    /// The next event, if one comes soon enough.
    pub fn next_event(&self, patience: Duration) -> io::Result<Option<Event>> {
        if !io::stdout().is_terminal() || (self.has_keys_on_input && !io::stdin().is_terminal()) {
            return Err(io::Error::other("the terminal has gone"));
        }
        self.events.recv_timeout(patience).ok().transpose()
    }

    pub fn give_back() -> io::Result<()> {
        // The mouse goes first, or its reports would be echoed once raw mode has ended.
        let mouse = release_mouse();
        let mode = disable_raw_mode();
        execute!(standard::output()?, LeaveAlternateScreen, Show).and(mode).and(mouse)
    }
}

fn release_mouse() -> io::Result<()> {
    execute!(standard::output()?, DisableMouseCapture)
}
