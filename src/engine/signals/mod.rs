//! The signal engine, which remembers reactions.
//!
//! **The idea.** A machine of stable circuits is mostly still. Small disturbances pass through it,
//! and each does just what an earlier one did in the same place. So the board is held as a
//! *background*, which stays as it is, and *signals*: small sets of cells in which the board differs
//! from the background. A glider is a signal, and so is the flicker of a reflector that takes one.
//!
//! What a signal would do on its own is worked out once, and kept as a *track*: a bitmap for each of
//! some dozens of generations, and the *states* that it ends as. A state is a difference in its
//! place, and has one track. A signal that is on a track costs nothing until that ends or it touches
//! another, so time goes from one such *event* to the next. Two that touch *merge* into one.
//!
//! A track on which the signal is just a ship is a *leg*. In open space a ship needs no tracks at
//! all. It *flies* by arithmetic, and *lands* on a leg before it comes to anything. A signal that
//! has long been still is *folded* into the background.
//!
//! **Why it is exact.** A cell's next state depends on its neighbourhood. If no signal has a cell
//! there, it stays as the background has it. If one does, it does what that signal's track says.
//! So all is right as long as no neighbourhood has cells of two signals, which is to say that they
//! *touch*, and as long as each track fits the background. These conditions see to that:
//!
//! 1. *Tracks.* The plane is divided into squares, which list the signals whose tracks pass through
//!    them. A signal that starts a track compares it with theirs, for as long as both last, and
//!    posts a merge for the first generation in which they touch. So of any two tracks, the one
//!    that starts later checks all their common time. An event is void once its signal has left the
//!    track that it was on.
//! 2. *Heat.* A square is *hot* if it has background, or the track of anything but a leg. A ship
//!    flies only where it is out of reach of hot squares. Heating one recalls the ships that are
//!    coming, and none cools while it has background or a signal.
//! 3. *Ships.* That leaves a ship in flight only other ships to meet, in flight or on legs through
//!    cold squares. All those are on the roster, and find each other as [`crate::flight`] explains.
//! 4. *Folding.* A still signal's own track proves that the background stays still with it. Every
//!    track that would have touched it is dropped, and the signals on those start afresh.
//!
//! Where tracks end, how signals are split and what is remembered affect only the speed. So the memo
//! can be flushed at any time. The module `invariants` checks all this in tests.
//!
//! **Where it loses.** A new track costs far more than the same generations do on tiles. So the
//! engine counts its own work and what tiles would have done, and *gives up* when it falls too far
//! behind, or a signal gets too large. The cells then go to another engine.

mod background;
mod bitmap;
mod cells;
mod flights;
#[cfg(test)]
mod invariants;
mod load;
mod meetings;
mod memo;
mod recorder;
mod squares;
#[cfg(test)]
mod tests;
mod upkeep;

use fearless_simd::Level;

use self::background::Background;
use self::memo::{Kind, Memo, Moment, StateId, Track, TrackId};
use self::recorder::Recorder;
use self::squares::{SignalId, Squares, Visitor};
use self::upkeep::Upkeep;
use super::kernel::Kernel;
use super::ships::{Agenda, KindId, LONGEST_PERIOD, Roster, ShipId};
use crate::flight::FOREVER;
use crate::geometry::Zone;
use crate::platform::{Brake, Budget};
use crate::rule::Rule;

/// Signals stay so far inside `i64` that no track can leave it.
const AIRSPACE: Zone = {
    let farthest = i64::MAX as i128 - (1 << 14);
    Zone { min: (-farthest, -farthest), max: (farthest, farthest) }
};

/// A signal with a longer side than this belongs to another engine.
const LARGEST: i128 = 512;

/// What things cost, in visits to a tile.
const START_COST: u64 = 10;
const FRAME_COST: u64 = 20;

/// What a generation of a signal would cost on tiles.
const COST_ON_TILES: u64 = 3;

/// How much work is done between looks at the clock, the memory and the credit.
const WORK_PER_POLL: u64 = 4096;

/// A signal that is on a track.
#[derive(Clone, Copy)]
struct Signal {
    track: TrackId,
    /// The time of its start, as far as a word holds it.
    started: u64,
    /// It tells this signal from the others that have had its slot.
    serial: u32,
    /// The number of the last start that looked at it.
    seen_by: u64,
    /// Its entry in the roster, if it is on a leg and has one.
    ship: Option<ShipId>,
}

/// A signal, for as long as it stays on one track.
#[derive(Clone, Copy)]
struct Ticket(SignalId, u32);

#[derive(Clone, Copy)]
enum Event {
    /// A track ends.
    End(Ticket),
    /// Two signals on tracks touch.
    Merge([Ticket; 2]),
    /// A ship may have to land, or to look for others again.
    Ship(ShipId),
}

impl From<ShipId> for Event {
    fn from(ship: ShipId) -> Self {
        Self::Ship(ship)
    }
}

#[derive(Clone)]
pub(crate) struct Signals {
    background: Background,
    squares: Squares,
    memo: Memo,
    recorder: Recorder,
    signals: Vec<Option<Signal>>,
    free: Vec<SignalId>,
    /// How many times a signal has started.
    starts: u64,
    /// The ships in flight, and some on legs, each of which notes its signal. It keeps the time.
    roster: Roster<Option<SignalId>>,
    agenda: Agenda<Event>,
    upkeep: Upkeep,
    /// The signals that one which is starting may touch.
    neighbours: Vec<SignalId>,
    /// The work so far on events, in visits to a tile.
    work: u64,
    /// The same on recalling ships.
    recalls: u64,
    /// What tiles would have done instead.
    work_on_tiles: u64,
    has_given_up: bool,
}

impl Signals {
    /// An empty board. It gives up once it has done `credit` more work than tiles would have.
    pub(crate) fn new(
        rule: Rule,
        kernel: Kernel,
        simd: Level,
        budget: Budget,
        credit: u64,
    ) -> Self {
        Self {
            background: Background::default(),
            squares: Squares::default(),
            memo: Memo::default(),
            recorder: Recorder::new(rule, kernel, simd),
            signals: Vec::new(),
            free: Vec::new(),
            starts: 0,
            roster: Roster::default(),
            agenda: Agenda::default(),
            upkeep: Upkeep::new(budget, credit),
            neighbours: Vec::new(),
            work: 0,
            recalls: 0,
            work_on_tiles: 0,
            has_given_up: false,
        }
    }

    /// The work so far, in visits to a tile.
    pub(crate) fn work(&self) -> u64 {
        self.work + self.investment()
    }

    /// The part of it that went on new tracks and their heat, and need not be repeated.
    pub(crate) fn investment(&self) -> u64 {
        FRAME_COST * self.recorder.frames + self.recalls
    }

    /// About what tiles would have done in the same generations.
    pub(crate) fn visits_on_tiles(&self) -> u64 {
        self.work_on_tiles
    }

    /// Whether the cells must go to another engine. They can still be read.
    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Whether the board is certain to repeat every two generations.
    pub(crate) fn is_asleep(&self) -> bool {
        self.agenda.len() == 0 && self.roster.len() == 0 && !self.has_given_up
    }

    /// Counts `remaining` down to 0, or until soon after the brake comes on, or it gives up.
    pub(crate) fn advance(&mut self, remaining: &mut u64, brake: Brake<'_>) {
        let mut next_poll = self.work() + WORK_PER_POLL;
        while *remaining > 0 && !self.has_given_up {
            let now = self.roster.time;
            if let Some(event) = self.agenda.take(now, 1) {
                self.handle(event);
            } else {
                let wait = (self.agenda.next(now) - now).min((*remaining).into());
                self.roster.time += wait;
                *remaining -= wait as u64;
                self.sweep_if_due();
            }
            if self.work() >= next_poll {
                self.keep_within_limits();
                next_poll = self.work() + WORK_PER_POLL;
                if brake.is_on_at(self.work()) {
                    return;
                }
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::End(ticket) if self.holds(ticket) => {
                let Signal { track, mut ship, .. } = self.withdraw(ticket.0);
                let Track { kind, length, ref successors, .. } = self.memo[track];
                let steady = kind.ship().filter(|_| u64::from(length) >= LONGEST_PERIOD);
                for at in successors.clone() {
                    self.start_or_fly(self.memo.successors[at as usize], ship.take(), steady);
                }
            }
            Event::Merge(tickets) if tickets.iter().all(|&it| self.holds(it)) => {
                let moments = tickets.map(|Ticket(id, _)| {
                    let signal = self.withdraw(id);
                    signal.ship.into_iter().for_each(|ship| self.roster.remove(ship));
                    self.moment(signal)
                });
                let state = self.memo.union(moments, &self.roster.catalogue);
                self.start(state, None, None);
            }
            Event::Ship(id) => self.tend(id),
            Event::End(_) | Event::Merge(_) => {}
        }
    }

    fn holds(&self, Ticket(id, serial): Ticket) -> bool {
        self.signals[id.0 as usize].is_some_and(|signal| signal.serial == serial)
    }

    fn signal(&self, id: SignalId) -> Signal {
        self.signals[id.0 as usize].expect("only a signal on a track is listed")
    }

    fn moment(&self, Signal { track, started, .. }: Signal) -> Moment {
        let age = (self.roster.time as u64).wrapping_sub(started) as u16;
        match self.memo[track].kind {
            Kind::Still => (track, 0),
            Kind::Blinking => (track, age % 2),
            Kind::Leg(_) | Kind::Reaction => (track, age),
        }
    }

    /// Puts a signal on the track of a state. It keeps its entry in the roster if that is a leg.
    /// It `was` some kind of ship for the last period, or is not known to have been.
    fn start(&mut self, state: StateId, mut ship: Option<ShipId>, was: Option<KindId>) {
        let (now, track) = (self.roster.time, self.memo[state].track);
        let track = track.unwrap_or_else(|| self.record(state));
        let id = self.free.pop().unwrap_or_else(|| {
            self.signals.push(None);
            SignalId(self.signals.len() as u32 - 1)
        });
        let is_leg = self.memo[track].is_leg();
        let is_all_hot = self.enter(id, track, was.filter(|_| is_leg));
        if is_leg {
            ship = ship.or_else(|| (!is_all_hot).then(|| self.enrol_on_leg(track)));
            ship.into_iter().for_each(|ship| self.plan(ship, Some(id), FOREVER));
        } else {
            ship.take().into_iter().for_each(|ship| self.roster.remove(ship));
            if !is_all_hot {
                self.heat(track);
            }
        }
        self.starts += 1;
        let serial = self.starts as u32;
        self.signals[id.0 as usize] =
            Some(Signal { track, started: now as u64, serial, seen_by: 0, ship });

        let ticket = Ticket(id, serial);
        while let Some(other) = self.neighbours.pop() {
            let signal = self.signals[other.0 as usize].as_mut().expect("it is on a track");
            if std::mem::replace(&mut signal.seen_by, self.starts) == self.starts {
                continue;
            }
            let signal = *signal;
            if let Some(wait) =
                self.memo.contact(track, self.moment(signal), &self.roster.catalogue)
            {
                let event = Event::Merge([ticket, Ticket(other, signal.serial)]);
                self.agenda.add_soon(event, wait, now);
            }
            self.work += START_COST / 2;
        }
        let track = &mut self.memo[track];
        track.is_recent = true;
        if !track.is_endless() {
            self.agenda.add_soon(Event::End(ticket), track.length, now);
        }
        self.work += START_COST;
    }

    /// Lists a signal in the squares of its track, and notes the others that it may touch.
    /// Returns whether all those squares are hot.
    fn enter(&mut self, id: SignalId, track: TrackId, steady: Option<KindId>) -> bool {
        let (mut is_all_hot, is_leg) = (true, self.memo[track].is_leg());
        for &(square, blocks) in self.memo.footprint(track) {
            let square = &mut self.squares[square];
            let may_touch = |other: &Visitor| {
                (blocks & other.blocks != 0) & (steady.is_none() | (steady != other.steady))
            };
            for other in &square.visitors {
                // Which ones do cannot be foreseen, so they are found without a branch.
                self.neighbours.push(other.id);
                self.neighbours.truncate(self.neighbours.len() - usize::from(!may_touch(other)));
            }
            square.visitors.push(Visitor { id, steady, blocks });
            square.is_used |= !is_leg;
            is_all_hot &= square.is_hot;
        }
        is_all_hot
    }

    /// Takes a signal off its track, which voids its events.
    fn withdraw(&mut self, id: SignalId) -> Signal {
        let signal = self.signal(id);
        self.signals[id.0 as usize] = None;
        self.free.push(id);
        for &(square, _) in self.memo.footprint(signal.track) {
            let visitors = &mut self.squares[square].visitors;
            let at = visitors.iter().position(|other| other.id == id);
            visitors.swap_remove(at.expect("it entered"));
        }
        self.work_on_tiles += COST_ON_TILES * u64::from(self.moment(signal).1);
        signal
    }

    #[cold]
    fn record(&mut self, state: StateId) -> TrackId {
        let (cells, ships) = (self.memo.cells(state).into_owned(), &mut self.roster.catalogue);
        self.recorder.learn(&cells, &self.background, ships);
        self.memo[state].is_ship = cells.sighting(ships).is_some();
        self.has_given_up |= !fits(cells.zone.map(i128::from));
        let recording = self.recorder.record(&cells, &self.background, ships);
        let footprint = self.squares.under(recording.zones().map(|zone| zone.inflated(1)));
        let track = self.memo.add_track(state, recording, &footprint, ships);
        for (square, blocks) in footprint {
            self.squares[square].tracks.push((track, blocks));
        }
        track
    }
}

/// Whether a signal is small enough, and far enough from the ends of `i64`.
fn fits(zone: Zone) -> bool {
    zone.union(AIRSPACE) == AIRSPACE && zone.side() <= LARGEST
}
