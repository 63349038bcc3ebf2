//! Choosing between tiles and HashLife, from measured progress.
//!
//! The speed of tiles is steady and quickly measured. That of HashLife is not: it starts slowly,
//! and then may outrun tiles without bound. So HashLife runs on credit. Whatever time it takes
//! beyond what tiles would have needed is a loss, and its turn ends when the loss reaches the
//! credit. That is a share of what tiles would need for the whole run, which is small unless they
//! keep meeting the same cells, and is earned by time well spent. The cells never depend on these
//! choices.

use std::time::Duration;

use super::familiarity::Familiarity;

/// HashLife may lose this share of the time that tiles would still need.
const SHARE_OF_FUTURE: f64 = 0.05;

/// Ash makes up to this share of a soup's tiles familiar. HashLife may also lose whatever
/// share is familiar beyond it, since that is work which it need not do.
const FAMILIAR_IN_CHAOS: f64 = 0.5;

/// The credit that a second earns, and the share of the time so far that may be lost as well.
const TERMS: (f64, f64) = (12.0, 0.0);

/// While a population is dying down, tiles are clearing the way for HashLife. Its turns then come
/// later, but go on coming.
const TERMS_WHILE_DYING_DOWN: (f64, f64) = (0.4, 0.2);

/// HashLife is not given less credit than this many conversions cost, or it could learn nothing.
const LEAST_CREDIT: f64 = 8.0;

/// The seconds that it takes to move a tile into a tree and back.
const SECONDS_PER_CONVERSION: f64 = 600e-9;

/// Guesses that stand until tiles have run: the seconds that a generation takes for each leaf of
/// the tree, and the tiles that a leaf makes.
const SECONDS_PER_LEAF: f64 = 2e-9;
const TILES_PER_LEAF: f64 = 0.7;

/// A tree whose leaves each occur this often is regular enough for HashLife to go first.
const REPETITIVE: f64 = 4.0;

/// A stretch of work on one engine.
#[derive(Clone, Copy, Default)]
pub(super) struct Slice {
    pub(super) seconds: f64,
    pub(super) generations: f64,
}

impl Slice {
    /// Adds a later slice, and lets the earlier ones fade.
    fn blend(&mut self, later: Self) {
        self.seconds = self.seconds * 0.9 + later.seconds;
        self.generations = self.generations * 0.9 + later.generations;
    }
}

#[derive(Clone, Default)]
pub(super) struct Pilot {
    /// The work so far, on both engines.
    total: Slice,
    /// All the turns on tiles. Visits tell what is going on now, free of the noise in a short time.
    tile_seconds: f64,
    tile_visits: f64,
    /// The size of the pattern when it was last looked at, and what a generation costs on tiles.
    tiles: f64,
    leaves: f64,
    seconds_per_generation: f64,
    /// The greatest population seen, whether the latest was well below it, and when to look again.
    peak: u64,
    is_dying_down: bool,
    next_count: f64,
    /// What HashLife has lost in all its finished turns, and in the present one.
    lost: f64,
    losing: f64,
    /// The credit and the recent work of HashLife's present or last turn.
    credit: f64,
    recent: Slice,
    familiarity: Familiarity,
}

impl Pilot {
    pub(super) fn is_new(&self) -> bool {
        self.total.seconds == 0.0
    }

    /// The other engine had no room for the cells, so it is not asked again for a good while.
    pub(super) fn could_not_move(&mut self) {
        self.credit = 2.0 * self.credit.max(self.total.seconds).max(self.least_credit());
    }

    /// How long to run before thinking again.
    pub(super) fn slice(&self) -> Duration {
        Duration::from_secs_f64((self.total.seconds / 16.0).max(100e-6))
    }

    /// How long HashLife's jumps may take, if they are to show their worth within its credit.
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs_f64((self.credit / 4.0).clamp(0.0, 1e6))
    }

    /// Whether a pattern that arrives as a tree should stay there. If so, a turn has begun.
    pub(super) fn start_on_hashlife(&mut self, leaves: f64, distinct_leaves: f64) -> bool {
        self.leaves = leaves.clamp(1.0, 1e100);
        self.tiles = self.leaves * TILES_PER_LEAF;
        self.seconds_per_generation = self.leaves * SECONDS_PER_LEAF;
        let is_regular = leaves >= REPETITIVE * distinct_leaves;
        self.credit = if is_regular { self.least_credit() } else { 0.0 };
        is_regular
    }

    /// The tiles have just become a tree with so many leaves.
    pub(super) fn moved_to_tree(&mut self, leaves: f64) {
        self.leaves = leaves.max(1.0);
    }

    pub(super) fn ran_on_tiles(&mut self, slice: Slice, visits: f64, tiles: f64) {
        self.note(slice);
        self.tile_seconds += slice.seconds;
        self.tile_visits += visits;
        self.tiles = tiles;
        if slice.generations > 0.0 && visits > 0.0 {
            let seconds_per_visit = self.tile_seconds / self.tile_visits;
            self.seconds_per_generation = seconds_per_visit * visits / slice.generations;
        }
    }

    /// Takes the hashes of some busy tiles.
    pub(super) fn saw(&mut self, hashes: impl Iterator<Item = u64>) {
        self.familiarity.observe(hashes);
    }

    pub(super) fn ran_on_hashlife(&mut self, slice: Slice) {
        self.note(slice);
        self.losing =
            (self.losing + slice.seconds - self.seconds_on_tiles(slice.generations)).max(0.0);
        self.recent.blend(slice);
    }

    /// Whether HashLife should have a turn now. If so, the turn has begun.
    pub(super) fn hand_to_hashlife(
        &mut self,
        remaining: f64,
        population: impl Fn() -> u64,
    ) -> bool {
        if self.total.seconds > self.next_count {
            let population = population();
            self.peak = self.peak.max(population);
            self.is_dying_down = population < self.peak / 10 * 9;
            self.next_count = self.total.seconds * 1.5;
        }
        let (offer, horizon) = (self.credit_on_offer(remaining), self.horizon(remaining));
        let was_faster = self.seconds_on_hashlife(horizon) + self.least_credit()
            < self.seconds_on_tiles(horizon) / 2.0;
        let has_a_turn = was_faster || offer >= self.least_credit().max(2.0 * self.credit);
        if has_a_turn {
            (self.credit, self.losing) = (offer.max(self.credit), 0.0);
            self.recent = Slice::default();
        }
        has_a_turn
    }

    /// Whether HashLife has used up its credit, as far as the size on record can tell.
    pub(super) fn is_hashlife_overdrawn(&mut self, remaining: f64) -> bool {
        if self.losing == 0.0 {
            self.credit = self.credit.max(self.credit_on_offer(remaining));
        }
        self.losing > self.credit
    }

    /// Ends HashLife's turn, unless tiles would be no faster on the pattern as it now is.
    pub(super) fn hand_to_tiles(&mut self, leaves: f64, remaining: f64) -> bool {
        let leaves = leaves.clamp(1.0, 1e100);
        let growth = leaves / std::mem::replace(&mut self.leaves, leaves).max(1.0);
        self.tiles *= growth;
        self.seconds_per_generation *= growth;

        let horizon = self.horizon(remaining);
        let on_tiles = self.conversion() + self.seconds_on_tiles(horizon);
        let worthwhile =
            on_tiles < self.seconds_on_hashlife(horizon) && self.least_credit() / 2.0 < self.losing;
        if !worthwhile {
            self.credit = 2.0 * self.losing;
            return false;
        }
        self.lost += std::mem::take(&mut self.losing);
        // There is no sense in leaving if the next turn has been earned already.
        let offer = self.credit_on_offer(remaining);
        let stays = offer >= 2.0 * self.credit;
        if stays {
            self.credit = offer;
        } else {
            self.lost += self.conversion();
        }
        !stays
    }

    fn note(&mut self, slice: Slice) {
        self.total.seconds += slice.seconds;
        self.total.generations += slice.generations;
    }

    fn seconds_on_tiles(&self, generations: f64) -> f64 {
        (self.seconds_per_generation * generations).min(f64::MAX)
    }

    /// At its recent pace. Before its first turn this is NaN, which compares as false.
    fn seconds_on_hashlife(&self, generations: f64) -> f64 {
        self.recent.seconds / self.recent.generations * generations
    }

    /// Setting an engine up costs about as much as moving a few hundred tiles.
    fn conversion(&self) -> f64 {
        (self.tiles + 250.0) * SECONDS_PER_CONVERSION
    }

    fn least_credit(&self) -> f64 {
        LEAST_CREDIT * self.conversion()
    }

    /// A caller who advances in small steps will probably go on for as long again.
    fn horizon(&self, remaining: f64) -> f64 {
        remaining.max(self.total.generations)
    }

    fn credit_on_offer(&self, remaining: f64) -> f64 {
        let (past, future) = (self.total.seconds, self.seconds_on_tiles(self.horizon(remaining)));
        let (rate, share_of_past) = if self.is_dying_down { TERMS_WHILE_DYING_DOWN } else { TERMS };
        let promise = (self.familiarity.share() - FAMILIAR_IN_CHAOS).max(0.0);
        let affordable = (SHARE_OF_FUTURE + promise) * future + share_of_past * past - self.lost;
        // Near the end of a run there is little left to win.
        (rate * (past - self.lost)).min(affordable).min((0.25 + promise) * future)
    }
}
