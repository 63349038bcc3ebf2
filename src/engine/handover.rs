//! When cells that are not for HashLife go to signals, and not to tiles.
//!
//! Signals are far faster than tiles on work that repeats, and far slower on work that is new. Only
//! a try tells which it is. A try has a *stake*: the cost of the move there and back, and a *credit*
//! of work that signals may lose before they give up. The stakes are held to a small share of the
//! whole run, and each is at least twice the last, so that tries which fail get rarer.
//!
//! All of it is counted in visits to a tile, and nothing here reads a clock.

/// What it costs to move to signals and back: so much for each live cell, and so much besides.
const MOVE_PER_CELL: f64 = 30.0;
const MOVE_SETUP: f64 = 20_000.0;

/// The credit for cells that are expected to suit signals, in moves. A circuit is slower there
/// until its signals have been through it once.
const FIRST_CREDIT: f64 = 16.0;

/// In a short run it is no more than about half of what tiles would need.
const FIRST_CREDIT_PER_GENERATION: f64 = 1.0 / 8_192.0;

/// Any other try needs a stake of at least so many moves.
const LEAST_STAKE: f64 = 4.0;

/// All the stakes together are at most these shares of the work so far, and of the whole run.
const SHARE_OF_PAST: f64 = 0.5;
const SHARE_OF_RUN: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Handover {
    /// What the run so far would have cost on tiles, and what a generation did of late.
    past: f64,
    pace: f64,
    /// The stakes of all the tries, and of the last.
    staked: f64,
    last_stake: f64,
    /// Whether signals had the cells when HashLife's turn began, and so get them back.
    pub(super) was_interrupted: bool,
}

impl Handover {
    /// Takes some generations, on either engine, and what they cost or would have cost on tiles.
    pub(super) fn record(&mut self, generations: f64, visits: u64) {
        self.past += visits as f64;
        if generations > 0.0 {
            self.pace = visits as f64 / generations;
        }
    }

    pub(super) fn is_untried(&self) -> bool {
        self.staked == 0.0
    }

    /// The credit for a try that does not wait to be earned, with so many generations to go.
    pub(super) fn first_try(&mut self, population: f64, generations: f64) -> u64 {
        let cost = cost_of_move(population);
        let credit = (FIRST_CREDIT * cost).min(FIRST_CREDIT_PER_GENERATION * generations * cost);
        self.stake(cost + credit, population)
    }

    /// The credit for a try, if one has been earned, with so many generations to go.
    pub(super) fn next_try(&mut self, population: f64, generations: f64) -> Option<u64> {
        let future = self.pace * generations;
        let allowed = (SHARE_OF_PAST * self.past).min(SHARE_OF_RUN * (self.past + future));
        let (stake, least) = (allowed - self.staked, LEAST_STAKE * cost_of_move(population));
        (stake >= least.max(2.0 * self.last_stake)).then(|| self.stake(stake, population))
    }

    fn stake(&mut self, stake: f64, population: f64) -> u64 {
        (self.staked, self.last_stake) = (self.staked + stake, stake);
        (stake - cost_of_move(population)) as u64
    }
}

fn cost_of_move(population: f64) -> f64 {
    MOVE_PER_CELL * population + MOVE_SETUP
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations, out of so many, at which tries that all fail are made, and their stakes.
    fn failures(generations: u32) -> (Vec<u32>, f64) {
        let mut handover = Handover::default();
        let tries = (1..=generations).filter(|done| {
            handover.record(1.0, 1_000);
            handover.next_try(1_000.0, f64::from(generations - done)).is_some()
        });
        (tries.collect(), handover.staked)
    }

    #[test]
    fn a_first_try_risks_less_in_a_short_run() {
        let credits = [8_192.0, 1e6, 1e9].map(|it| Handover::default().first_try(1_000.0, it));
        assert_eq!(credits, [50_000, 800_000, 800_000]);
    }

    #[test]
    fn tries_get_rarer_and_cost_a_small_share_of_the_run() {
        assert_eq!(failures(3_000), (vec![], 0.0));
        let (tries, staked) = failures(1_000_000);
        assert_eq!(tries, [400, 1_200, 2_800, 6_000, 12_400, 25_200, 50_800, 102_000]);
        assert!(staked <= 1e9 / 16.0);
    }
}
