//! Choosing between tiles and HashLife, from measured progress.
//!
//! The speed of tiles is steady and quickly measured. That of HashLife is not: it starts slowly,
//! and then may outrun tiles without bound. So HashLife runs on credit. Whatever time it takes
//! beyond what tiles would have needed is a loss, and it is stopped when the loss reaches a limit:
//! a small share of what tiles would need for the whole run, and no more than has gone well so
//! far. The cells never depend on these choices.

use std::time::Duration;

/// The share of the whole run's time on tiles that HashLife may lose.
const SHARE_OF_RUN: f64 = 0.04;

/// The seconds that it takes to move a tile into a tree and back.
const SECONDS_PER_CONVERSION: f64 = 250e-9;

/// The seconds per tile and generation, until they have been measured. Most patterns are at least
/// half asleep, and a low guess errs on the side of measuring.
const SECONDS_PER_TILE: f64 = 1e-9;

/// HashLife is not given less credit than this many conversions cost, or it could learn nothing.
const LEAST_CREDIT: f64 = 8.0;

/// A stretch of work on one engine.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub(super) seconds: f64,
    pub(super) generations: f64,
}

#[derive(Clone)]
pub(super) struct Pilot {
    seconds: f64,
    generations: f64,
    /// The size of the pattern when it was last looked at.
    tiles: f64,
    seconds_per_tile: f64,
    /// What HashLife has lost in all its finished turns, and in the present one.
    lost: f64,
    losing: f64,
    /// The credit for HashLife's present or last turn.
    credit: f64,
    /// The work of HashLife's present or last turn, with the recent slices weighing most.
    recent: Slice,
}

impl Pilot {
    pub(super) const NEW: Self = Self {
        seconds: 0.0,
        generations: 0.0,
        tiles: 0.0,
        seconds_per_tile: SECONDS_PER_TILE,
        lost: 0.0,
        losing: 0.0,
        credit: 0.0,
        recent: Slice { seconds: 0.0, generations: 0.0 },
    };

    pub(super) fn is_new(&self) -> bool {
        self.seconds == 0.0
    }

    /// The other engine had no room for the cells, so it is not asked again for a good while.
    pub(super) fn could_not_move(&mut self) {
        self.credit = 2.0 * self.credit.max(self.seconds).max(LEAST_CREDIT * self.conversion());
    }

    /// How long to run before thinking again.
    pub(super) fn slice(&self) -> Duration {
        Duration::from_secs_f64((self.seconds / 16.0).max(100e-6))
    }

    /// How long HashLife's jumps may take, if they are to show their worth within its credit.
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs_f64((self.credit / 4.0).clamp(0.0, 1e6))
    }

    pub(super) fn note_size(&mut self, tiles: f64) {
        self.tiles = tiles.max(1.0);
    }

    fn seconds_on_tiles(&self, generations: f64) -> f64 {
        (self.tiles * self.seconds_per_tile * generations).min(f64::MAX)
    }

    fn conversion(&self) -> f64 {
        (self.tiles + 100.0) * SECONDS_PER_CONVERSION
    }

    fn note(&mut self, slice: Slice) {
        self.seconds += slice.seconds;
        self.generations += slice.generations;
    }

    pub(super) fn ran_on_tiles(&mut self, slice: Slice, tiles: f64) {
        self.note(slice);
        self.note_size(tiles);
        if slice.generations > 0.0 {
            self.seconds_per_tile = slice.seconds / slice.generations / self.tiles;
        }
    }

    pub(super) fn ran_on_hashlife(&mut self, slice: Slice) {
        self.note(slice);
        self.losing =
            (self.losing + slice.seconds - self.seconds_on_tiles(slice.generations)).max(0.0);
        self.recent.seconds = self.recent.seconds * 0.9 + slice.seconds;
        self.recent.generations = self.recent.generations * 0.9 + slice.generations;
    }

    /// A caller who advances in small steps will probably go on for as long again.
    fn horizon(&self, remaining: f64) -> f64 {
        remaining.max(self.generations)
    }

    fn credit_on_offer(&self, remaining: f64) -> f64 {
        let whole_run = self.seconds + self.seconds_on_tiles(self.horizon(remaining));
        let earned = (self.seconds - 2.0 * self.lost).max(LEAST_CREDIT * self.conversion());
        earned.min(SHARE_OF_RUN * whole_run - self.lost)
    }

    /// Whether HashLife should have a turn now. If so, the turn has begun.
    pub(super) fn hand_to_hashlife(&mut self, remaining: f64) -> bool {
        let offer = self.credit_on_offer(remaining);
        let horizon = self.horizon(remaining);
        let as_before = self.recent.seconds / self.recent.generations * horizon;
        let was_faster =
            as_before + LEAST_CREDIT * self.conversion() < self.seconds_on_tiles(horizon) / 2.0;
        let worth_a_turn = offer >= (LEAST_CREDIT * self.conversion()).max(2.0 * self.credit);
        if worth_a_turn || was_faster {
            (self.credit, self.losing) = (offer.max(self.credit), 0.0);
            self.recent = Self::NEW.recent;
        }
        worth_a_turn || was_faster
    }

    /// Whether HashLife has used up its credit, as far as the size on record can tell.
    pub(super) fn is_hashlife_overdrawn(&mut self, remaining: f64) -> bool {
        if self.losing == 0.0 {
            self.credit = self.credit.max(self.credit_on_offer(remaining));
        }
        self.losing > self.credit
    }

    /// Ends HashLife's turn, unless the pattern has grown so that tiles would be no faster.
    pub(super) fn hand_to_tiles(&mut self, tiles: f64, remaining: f64) -> bool {
        self.note_size(tiles);
        let horizon = self.horizon(remaining);
        let on_hashlife = self.recent.seconds / self.recent.generations * horizon;
        let worthwhile = self.conversion() + self.seconds_on_tiles(horizon) < on_hashlife
            && LEAST_CREDIT / 2.0 * self.conversion() < self.losing;
        if worthwhile {
            self.lost += self.losing + self.conversion();
        } else {
            self.credit = 2.0 * self.losing;
        }
        worthwhile
    }
}
