//! A universe that is being watched and edited, with its past. It knows nothing of screens.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::brush::Brush;
use super::change::Change;
use super::timeline::{Moment, Moments, State, add_drawing};
use crate::error::{Error, Result, Stop};
use crate::geometry::Cell;
use crate::layers::Layer;
use crate::pattern::Pattern;
use crate::universe::{Control, Universe};

/// Whoever watches will probably go on for so long. An engine that was chosen for a single
/// generation would make a large machine crawl.
const EXPECTED_GENERATIONS: u32 = 20_000;

/// How a universe plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    /// A step is 2^`exponent` generations. With none, each goes to the next power of two.
    pub exponent: Option<u32>,
    /// The least time from the start of one step to that of the next.
    pub interval: Duration,
}

impl Speed {
    /// Steps of 2^3321 generations are the longest within the limit.
    pub const LARGEST_EXPONENT: u32 = 3321;
}

/// What a viewer can ask for. Each ends any play, and any step that is under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// One step after another.
    Play(Speed),
    /// Nothing more.
    Pause,
    /// One step of 2^n generations.
    Step(u32),
    /// To a later or an earlier generation.
    GoTo(BigUint),
    /// To the state before the last step or edit.
    Back,
    /// To the pattern as it was opened.
    Reset,
    /// To the pattern as the last edit left it.
    Rewind,
    /// To the state before the last edit, or before edits were last discarded.
    Undo,
    /// To the state before the last undo.
    Redo,
    /// Starts a stroke, which erases if there is a live cell under the brush and otherwise draws.
    Toggle(Brush),
    /// Starts a stroke that erases.
    Erase(Brush),
    /// Carries the stroke on, in a line to this cell.
    Sweep(Brush, Cell),
    /// Any other edit.
    Change(Box<Change>),
    /// Starts or stops recording history. That is no edit, unless it takes walls away.
    History(bool),
    /// Another pattern in place of this one.
    Open(Box<Universe>),
}

/// The state that the terminal and the page share.
pub struct Session {
    /// The only copy that keeps what the engines have learnt.
    universe: Universe,
    /// A copy of it, if one has been made since it last changed.
    copy: Option<Arc<Universe>>,
    /// The number of the last edit that led here, and the last number that was given out.
    edit: u64,
    edits: u64,
    start: State,
    /// Those of a [`Moment`], but for the present state if an edit has just left it.
    drawings: Vec<State>,
    recent: Moments,
    undone: Moments,
    undoable: Moments,
    /// The edits whose results have been saved.
    saved: Vec<u64>,
    /// Those that were unsaved when they were left, other than by undoing them.
    set_aside: Vec<u64>,
    speed: Option<Speed>,
    /// The generation that is being worked towards.
    target: Option<BigUint>,
    is_erasing: bool,
    /// Whether the present stroke has changed a cell.
    has_painted: bool,
}

impl Session {
    /// A paused session.
    pub fn new(universe: Universe) -> Self {
        let start = State { universe: universe.clone().into(), edit: 0 };
        Self {
            universe,
            copy: Some(start.universe.clone()),
            edit: 0,
            edits: 0,
            drawings: vec![start.clone()],
            start,
            recent: Moments::default(),
            undone: Moments::default(),
            undoable: Moments::default(),
            saved: Vec::new(),
            set_aside: Vec::new(),
            speed: None,
            target: None,
            is_erasing: false,
            has_painted: false,
        }
    }

    /// The universe as it is now.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The speed, while it plays.
    pub fn speed(&self) -> Option<Speed> {
        self.speed
    }

    /// The generation at which the step that is under way will end.
    pub fn target(&self) -> Option<&BigUint> {
        self.target.as_ref()
    }

    /// Whether a request to go back, undo or redo has anywhere to go.
    pub fn allows(&self, request: &Request) -> bool {
        match request {
            Request::Back => self.recent.last().is_some(),
            Request::Undo => self.undoable.last().is_some(),
            Request::Redo => self.undone.last().is_some(),
            _ => true,
        }
    }

    /// The number of the last edit that led to the present state.
    pub fn edit(&self) -> u64 {
        self.edit
    }

    /// Notes that a state with this [edit](Self::edit) has been saved.
    pub fn mark_saved(&mut self, edit: u64) {
        self.saved.push(edit);
    }

    /// Whether the universe has been edited since it was opened or saved.
    pub fn has_unsaved_edits(&self) -> bool {
        self.edit != self.start.edit && !self.saved.contains(&self.edit)
    }

    /// How many unsaved states only an undo would bring back.
    pub(super) fn set_aside(&self) -> usize {
        self.set_aside.len()
    }

    /// Whether a request would go to a state without the unsaved edits.
    pub fn would_discard_edits(&mut self, request: &Request) -> bool {
        self.has_unsaved_edits()
            && self.destination(request).is_some_and(|it| it.state.edit != self.edit)
    }

    /// The present state, which other threads can look at.
    pub(super) fn moment(&mut self) -> Moment {
        let universe = self.copy.get_or_insert_with(|| self.universe.clone().into()).clone();
        let state = State { universe, edit: self.edit };
        if self.drawings.last().is_none_or(|drawing| drawing.edit != self.edit) {
            add_drawing(&mut self.drawings, state.clone());
        }
        Moment { state, start: self.start.clone(), drawings: self.drawings.clone() }
    }

    /// The earlier moment that a request goes to, or runs from.
    fn destination(&mut self, request: &Request) -> Option<Moment> {
        match request {
            Request::Back => self.recent.last().cloned(),
            Request::Reset => Some(Moment::at_start(self.start.clone())),
            Request::Rewind => Some(self.moment().at_drawing(&self.universe.generation())),
            Request::GoTo(generation) if *generation < self.universe.generation() => {
                let now = self.moment();
                Some(self.recent.before(generation, now))
            }
            _ => None,
        }
    }

    /// Carries out a request, but for any generations that it leaves to [`work`](Self::work).
    ///
    /// # Errors
    ///
    /// Those of the edit. A stroke keeps the cells that could be drawn.
    pub fn handle(&mut self, request: Request) -> Result<()> {
        let destination = self.destination(&request);
        if let Request::GoTo(generation) = &request {
            // What cannot be reached must not cost the present state.
            let earliest = destination.as_ref().map_or(&self.universe, |it| &it.state.universe);
            earliest.distance_to(generation)?;
        }
        let was_playing = self.speed.take().is_some();
        let pending = self.target.take().filter(|_| !was_playing);
        match request {
            Request::Play(speed) => self.speed = Some(speed),
            Request::Pause => {}
            Request::Step(exponent) => {
                let from = pending.unwrap_or_else(|| self.universe.generation());
                self.aim(from + power_of_two(exponent.into()));
            }
            Request::GoTo(generation) => self.aim(generation),
            Request::Back => drop(self.recent.pop()),
            Request::Reset | Request::Rewind => self.remember(),
            Request::Undo => self.exchange(|it| (&mut it.undoable, &mut it.undone)),
            Request::Redo => self.exchange(|it| (&mut it.undone, &mut it.undoable)),
            Request::Toggle(brush) | Request::Erase(brush) => {
                self.is_erasing = matches!(request, Request::Erase(_))
                    || brush.cells().any(|cell| self.universe.get(cell));
                self.has_painted = false;
                self.paint(std::iter::once(brush))?;
            }
            Request::Sweep(brush, end) => self.paint(brush.sweep(end))?,
            Request::Change(change) => {
                let changed = change.apply(&self.universe)?;
                self.prepare_to_edit();
                self.universe = changed;
                self.note_edit();
            }
            Request::History(is_recorded) => self.set_history(is_recorded)?,
            Request::Open(universe) => {
                self.set_edits_aside();
                self.prepare_to_edit();
                self.universe = *universe;
                self.note_edit();
                self.drawings.clear();
                self.start = self.moment().state;
                self.recent.clear();
            }
        }
        destination.map_or(Ok(()), |earlier| self.go_back(earlier))
    }

    /// Goes to an earlier moment, and records history from there if that is being done now.
    fn go_back(&mut self, earlier: Moment) -> Result<()> {
        if earlier.state.edit != self.edit {
            self.set_edits_aside();
            let now = self.moment();
            self.undoable.push(now);
        }
        let is_recorded = self.universe.has_history();
        self.restore(earlier);
        if is_recorded != self.universe.has_history() && !self.universe.simulation().has_walls() {
            self.copy = None;
            self.universe.set_history(is_recorded)?;
        }
        Ok(())
    }

    fn set_edits_aside(&mut self) {
        self.set_aside.extend(self.has_unsaved_edits().then_some(self.edit));
    }

    fn set_history(&mut self, is_recorded: bool) -> Result<()> {
        if is_recorded && self.universe.rule().has_b0() {
            return Err(Error::History("history cannot be recorded under a rule with B0".into()));
        }
        let mut changed = self.universe.clone();
        // Without history they could be neither seen nor saved.
        let loses_walls = !is_recorded && changed.simulation().has_walls();
        if loses_walls {
            changed.set_layer(Layer::Walls, &Universe::default())?;
        }
        changed.set_history(is_recorded)?;
        self.prepare_to_edit();
        (self.universe, self.copy) = (changed, None);
        if loses_walls {
            self.note_edit();
        }
        Ok(())
    }

    /// Goes to the last moment of one list, and adds the present to the other.
    fn exchange(&mut self, lists: fn(&mut Self) -> (&mut Moments, &mut Moments)) {
        let now = self.moment();
        let (from, to) = lists(self);
        if let Some(other) = from.pop() {
            to.push(now);
            self.recent.clear();
            self.restore(other);
        }
    }

    fn restore(&mut self, Moment { state, start, drawings }: Moment) {
        self.universe = Universe::clone(&state.universe);
        (self.copy, self.edit) = (Some(state.universe), state.edit);
        (self.start, self.drawings, self.has_painted) = (start, drawings, false);
        self.set_aside.retain(|&edit| edit != self.edit);
    }

    fn remember(&mut self) {
        let now = self.moment();
        self.recent.push(now);
    }

    fn prepare_to_edit(&mut self) {
        let now = self.moment();
        self.undoable.push(now);
        self.undone.clear();
        self.remember();
    }

    fn note_edit(&mut self) {
        self.edits += 1;
        (self.edit, self.copy) = (self.edits, None);
    }

    fn paint(&mut self, brushes: impl Iterator<Item = Brush>) -> Result<()> {
        let (alive, reach) = if self.is_erasing { (false, usize::MAX) } else { (true, 1) };
        let grid = self.universe.rule().topology();
        let cells = brushes.flat_map(|brush| brush.cells().take(reach));
        let (inside, outside): (Pattern, Pattern) = cells
            .filter(|&cell| self.universe.get(cell) != alive)
            .partition(|&cell| !alive || grid.contains(cell));
        if inside.population() > 0 {
            if !std::mem::replace(&mut self.has_painted, true) {
                self.prepare_to_edit();
            }
            self.note_edit();
            if alive {
                self.universe.paste(&inside, (0, 0))?;
            } else if self.universe.simulation().has_layers() {
                // Each single edit would rebuild the layers.
                self.universe = (&self.universe - &inside.into())?;
            } else {
                inside.iter().try_for_each(|cell| self.universe.set(cell, false))?;
            }
        }
        outside.iter().next().map_or(Ok(()), |cell| Err(Error::OutsideGrid(cell)))
    }

    fn aim(&mut self, target: BigUint) {
        self.remember();
        (self.target, self.has_painted) = (Some(target), false);
    }

    /// Works on the present step, or starts the next, until the deadline.
    ///
    /// # Errors
    ///
    /// Those of [`Universe::run_to`], which end the play.
    pub fn work(&mut self, deadline: Instant) -> Result<()> {
        let before = self.universe.generation();
        if let (None, Some(Speed { exponent, .. })) = (&self.target, self.speed) {
            self.aim(match exponent {
                Some(exponent) => &before + power_of_two(exponent.into()),
                None => power_of_two(before.bits()),
            });
        }
        let Some(target) = self.target.take() else { return Ok(()) };
        self.universe.anticipate(&EXPECTED_GENERATIONS.into());
        let stop = self.universe.run_to(&target, &mut Control::new().deadline(deadline));
        self.copy.take_if(|_| self.universe.generation() != before);
        self.speed.take_if(|_| stop.is_err());
        self.target = matches!(stop, Ok(Stop::Deadline)).then_some(target);
        stop.map(drop)
    }
}

fn power_of_two(exponent: u64) -> BigUint {
    BigUint::from(1u8) << exponent
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("universe", &self.universe).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
