//! Counting the ships that have left an engine.
//!
//! Once its law holds, an engine sends the same ships in each period. Call those of the first
//! period number 0, and count back from there. The proof says nothing of the earlier ones: some may
//! never have been made, and others may have been destroyed on their way. So the pattern is run
//! again from its start, and each is looked for when and where it would have left. One that left
//! before the start, or in some other way, is found in its place in the stream.
//!
//! If the numbers that are found run from 1 to some last, that is how many ships had left.
//! Otherwise the stream has a gap that nothing explains, and there is no count.

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::start::{Start, run_to};
use crate::error::Result;
use crate::flight::shifted;
use crate::geometry::{Cell, Zone};
use crate::hash::HashMap;
use crate::pattern::Pattern;
use crate::rule::Neighbourhood;
use crate::universe::{Control, Universe};

/// The state that a law is of, the generation from which it holds, and its period.
type Timing<'a> = (&'a Start, u64, u64);

/// A ship that leaves in the first period of a law, and another like it in each later one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Departure {
    /// The generation at which it leaves, and its cells then.
    pub(crate) time: u64,
    pub(crate) leaving: Vec<Cell>,
    /// Its cells at generation 0 and when the law begins to hold, had it flown all along.
    pub(crate) at_start: Vec<Cell>,
    pub(crate) at_since: Vec<Cell>,
    /// From it to the next older one in the stream.
    pub(crate) spacing: (i64, i64),
}

impl Departure {
    /// The numbers of the older ships whose cells are all alive, if ship 0 has the cells `own`.
    /// Each comes with whether it is free.
    fn older(&self, own: &[Cell], cells: &Pattern, universe: &Universe) -> Vec<(u64, bool)> {
        let (dx, dy) = self.spacing;
        let ships = cells.iter().filter_map(|cell| {
            let by = (cell.x - own[0].x, cell.y - own[0].y);
            let number = by.0.checked_div(dx).or(by.1.checked_div(dy)).filter(|&it| it > 0)?;
            let is_whole = (dx.checked_mul(number)?, dy.checked_mul(number)?) == by
                && shifted(own, by).all(|cell| cells.contains(cell));
            is_whole.then(|| (number as u64, is_free(universe, shifted(own, by))))
        });
        ships.collect()
    }
}

/// All the ships that an engine sends in a period of its law.
#[derive(Clone, Debug, Default)]
pub(crate) struct Departures {
    /// In the order in which they leave.
    ships: Vec<Departure>,
    /// How far the engine moves in that period.
    travel: (i64, i64),
    /// It takes a run, so it waits until it is asked for.
    past: OnceLock<Option<Past>>,
}

/// What happened before a law began to hold.
#[derive(Clone, Debug)]
struct Past {
    /// For each ship of a period, how many like it had left.
    counts: Vec<u64>,
    /// Before this generation, some left at times that are not known.
    regular_from: u64,
}

impl Departures {
    pub(crate) fn new(mut ships: Vec<Departure>, travel: (i64, i64)) -> Self {
        ships.sort_by_key(|ship| ship.time);
        Self { ships, travel, past: OnceLock::new() }
    }

    /// How many ships have left by a generation, if there are streams and the count is exact.
    pub(crate) fn count(
        &self,
        law @ (_, _, period): Timing<'_>,
        generation: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<Option<BigUint>> {
        let past = match self.past.get() {
            _ if self.ships.is_empty() => return Ok(None),
            Some(past) => past,
            None => self.replay(law, control).map(|past| self.past.get_or_init(|| past))?,
        };
        let past = past.as_ref().filter(|past| *generation >= past.regular_from.into());
        let of_one = |(ship, &earlier): (&Departure, &u64)| {
            let elapsed = BigInt::from(generation.clone()) - ship.time;
            (elapsed.div_floor(&period.into()) + 1u8 + earlier).to_biguint()
        };
        Ok(past.map(|past| self.ships.iter().zip(&past.counts).filter_map(of_one).sum()))
    }

    fn replay(
        &self,
        (start, since, period): Timing<'_>,
        control: &mut Control<'_>,
    ) -> Result<Option<Past>> {
        let (_, mut universe) = start.framed()?;
        let time_of = |ship: &Departure, number: u64| {
            ship.time.checked_sub(number.checked_mul(period)?).filter(|&time| time > 0)
        };
        // The numbers found in each stream, and whether they were seen free. A ship whose cells are
        // alive but touch others counts only if it is also seen free.
        let mut found = Vec::<HashMap<u64, bool>>::new();

        let cells = universe.to_pattern()?;
        for ship in &self.ships {
            let older = ship.older(&ship.at_start, &cells, &universe).into_iter();
            found.push(older.filter(|it| time_of(ship, it.0).is_none()).collect());
        }

        for number in (1..=since / period + 1).rev() {
            let back = (-self.travel.0 * number as i64, -self.travel.1 * number as i64);
            for (index, ship) in self.ships.iter().enumerate() {
                let Some(time) = time_of(ship, number) else { continue };
                run_to(&mut universe, &time.into(), control)?;
                if is_free(&universe, shifted(&ship.leaving, back)) {
                    found[index].insert(number, true);
                }
            }
        }

        run_to(&mut universe, &since.into(), control)?;
        let (cells, mut regular_from) = (universe.to_pattern()?, 0);
        for (index, ship) in self.ships.iter().enumerate() {
            for (number, is_free) in ship.older(&ship.at_since, &cells, &universe) {
                if !is_free {
                    found[index].entry(number).or_insert(false);
                } else if found[index].insert(number, true) != Some(true) {
                    regular_from = since;
                }
            }
        }

        let count = |found: &HashMap<u64, bool>| {
            let count = found.len() as u64;
            (1..=count).all(|number| found.get(&number) == Some(&true)).then_some(count)
        };
        let counts: Option<_> = found.iter().map(count).collect();
        Ok(counts.map(|counts| Past { counts, regular_from }))
    }
}

impl PartialEq for Departures {
    fn eq(&self, other: &Self) -> bool {
        (&self.ships, self.travel) == (&other.ships, other.travel)
    }
}

/// Whether the universe holds a ship's cells, with no other cell touching them.
pub(crate) fn is_free(universe: &Universe, ship: impl Iterator<Item = Cell> + Clone) -> bool {
    // Most ships that are not there are told by a few cells, and the others by one window.
    ship.clone().take(8).all(|cell| universe.get(cell)) && {
        let zone = Zone::around(ship.clone());
        let Some(mut others) = zone.and_then(|it| universe.window(it.inflated(1).into()).ok())
        else {
            return false;
        };
        let is_touched = |others: &Pattern, cell: Cell| {
            Neighbourhood::OFFSETS
                .iter()
                .any(|(dx, dy)| others.contains((cell.x + dx, cell.y + dy)))
        };
        ship.clone().all(|cell| others.remove(cell))
            && (others.is_empty() || !ship.clone().any(|cell| is_touched(&others, cell)))
    }
}
