//! Running a copy of the cells to find their envelope.

use super::conversion::Memos;
use super::cycles::CycleDetector;
use super::periods::STRIDE;
use super::tiles::Envelope;
use super::{Board, Simulation};
use crate::error::Result;
use crate::platform::Effort;
use crate::quadtree::Tree;

impl Simulation {
    /// Every cell that is alive now or in the next so many generations. It stops early once the
    /// cells have come round.
    pub(crate) fn envelope(&self, generations: u64, effort: &mut Effort<'_>) -> Result<Tree> {
        let mut converter = self.converter.without_parked();
        // The tiles, the envelope, its canvas and the copies for finding a cycle each get a share.
        (effort.budget, converter.budget) =
            (effort.budget.divided_by(4), effort.budget.divided_by(2));
        let mut board = match &self.board {
            // New tiles are all awake, and have no ships in flight.
            Board::Tiles(_) | Board::Signals(_) => {
                Board::Tree(converter.hashlife(self.board.as_tree()?.into_owned()))
            }
            board => board.clone(),
        };
        converter.move_to_tiles(&mut board, Memos::Discard, &1u8.into(), effort.brake)?;
        let mut canvas = board.to_canvas(effort.budget)?;
        let (mut envelope, mut cycles) = (Envelope::default(), CycleDetector::default());
        for time in 1..=generations {
            let Board::Tiles(tiles) = &mut board else { unreachable!("they were just moved") };
            let visits = envelope.add_next(tiles, effort.budget)?;
            effort.spend(visits).ok_or_else(|| effort.failure())?;
            let mut has_come_round =
                || cycles.observe(time, &board, None, effort).is_ok_and(|it| it.is_some());
            if visits == 0 || (time.is_multiple_of(STRIDE) && has_come_round()) {
                break;
            }
        }
        if let Board::Tiles(tiles) = &board {
            envelope.draw(tiles, &mut canvas)?;
        }
        canvas.into_tree()
    }
}
