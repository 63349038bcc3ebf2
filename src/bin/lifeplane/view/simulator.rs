//! The terminal's front of a session: it takes orders, and sends back scenes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use lifeplane::render::Picture;
use lifeplane::viewer::internal::{Front, Request, Session, nearest};
use lifeplane::{BigInt, BigRect, BigUint, Engine, Error, Format};

use super::lens::Lens;
use crate::{failure, stopping};

/// The time between frames.
pub const FRAME: Duration = Duration::from_millis(40);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Look(Lens),
    /// Finds the cells that are nearest to the cursor.
    Seek,
    Save(PathBuf),
    /// It is withheld if it would discard unsaved edits.
    Ask(Request),
    Confirmed(Request),
}

/// All that there is to show.
pub struct Scene {
    pub lens: Lens,
    pub picture: Option<Picture>,
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<BigRect>,
    pub engine: Engine,
    pub is_busy: bool,
    pub has_unsaved_edits: bool,
    /// How many toggles and sweeps have been dealt with.
    pub edits_seen: u64,
    pub news: News,
}

/// What has happened since the last scene.
#[derive(Default)]
pub struct News {
    pub has_failed: bool,
    pub message: Option<String>,
    pub withheld: Option<Request>,
    /// The cell that was sought.
    pub found: Option<(BigInt, BigInt)>,
}

pub struct Simulator {
    session: Session,
    lens: Lens,
    scenes: Sender<Scene>,
    edits_seen: u64,
    news: News,
}

impl Simulator {
    pub fn new(session: Session, lens: Lens, scenes: Sender<Scene>) -> Self {
        Self { session, lens, scenes, edits_seen: 0, news: News::default() }
    }

    fn try_to_obey(&mut self, order: Order) -> Result<(), Error> {
        match order {
            Order::Look(lens) => self.lens = lens,
            Order::Seek => {
                self.news.found = nearest(self.session.universe(), &self.lens.x, &self.lens.y)?;
                self.news.message = self.news.found.is_none().then(|| "no cell is alive".into());
            }
            Order::Save(path) => self.save(&path)?,
            Order::Ask(request) if self.session.would_discard_edits(&request) => {
                self.news.withheld = Some(request);
                self.session.handle(Request::Pause)?;
            }
            Order::Ask(request) | Order::Confirmed(request) => {
                if !self.session.allows(&request) {
                    self.news.message = Some("no earlier state is remembered".into());
                }
                self.edits_seen +=
                    u64::from(matches!(request, Request::Toggle(_) | Request::Sweep(..)));
                self.session.handle(request)?;
            }
        }
        Ok(())
    }

    fn save(&mut self, path: &Path) -> Result<(), Error> {
        let (format, control) = (Format::from_path(path)?, stopping::control());
        let warnings = self.session.universe().save_controlled(path, format, &control)?;
        self.session.mark_saved(self.session.edit());
        let caveat = warnings.first().map(|warning| format!(", but {warning}")).unwrap_or_default();
        self.news.message = Some(format!("saved {}{caveat}", path.display()));
        Ok(())
    }

    fn note(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            (self.news.message, self.news.has_failed) = (Some(failure::describe(&error)), true);
            // A pause cannot fail.
            _ = self.session.handle(Request::Pause);
        }
    }
}

impl Front for Simulator {
    type Order = Order;

    const SLICE: Duration = FRAME;

    fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    fn obey(&mut self, order: Order) {
        let outcome = self.try_to_obey(order);
        self.note(outcome);
    }

    fn show(&mut self, outcome: Result<(), Error>) {
        self.note(outcome);
        let universe = self.session.universe();
        let picture = self.lens.camera().and_then(|camera| camera.picture(universe));
        let picture = picture.inspect_err(|it| self.news.message = Some(failure::describe(it)));
        // With nobody left to look, there may still be a save among the orders.
        _ = self.scenes.send(Scene {
            lens: self.lens.clone(),
            picture: picture.ok(),
            generation: universe.generation(),
            population: universe.population(),
            bounds: universe.bounds(),
            engine: universe.engines_used().last().copied().unwrap_or_default(),
            is_busy: self.session.target().is_some(),
            has_unsaved_edits: self.session.has_unsaved_edits(),
            edits_seen: self.edits_seen,
            news: std::mem::take(&mut self.news),
        });
    }
}
