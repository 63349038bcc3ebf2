//! Stepping whichever engine has the cells.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::board::Board;
use super::tiles::Tiles;
use super::{Engine, Simulation};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget};
use crate::rule::Rule;

/// How long a jump of HashLife should take at most, and so about how much work a stop can cost.
pub(super) const PATIENCE: Duration = Duration::from_millis(500);

impl Simulation {
    /// Counts `remaining` down to 0, or until soon after the brake comes on.
    pub(super) fn run_board(
        &mut self,
        remaining: &mut BigUint,
        brake: Brake<'_>,
        patience: Duration,
    ) -> Result<()> {
        let (rule, budget) = (self.present_rule(), self.budget());
        let (engine, outcome) = match &mut self.board {
            Board::Sparse(pattern) => {
                (Engine::Sparse, step_sparse(pattern, rule, budget, remaining, brake))
            }
            Board::Tiles(tiles) => (Engine::Tiles, step_tiles(tiles, remaining, brake)),
            Board::Tree(life) => (Engine::HashLife, life.advance(remaining, brake, patience)),
        };
        if self.used.last() != Some(&engine) {
            self.used.retain(|&earlier| earlier != engine);
            self.used.push(engine);
        }
        outcome
    }
}

fn step_sparse(
    pattern: &mut Pattern,
    mut rule: Rule,
    budget: Budget,
    remaining: &mut BigUint,
    brake: Brake<'_>,
) -> Result<()> {
    while !remaining.is_zero() && !pattern.is_empty() {
        pattern.step_within(&rule, budget)?;
        rule = rule.after(1);
        *remaining -= 1u8;
        if brake.is_on() {
            return Ok(());
        }
    }
    remaining.set_zero();
    Ok(())
}

fn step_tiles(tiles: &mut Tiles, remaining: &mut BigUint, brake: Brake<'_>) -> Result<()> {
    let asked = remaining.to_u64().unwrap_or(1 << 63);
    let mut left = asked;
    let outcome = tiles.advance(&mut left, brake);
    *remaining -= asked - left;
    if tiles.is_asleep() {
        *remaining %= 8u8;
    }
    outcome
}
