//! Folding leftovers into the background, cooling squares, and keeping to the memory and the credit.

use super::bitmap::Bitmap;
use super::memo::{Kind, Memo};
use super::squares::SignalId;
use super::{Signal, Signals};
use crate::flight::Time;
use crate::platform::Budget;

/// The generations between two sweeps. They are fewer at first, since a circuit that is in use
/// when it is loaded lacks some of its background.
const SWEEPS: std::ops::RangeInclusive<Time> = 1024..=16_384;

/// The bytes that the memo may fill before it must show that it pays.
const FIRST_ALLOWANCE: u64 = 32 << 20;

/// Its places are 32-bit numbers.
const LARGEST_MEMO: u64 = 1 << 32;

#[derive(Clone)]
pub(super) struct Upkeep {
    pub(super) budget: Budget,
    /// The time of the last sweep, and the time and work at which the next is due.
    last_sweep: Time,
    next_sweep: (Time, u64),
    /// The work when squares last cooled.
    last_cooling: u64,
    allowance: u64,
    /// How many tracks there were when the memo was half full.
    older_tracks: Option<usize>,
    credit: u64,
    /// The work at which it gives up, less what tiles would have done by then.
    limit: i128,
}

impl Upkeep {
    pub(super) fn new(budget: Budget, credit: u64) -> Self {
        let (next_sweep, allowance) = ((*SWEEPS.start(), 0), FIRST_ALLOWANCE);
        Self {
            budget,
            last_sweep: 0,
            last_cooling: 0,
            next_sweep,
            allowance,
            older_tracks: None,
            credit,
            limit: credit.into(),
        }
    }
}

impl Signals {
    pub(crate) fn set_budget(&mut self, budget: Budget) {
        self.upkeep.budget = budget;
    }

    pub(crate) fn memory_used(&self) -> u64 {
        self.memory_without_memo() + self.memo.size()
    }

    fn memory_without_memo(&self) -> u64 {
        self.background.memory_used()
            + self.squares.memory_used()
            + self.roster.memory_used()
            + self.agenda.memory_used()
            + (self.signals.capacity() * size_of::<Option<Signal>>()) as u64
    }

    #[inline]
    pub(super) fn sweep_if_due(&mut self) {
        let (time, work) = self.upkeep.next_sweep;
        if self.roster.time >= time && self.work >= work {
            self.sweep();
        }
    }

    /// Folds the leftovers that have been still since the last sweep, and cools squares.
    #[cold]
    pub(super) fn sweep(&mut self) {
        let now = self.roster.time;
        let last_sweep = std::mem::replace(&mut self.upkeep.last_sweep, now);
        self.fold_those_quiet_for((now - last_sweep).min(now / 2).min(*SWEEPS.end()) as u64);
        // A square that cools may be heated again, which costs a look at every ship on its way.
        if self.work > self.upkeep.last_cooling + 32 * self.roster.len() as u64 {
            self.upkeep.last_cooling = self.work;
            self.squares.cool();
        }
        let size = (self.squares.all.len() + self.signals.len()) as u64;
        self.upkeep.next_sweep =
            (now + now.clamp(*SWEEPS.start(), *SWEEPS.end()), self.work + 4 * size);
    }

    pub(super) fn fold_those_quiet_for(&mut self, generations: u64) {
        let now = self.roster.time as u64;
        for id in (0..self.signals.len() as u32).map(SignalId) {
            let is_quiet = |it: Signal| {
                now.wrapping_sub(it.started) >= generations
                    && self.memo[it.track].kind == Kind::Still
            };
            if self.signals[id.0 as usize].is_some_and(is_quiet) {
                self.fold(id);
            }
        }
    }

    /// Makes a still signal part of the background, and drops the tracks that it would have touched.
    fn fold(&mut self, id: SignalId) {
        let still = self.withdraw(id).track;
        self.background.apply(&self.memo.cells_at((still, 0)));
        let mut stranded = Vec::new();
        for (square, own) in self.memo.footprint(still).to_vec() {
            let square = &mut self.squares[square];
            square.has_background = true;
            self.work += square.tracks.len() as u64;
            square.tracks.retain(|&(track, blocks)| {
                if blocks & own == 0 {
                    return true;
                }
                let memo = &mut self.memo;
                if memo.is_valid(track)
                    && memo.first_touch([(track, 0), (still, 0)], memo[track].length).is_some()
                {
                    let start = memo[track].start;
                    memo[start].track = None;
                }
                memo.is_valid(track)
            });
            stranded.extend(square.visitors.iter().map(|it| it.id));
        }
        for id in stranded {
            if self.signals[id.0 as usize].is_some_and(|it| !self.memo.is_valid(it.track)) {
                let signal = self.withdraw(id);
                let cells = self.memo.cells_at(self.moment(signal)).into_owned();
                self.restart(&cells, signal);
            }
        }
    }

    fn restart(&mut self, cells: &Bitmap<'_>, signal: Signal) {
        if !cells.is_empty() {
            let state = self.memo.intern(cells, &self.roster.catalogue);
            self.start(state, signal.ship, None);
        }
    }

    /// Forgets all that is remembered, and starts each signal again from where it is.
    #[cold]
    pub(super) fn flush(&mut self) {
        let ids =
            (0..).zip(&self.signals).filter(|(_, it)| it.is_some()).map(|(id, _)| SignalId(id));
        let taken = Vec::from_iter(Vec::from_iter(ids).into_iter().map(|id| {
            let signal = self.withdraw(id);
            (self.memo.cells_at(self.moment(signal)).into_owned(), signal)
        }));
        (self.memo, self.upkeep.older_tracks) = (Memo::default(), None);
        self.squares.forget_tracks();
        taken.into_iter().for_each(|(cells, signal)| self.restart(&cells, signal));
    }

    /// Flushes the memo if need be, and gives up if the memory or the credit has run out.
    pub(super) fn keep_within_limits(&mut self) {
        let (work, upkeep) = (self.work(), &mut self.upkeep);
        // A lead is saved up for a change in the machine, but only in step with the work so far.
        let loss = i128::from(work) - i128::from(self.work_on_tiles);
        upkeep.limit = upkeep.limit.min(loss + i128::from(upkeep.credit) + i128::from(work / 4));
        self.has_given_up |= loss > upkeep.limit;

        // The memo's lists grow by doubling.
        let room =
            (self.upkeep.budget.less(self.memory_without_memo()).bytes() / 2).min(LARGEST_MEMO);
        let (size, upkeep) = (self.memo.size(), &mut self.upkeep);
        if size > upkeep.allowance / 2 && upkeep.older_tracks.is_none() {
            upkeep.older_tracks = Some(self.memo.tracks.len());
            self.memo.tracks.iter_mut().for_each(|track| track.is_recent = false);
        }
        if size > upkeep.allowance {
            let older = &self.memo.tracks[..upkeep.older_tracks.unwrap_or(0)];
            // It pays if its older half is still in use.
            if 3 * older.iter().filter(|track| track.is_recent).count() > older.len() {
                (upkeep.allowance, upkeep.older_tracks) = (2 * upkeep.allowance, None);
            }
        }
        if size >= upkeep.allowance.min(room) {
            self.flush();
            self.upkeep.allowance = self.upkeep.allowance.max(4 * self.memo.size());
            self.has_given_up |= self.memo.size() >= room / 2;
        }
        self.agenda.tidy(&self.roster);
    }
}
