//! What the viewer shows and what each key does. It knows nothing of terminals or threads.

use lifeplane::{BigRect, Cell};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Size;

use super::lens::Lens;
use super::simulator::{Request, Scene};
use crate::count;

/// Steps of 2^3321 generations are the longest within the limit.
const FASTEST: u32 = 3321;

pub const KEYS: [(&str, &str); 13] = [
    ("space", "play or pause"),
    ("n  .", "one step"),
    ("b  ,", "back through recent states"),
    ("]  [", "double or halve the step"),
    ("arrows  hjkl", "pan"),
    ("shift+arrows  HJKL", "move the cursor by one dot"),
    ("+  -", "zoom in or out"),
    ("f", "fit the pattern"),
    ("g", "go to a generation"),
    ("t  enter", "toggle the cell at the cursor"),
    ("r", "reset"),
    ("s", "save"),
    ("q", "quit"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Generation,
    FileName,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Watching,
    Help,
    /// A question, and the answer so far.
    Asking(Question, String),
}

pub struct Viewer {
    pub lens: Lens,
    pub mode: Mode,
    pub is_playing: bool,
    /// A step is 2^`speed` generations.
    pub speed: u32,
    pub scene: Option<Scene>,
    pub message: Option<String>,
    pub has_saved: bool,
    pub has_quit: bool,
}

impl Viewer {
    pub fn new(bounds: Option<BigRect>, size: Size) -> Self {
        Self {
            lens: Lens::fitting(bounds, size),
            mode: Mode::Watching,
            is_playing: false,
            speed: 0,
            scene: None,
            message: None,
            has_saved: false,
            has_quit: false,
        }
    }

    pub fn show(&mut self, mut scene: Scene) {
        self.is_playing &= !scene.has_failed;
        self.message = scene.message.take().or(self.message.take());
        self.scene = Some(scene);
    }

    pub fn resize(&mut self, size: Size) -> Option<Request> {
        self.look(|lens| lens.size = size)
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Request> {
        self.message = None;
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            self.has_quit |= key.code == KeyCode::Char('c');
            return None;
        }
        match std::mem::take(&mut self.mode) {
            Mode::Watching => self.command(key),
            Mode::Help => {
                self.has_quit = key.code == KeyCode::Char('q');
                None
            }
            Mode::Asking(question, answer) => self.type_into(question, answer, key.code),
        }
    }

    fn command(&mut self, key: KeyEvent) -> Option<Request> {
        if let Some((dx, dy)) = direction(key.code) {
            let is_fine = key.modifiers.contains(KeyModifiers::SHIFT)
                || matches!(key.code, KeyCode::Char('A'..='Z'));
            let dots = if is_fine { 1 } else { (self.lens.dots().1 as i32 / 6).max(1) };
            return self.look(|lens| lens.pan((dx * dots, dy * dots)));
        }
        match key.code {
            KeyCode::Char('q') | KeyCode::Esc => self.has_quit = true,
            KeyCode::Char('?') => self.mode = Mode::Help,
            KeyCode::Char('g') => self.mode = Mode::Asking(Question::Generation, String::new()),
            KeyCode::Char('s') => self.mode = Mode::Asking(Question::FileName, String::new()),
            KeyCode::Char(' ')
                if self.is_playing || self.scene.as_ref().is_some_and(|scene| scene.is_busy) =>
            {
                return self.paused(Request::Pause);
            }
            KeyCode::Char(' ') => {
                self.is_playing = true;
                return Some(Request::Play(self.speed));
            }
            KeyCode::Char(key @ ('[' | ']')) => {
                self.speed =
                    self.speed.saturating_add_signed(if key == ']' { 1 } else { -1 }).min(FASTEST);
                return self.is_playing.then_some(Request::Play(self.speed));
            }
            KeyCode::Char('n' | '.') => return self.paused(Request::Step(self.speed)),
            KeyCode::Char('b' | ',') => return self.paused(Request::Back),
            KeyCode::Char('r') => return self.paused(Request::Reset),
            KeyCode::Char('+' | '=') => return self.look(|lens| lens.zoom_by(-1)),
            KeyCode::Char('-' | '_') => return self.look(|lens| lens.zoom_by(1)),
            KeyCode::Char('f') => {
                let bounds = self.scene.as_ref()?.bounds.clone();
                return self.look(|lens| *lens = Lens::fitting(bounds, lens.size));
            }
            KeyCode::Char('t') | KeyCode::Enter => {
                match (&self.lens.x).try_into().ok().zip((&self.lens.y).try_into().ok()) {
                    Some((x, y)) => return self.paused(Request::Toggle(Cell::new(x, y))),
                    None => {
                        self.message =
                            Some("only cells within 64-bit coordinates can be edited".into())
                    }
                }
            }
            _ => {}
        }
        None
    }

    fn type_into(
        &mut self,
        question: Question,
        mut answer: String,
        key: KeyCode,
    ) -> Option<Request> {
        match (key, question) {
            (KeyCode::Esc, _) => return None,
            (KeyCode::Enter, Question::FileName) => {
                self.has_saved = true;
                return Some(Request::Save(answer.trim().into()));
            }
            (KeyCode::Enter, Question::Generation) => {
                let generation =
                    count::parse(&answer).inspect_err(|&fault| self.message = Some(fault.into()));
                return self.paused(Request::GoTo(generation.ok()?));
            }
            (KeyCode::Backspace, _) => drop(answer.pop()),
            (KeyCode::Char(character), _) => answer.push(character),
            _ => {}
        }
        self.mode = Mode::Asking(question, answer);
        None
    }

    fn paused(&mut self, request: Request) -> Option<Request> {
        self.is_playing = false;
        Some(request)
    }

    fn look(&mut self, change: impl FnOnce(&mut Lens)) -> Option<Request> {
        change(&mut self.lens);
        Some(Request::Look(self.lens.clone()))
    }
}

fn direction(key: KeyCode) -> Option<(i32, i32)> {
    match key {
        KeyCode::Left | KeyCode::Char('h' | 'H') => Some((-1, 0)),
        KeyCode::Right | KeyCode::Char('l' | 'L') => Some((1, 0)),
        KeyCode::Up | KeyCode::Char('k' | 'K') => Some((0, -1)),
        KeyCode::Down | KeyCode::Char('j' | 'J') => Some((0, 1)),
        _ => None,
    }
}
