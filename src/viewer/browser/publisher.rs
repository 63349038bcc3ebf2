//! The page's front of a session: it takes orders, and publishes the state.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::chart::Chart;
use super::reply::describe;
use super::snapshot::Snapshot;
use crate::error::Result;
use crate::geometry::BigRect;
use crate::text::bounds_as_json;
use crate::viewer::front::Front;
use crate::viewer::session::{Request, Session};

/// During a long step, the state is published no more often than this.
const INTERVAL: Duration = Duration::from_millis(200);

/// Nor does copying it take more than one part in so many of the time.
const SHARE: u32 = 10;

const MOST_COMMENTS: usize = 100;

pub(super) enum Order {
    /// The outcome is sent back once it has been published.
    Handle(Request, Sender<Result<()>>),
    /// A state with this edit has been saved.
    Saved(u64),
}

/// What the page is told.
pub(super) struct Edition {
    pub(super) number: u32,
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) has_unsaved_edits: bool,
    pub(super) json: Value,
}

/// The latest edition.
pub(super) struct Bulletin(Mutex<Arc<Edition>>, Condvar);

impl Bulletin {
    pub(super) fn latest(&self) -> Arc<Edition> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The latest, once that is not the one with this number, or when patience runs out.
    pub(super) fn after(&self, number: u32, patience: Duration) -> Arc<Edition> {
        let latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.1.wait_timeout_while(latest, patience, |it| it.number == number));
        self.latest()
    }
}

pub(super) struct Publisher {
    session: Session,
    pub(super) bulletin: Arc<Bulletin>,
    due: Instant,
    replies: Vec<(Sender<Result<()>>, Result<()>)>,
    chart: Chart,
    /// The number of the edit that opened the pattern.
    pattern: u64,
    /// That of the last snapshot.
    population: String,
    /// The last run that failed: the number of the edition that first told of it, and why.
    failure: Option<(u32, String)>,
}

impl Publisher {
    pub(super) fn new(mut session: Session) -> Self {
        let snapshot = Snapshot::new(0, session.moment().state).into();
        let blank = Edition { number: 0, snapshot, has_unsaved_edits: false, json: Value::Null };
        let mut publisher = Self {
            session,
            bulletin: Bulletin(Mutex::new(blank.into()), Condvar::new()).into(),
            due: Instant::now(),
            replies: Vec::new(),
            chart: Chart::default(),
            pattern: 0,
            population: String::new(),
            failure: None,
        };
        publisher.publish(Ok(()));
        publisher
    }

    fn publish(&mut self, outcome: Result<()>) {
        let (began, last, moment) = (Instant::now(), self.bulletin.latest(), self.session.moment());
        let (number, mut snapshot) = (last.number.wrapping_add(1), Arc::clone(&last.snapshot));
        if std::mem::replace(&mut self.pattern, moment.start.edit) != moment.start.edit {
            self.chart = Chart::default();
        }
        let universe = &moment.state.universe;
        if snapshot.number == 0 || !Arc::ptr_eq(&snapshot.state.universe, universe) {
            let population = universe.population();
            self.population = population.to_string();
            self.chart.add(universe.generation(), population);
            snapshot = Snapshot::new(snapshot.number + 1, moment.state).into();
        }
        if let Err(error) = outcome {
            self.failure = Some((number, describe(&error)));
        }
        let has_unsaved_edits = self.session.has_unsaved_edits() || self.session.set_aside() > 0;
        let json = self.to_json(number, &snapshot);
        let edition = Edition { number, snapshot, has_unsaved_edits, json };
        *self.bulletin.0.lock().unwrap_or_else(PoisonError::into_inner) = edition.into();
        self.bulletin.1.notify_all();
        self.due = Instant::now() + INTERVAL.max(SHARE * began.elapsed());
    }

    fn to_json(&self, number: u32, snapshot: &Snapshot) -> Value {
        let (session, universe) = (&self.session, self.session.universe());
        let (rule, metadata) = (universe.rule(), universe.metadata());
        let grid = rule.is_bounded().then(|| BigRect::from(rule.topology().area()));
        json!({
            "edition": number, "snapshot": snapshot.number, "pattern": self.pattern,
            "generation": universe.generation().to_string(), "population": self.population,
            "target": session.target().map(ToString::to_string),
            "rule": rule.to_string(), "grid": bounds_as_json(grid.as_ref()),
            "edit": session.edit(), "setAside": session.set_aside(),
            "name": metadata.name, "author": metadata.author,
            "comments": metadata.comments[..metadata.comments.len().min(MOST_COMMENTS)],
            "hasHistory": universe.has_history(), "isPlaying": session.speed().is_some(),
            "isEdited": session.has_unsaved_edits(), "canGoBack": session.allows(&Request::Back),
            "canUndo": session.allows(&Request::Undo), "canRedo": session.allows(&Request::Redo),
            "failure": self.failure, "chart": self.chart.to_json(),
        })
    }
}

impl Front for Publisher {
    type Order = Order;

    const SLICE: Duration = Duration::from_millis(20);

    fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Handle(request, reply) => {
                self.replies.push((reply, self.session.handle(request)))
            }
            Order::Saved(edit) => self.session.mark_saved(edit),
        }
        self.due = Instant::now();
    }

    fn show(&mut self, outcome: Result<()>) {
        if self.session.target().is_none() || Instant::now() >= self.due {
            self.publish(outcome);
        }
        // Whoever asked may have gone.
        self.replies.drain(..).for_each(|(reply, outcome)| _ = reply.send(outcome));
    }
}
