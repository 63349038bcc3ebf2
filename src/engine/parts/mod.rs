//! Skipping to any generation of cells that have fallen into parts, each of which comes round.
//!
//! **The idea.** A collection of oscillators and ships may take an age to repeat as a whole, though
//! each member soon does. So each is run on its own, until it is back as it was, perhaps moved. Its
//! cells in any later generation then take one division, and less than one more period.
//!
//! **Why it is exact.** A copy of all the cells is run for a *window* of generations, and every cell
//! that lives meanwhile is noted. Those fall into clusters that are out of each other's reach, and the
//! first cells of a cluster are a *part*. So throughout the window each part evolves as if alone.
//! It goes on doing so, if every part comes round within the window, and for any two of them:
//!
//! 1. *Both stay put.* Then each is for ever within its cluster.
//! 2. Or *they move as one, and have a common period within the window.* Then they only repeat what
//!    they did side by side in it.
//! 3. Or *their courses never meet* after the window. A course is the box round a cluster, moving
//!    with its part.
//!
//! If any of that fails, nothing is skipped, and only the work is lost.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::board::Board;
use super::conversion::Converter;
use super::cycles::{Witness, copy};
use super::tiles::{Envelope, Tiles};
use crate::error::Result;
use crate::flight::{Course, FOREVER, Velocity};
use crate::geometry::{Vector, Zone};
use crate::platform::{Brake, Budget, Effort};
use crate::quadtree::{Canvas, Cluster, Leaves, SetOperation, Tree, Workbench};

/// Most parts are back after a round of so many generations, and need no run of their own.
pub(super) const ROUND: u64 = 8;

/// The window is tried at so many generations, and then each time that it has grown by a factor.
const FIRST_WINDOW: u64 = 64;
const WINDOW_GROWTH: u64 = 4;

/// A try that has separated the parts may go on to so many times its credit.
const OVERDRAFT: u64 = 4;

/// What things cost, in visits to a tile.
const RECORDING_COST: u64 = 3;
const LEAF_COST: u64 = 25;
const PART_COST: u64 = 200;
const STEP_COST: u64 = 2;
const BOUNDS_COST: u64 = 2;
const PAIR_COST: u64 = 2;

/// A wide part that has not come round seldom does so soon. So it uses up this much of the credit for
/// each cell of its side.
const CREDIT_PER_SIDE: u64 = 400;

const BYTES_PER_PART: u64 = 512;

/// A part that has come round.
#[derive(Clone, Copy)]
struct Part {
    course: Course,
    period: u64,
}

/// The parts of one velocity.
struct Convoy {
    parts: Vec<Part>,
    /// A course that holds all of theirs.
    course: Course,
    /// Their cells in the end, which are still to be moved by so many leaves.
    cells: Canvas,
    offset: [BigInt; 2],
}

/// One try at skipping so many generations, which are whole rounds.
pub(super) struct Skip<'a> {
    converter: &'a Converter,
    generations: &'a BigUint,
    /// For each copy of the cells.
    budget: Budget,
    /// The work that it may do and has done, in visits to a tile.
    credit: u64,
    work: u64,
    window: u64,
    convoys: BTreeMap<Velocity, Convoy>,
}

impl<'a> Skip<'a> {
    /// The rule must be uniform.
    pub(super) fn new(
        converter: &'a Converter,
        generations: &'a BigUint,
        credit: u64,
        spare: Budget,
    ) -> Self {
        let (budget, convoys) = (spare.divided_by(16), BTreeMap::new());
        Self { converter, generations, budget, credit, work: 0, window: 0, convoys }
    }

    /// The cells after those generations. Ever longer windows are tried while the credit lasts.
    pub(super) fn outcome(self, board: &Board) -> Option<Tree> {
        self.outcome_from(board, FIRST_WINDOW)
    }

    fn outcome_from(mut self, board: &Board, mut window: u64) -> Option<Tree> {
        board.check_within_i64().ok()?;
        let first = board.to_canvas(self.budget).ok()?;
        let mut tiles = self.converter.tiles(self.budget);
        first.for_each_patch(|patch| tiles.draw(patch)).ok()?;
        let (mut envelope, mut second) = (Envelope::default(), Canvas::new(self.budget));
        self.record(&mut tiles, &mut envelope, ROUND).ok()?;
        tiles.for_each_patch(None, &mut |patch| second.draw(patch)).ok()?;
        loop {
            self.record(&mut tiles, &mut envelope, window).ok()?;
            let mut all = first.clone();
            envelope.draw(&tiles, &mut all).ok()?;
            if self.separate(all, [&first, &second]).is_some() && self.stay_apart() {
                return self.assemble().ok();
            } else if self.work > self.credit {
                return None;
            }
            self.convoys.clear();
            window *= WINDOW_GROWTH;
        }
    }

    /// Lengthens the window up to so many generations, while the credit lasts.
    fn record(&mut self, tiles: &mut Tiles, envelope: &mut Envelope, window: u64) -> Result<()> {
        while self.window < window && self.work <= self.credit {
            let visits = envelope.add_round(tiles, self.budget)? as u64;
            self.work += RECORDING_COST * visits + STEP_COST;
            self.window += ROUND;
        }
        Ok(())
    }

    /// Adds all the parts, if they come round. The cells are those at first and a round later.
    fn separate(&mut self, envelope: Canvas, [first, second]: [&Canvas; 2]) -> Option<()> {
        self.work += LEAF_COST * envelope.leaf_count() as u64;
        let mut parts = Vec::new();
        let listed = Leaves::from(envelope).for_each_cluster(usize::MAX, |cluster| {
            let cells = cluster.cut_from(first);
            parts.push((cells == cluster.cut_from(second), cluster.zone(), cells));
            let has_room = self.budget.check(parts.len() as u64 * BYTES_PER_PART).is_ok();
            if has_room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        listed.continue_value()?;
        // The largest is the likeliest to fail.
        parts.sort_by_key(|&(is_back, zone, _)| (is_back, Reverse(zone.side())));
        parts.into_iter().try_for_each(|(is_back, zone, cells)| {
            if is_back { self.keep(zone, &cells).ok() } else { self.follow(zone, &cells) }
        })
    }

    /// Adds a part that is back after a round.
    fn keep(&mut self, zone: Zone, cells: &Cluster) -> Result<()> {
        let convoy =
            self.enlist(Part { course: Course::still(zone), period: ROUND }, &Default::default());
        cells.patches().try_for_each(|patch| convoy.cells.draw(patch))
    }

    /// Adds a part, if it comes round within the window.
    fn follow(&mut self, zone: Zone, cells: &Cluster) -> Option<()> {
        let mut board = Board::Tiles(self.converter.tiles(self.budget).into());
        cells.patches().try_for_each(|patch| tiles_of(&mut board).draw(patch)).ok()?;
        self.work += PART_COST;
        let Some((period, (dx, dy))) = self.period_of(&mut board, cells) else {
            self.work = self.work.max(CREDIT_PER_SIDE.saturating_mul(zone.side() as u64));
            return None;
        };
        let (periods, rest) = self.generations.div_rem(&period.into());
        tiles_of(&mut board).run_without_ships(rest.to_u64()?).ok()?;

        // It is a period ahead already.
        let shift = [dx, dy].map(|step| (BigInt::from(periods.clone()) - 1) * step);
        // Within a period it may be anywhere in its cluster, while a course moves on steadily.
        let hull = zone.union(zone.moved((-dx, -dy)));
        let course = Course { hull, velocity: Velocity::new((dx as i64, dy as i64), period) };
        let convoy = self.enlist(Part { course, period }, &shift);
        let [dx, dy] = [0, 1].map(|axis| (&shift[axis] - (&convoy.offset[axis] << 4u8)).to_i128());
        let (dx, dy) = dx.zip(dy)?;
        tiles_of(&mut board)
            .for_each_patch(None, &mut |patch| convoy.cells.draw(patch.moved(dx, dy)))
            .ok()
    }

    /// Runs a part until it is back, and returns how long that took and how far it has moved.
    fn period_of(&mut self, board: &mut Board, cells: &Cluster) -> Option<(u64, Vector)> {
        let effort = &Effort::new(Brake::NONE, self.budget);
        let (population, start) = (tiles_of(board).population(), cells.zone().min);
        let (first, mut witness) = (copy((board, start), effort).ok()?, Witness::default());
        for period in 1..=self.window {
            let tiles = tiles_of(board);
            let visits = tiles.visits();
            tiles.run_without_ships(1).ok()?;
            self.work += STEP_COST + tiles.visits() - visits;
            if self.work > OVERDRAFT * self.credit {
                break;
            } else if tiles.population() == population {
                self.work += BOUNDS_COST * tiles.tile_count() as u64;
                let corner = Zone::from(tiles.bounds()?).min;
                if witness.is_same(|| Ok(first.clone()), (board, corner), effort).ok()? {
                    return Some((period, (corner.0 - start.0, corner.1 - start.1)));
                }
            }
        }
        None
    }

    /// Lists a part that will have moved by `shift` in the end.
    fn enlist(&mut self, part: Part, shift: &[BigInt; 2]) -> &mut Convoy {
        let convoy = self.convoys.entry(part.course.velocity).or_insert_with(|| Convoy {
            parts: Vec::new(),
            course: part.course,
            cells: Canvas::new(self.budget),
            offset: shift.each_ref().map(|cells| cells >> 4u8),
        });
        convoy.course.hull = convoy.course.hull.union(part.course.hull);
        convoy.parts.push(part);
        convoy
    }

    /// Whether no two parts ever meet, as far as the credit shows.
    fn stay_apart(&mut self) -> bool {
        let most_work = OVERDRAFT * self.credit;
        let Self { convoys, window, work, .. } = self;
        let mut meet = |a: Course, b: Course| {
            *work += PAIR_COST;
            *work > most_work || a.times_near(b, (*window).into()..=FOREVER).is_some()
        };
        let moving = convoys.values().filter(|convoy| convoy.course.velocity != Velocity::STILL);
        moving.flat_map(|convoy| &convoy.parts).all(|own| {
            let repeats_with = |other: &&Part| {
                own.course.velocity == other.course.velocity
                    && own.period.lcm(&other.period) <= *window
            };
            convoys.values().all(|convoy| {
                !meet(own.course, convoy.course)
                    || convoy
                        .parts
                        .iter()
                        .all(|other| repeats_with(&other) || !meet(own.course, other.course))
            })
        })
    }

    fn assemble(self) -> Result<Tree> {
        let (mut bench, mut all) = Workbench::new(Tree::new(self.budget), self.budget, Brake::NONE);
        for Convoy { cells, offset, .. } in self.convoys.into_values() {
            let convoy = bench.planted(cells, offset)?;
            all = bench.combined(all, SetOperation::Union, convoy)?;
        }
        bench.into_tree(all)
    }
}

fn tiles_of(board: &mut Board) -> &mut Tiles {
    let Board::Tiles(tiles) = board else { unreachable!("a part is run on tiles") };
    tiles
}
