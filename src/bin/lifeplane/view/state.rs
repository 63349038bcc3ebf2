//! What the viewer shows and what each key does. It knows nothing of terminals or threads.

use lifeplane::viewer::internal::{Request, Speed};
use lifeplane::{BigInt, BigRect};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton};
use ratatui::layout::{Position, Size};

use super::lens::Lens;
use super::simulator::{FRAME, News, Order, Scene};
use crate::count;

pub const KEYS: [(&str, &str); 18] = [
    ("space", "play or pause"),
    ("n  .", "one step"),
    ("b  ,", "back through recent states"),
    ("]  [", "double or halve the step"),
    ("arrows  hjkl", "pan"),
    ("shift+arrows  HJKL", "move the cursor by one dot"),
    ("+  -", "zoom in or out"),
    ("f", "fit the pattern"),
    ("g", "go to a generation"),
    ("p", "go to a place"),
    ("c", "go to the nearest cells"),
    ("t  enter", "toggle the cell at the cursor"),
    ("r", "reset"),
    ("s", "save"),
    ("q", "quit"),
    ("left click or drag", "draw, or erase from a live cell"),
    ("right or middle drag", "pan"),
    ("wheel", "zoom about the pointer"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Generation,
    Place,
    FileName,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Watching,
    Help,
    /// A question, and the answer so far.
    Asking(Question, String),
    /// Whether to discard unsaved edits for the sake of this.
    Confirming(Loss),
}

/// Something that discards edits.
#[derive(Debug, PartialEq, Eq)]
pub enum Loss {
    Quit,
    Request(Request),
}

#[derive(Default)]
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
    /// The mouse button that is down, and where it was last.
    pub held: Option<(MouseButton, Position)>,
    edits_sent: u64,
}

impl Viewer {
    pub fn new(bounds: Option<BigRect>, size: Size) -> Self {
        Self { lens: Lens::fitting(bounds, size), ..Self::default() }
    }

    pub fn show(&mut self, mut scene: Scene) -> Option<Order> {
        let News { has_failed, message, withheld, found } = std::mem::take(&mut scene.news);
        self.is_playing &= !has_failed;
        self.message = message.or(self.message.take());
        if let (Some(request), Mode::Watching) = (withheld, &self.mode) {
            self.mode = Mode::Confirming(Loss::Request(request));
        }
        self.scene = Some(scene);
        // A save that was under way has made the question needless.
        self.has_quit |=
            self.mode == Mode::Confirming(Loss::Quit) && !self.may_have_unsaved_edits();
        self.go_to(found?)
    }

    fn go_to(&mut self, place: (BigInt, BigInt)) -> Option<Order> {
        self.look(|lens| (lens.x, lens.y) = place)
    }

    /// The scene lags behind the requests, so an edit that it has yet to show counts too.
    fn may_have_unsaved_edits(&self) -> bool {
        self.scene.as_ref().map_or(self.edits_sent > 0, |scene| {
            scene.has_unsaved_edits || scene.edits_seen < self.edits_sent
        })
    }

    fn quit(&mut self) {
        if self.may_have_unsaved_edits() {
            self.mode = Mode::Confirming(Loss::Quit);
        } else {
            self.has_quit = true;
        }
    }

    pub fn resize(&mut self, size: Size) -> Option<Order> {
        self.look(|lens| lens.size = size)
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Order> {
        (self.message, self.held) = (None, None);
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            match (key.code, &self.mode) {
                (KeyCode::Char('c'), Mode::Confirming(Loss::Quit)) => self.has_quit = true,
                (KeyCode::Char('c'), _) => self.quit(),
                _ => {}
            }
            return None;
        }
        match std::mem::take(&mut self.mode) {
            Mode::Watching => self.command(key),
            Mode::Help if key.code == KeyCode::Char('q') => self.command(key),
            Mode::Help => None,
            Mode::Asking(question, answer) => self.type_into(question, answer, key.code),
            Mode::Confirming(loss) => self.confirm(loss, key.code),
        }
    }

    fn confirm(&mut self, loss: Loss, key: KeyCode) -> Option<Order> {
        match (key, loss) {
            (KeyCode::Char('y' | 'Y'), Loss::Quit) => self.has_quit = true,
            (KeyCode::Char('y' | 'Y'), Loss::Request(request)) => {
                self.is_playing = false;
                return Some(Order::Confirmed(request));
            }
            (KeyCode::Char('s' | 'S'), _) => {
                self.mode = Mode::Asking(Question::FileName, String::new())
            }
            (KeyCode::Char('n' | 'N') | KeyCode::Esc, _) => {}
            (_, loss) => self.mode = Mode::Confirming(loss),
        }
        None
    }

    fn command(&mut self, key: KeyEvent) -> Option<Order> {
        if let Some((dx, dy)) = direction(key.code) {
            let is_fine = key.modifiers.contains(KeyModifiers::SHIFT)
                || matches!(key.code, KeyCode::Char('A'..='Z'));
            let dots = if is_fine { 1 } else { (self.lens.dots().1 as i32 / 6).max(1) };
            return self.look(|lens| lens.pan((dx * dots, dy * dots)));
        }
        match key.code {
            KeyCode::Char('q') | KeyCode::Esc => self.quit(),
            KeyCode::Char('?') => self.mode = Mode::Help,
            KeyCode::Char('g') => self.mode = Mode::Asking(Question::Generation, String::new()),
            KeyCode::Char('p') => self.mode = Mode::Asking(Question::Place, String::new()),
            KeyCode::Char('c') => return Some(Order::Seek),
            KeyCode::Char('s') => self.mode = Mode::Asking(Question::FileName, String::new()),
            KeyCode::Char(' ')
                if self.is_playing || self.scene.as_ref().is_some_and(|scene| scene.is_busy) =>
            {
                return self.paused(Request::Pause);
            }
            KeyCode::Char(' ') => {
                self.is_playing = true;
                return Some(self.play());
            }
            KeyCode::Char(key @ ('[' | ']')) => {
                self.speed = self
                    .speed
                    .saturating_add_signed(if key == ']' { 1 } else { -1 })
                    .min(Speed::LARGEST_EXPONENT);
                return self.is_playing.then(|| self.play());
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
                return self.edit(self.lens.brush_at_cursor().map(Request::Toggle));
            }
            _ => {}
        }
        None
    }

    fn type_into(&mut self, question: Question, mut answer: String, key: KeyCode) -> Option<Order> {
        match (key, question) {
            (KeyCode::Esc, _) => return None,
            (KeyCode::Enter, Question::FileName) => {
                self.has_saved = true;
                return Some(Order::Save(answer.trim().into()));
            }
            (KeyCode::Enter, Question::Generation) => {
                let generation =
                    count::parse(&answer).inspect_err(|&fault| self.message = Some(fault.into()));
                return self.paused(Request::GoTo(generation.ok()?));
            }
            (KeyCode::Enter, Question::Place) => {
                let place = place(&answer).inspect_err(|&fault| self.message = Some(fault.into()));
                return self.go_to(place.ok()?);
            }
            (KeyCode::Backspace, _) => drop(answer.pop()),
            (KeyCode::Char(character), _) => answer.push(character),
            _ => {}
        }
        self.mode = Mode::Asking(question, answer);
        None
    }

    /// Asks for an edit, or says why there can be none.
    pub fn edit(&mut self, edit: Result<Request, &str>) -> Option<Order> {
        let request = edit.inspect_err(|&fault| self.message = Some(fault.into())).ok()?;
        self.edits_sent += 1;
        self.paused(request)
    }

    fn paused(&mut self, request: Request) -> Option<Order> {
        self.is_playing = false;
        Some(Order::Ask(request))
    }

    fn play(&self) -> Order {
        Order::Ask(Request::Play(Speed { exponent: Some(self.speed), interval: FRAME }))
    }

    pub fn look(&mut self, change: impl FnOnce(&mut Lens)) -> Option<Order> {
        change(&mut self.lens);
        Some(Order::Look(self.lens.clone()))
    }
}

/// Two coordinates. A blank between them lets each have commas of its own.
fn place(text: &str) -> Result<(BigInt, BigInt), &'static str> {
    let text = text.trim_matches([' ', '(', ')']);
    let (x, y) = text.split_once(' ').or(text.split_once(',')).ok_or("expected x and y")?;
    Ok((count::parse_signed(x.trim_end_matches(','))?, count::parse_signed(y)?))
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
