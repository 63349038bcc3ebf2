//! Proving that a pattern grows linearly for ever: guns, puffers, rakes and stretchers.
//!
//! **The shape.** Look at the pattern only every `P` generations, and call the pictures `X(0)`,
//! `X(1)`, …. We claim that they follow a [formula](formula). There are a few *cores*, each of
//! which moves rigidly by its own vector from one picture to the next. Between them run *strands*:
//! rows of evenly spaced cells whose two ends move with two cores, so that each gains one repeat in
//! each picture. A gun is a core at rest, with a strand to a core that is its first ship. The
//! formula is only [guessed](guess) from four pictures, so nothing there needs to be right.
//!
//! **The induction.** Suppose that `X(n)` evolves into `X(n+1)`. A cell of the next picture depends
//! only on the cells within `P` of it in `X(n+1)`. Suppose that there `X(n+1)` is just `X(n)` moved
//! by some vector `v`, and `X(n+2)` is `X(n+1)` moved by `v`. Then the cell evolves as the one `v`
//! before it did, which is as the formula says. If every cell has such a `v`, then `X(n+1)` evolves
//! into `X(n+2)`.
//!
//! A core allows its own vector as `v`. A strand allows that of either end, since the two differ
//! by one repeat, except at its tips, which count as parts of the cores. So a `v` exists wherever
//! all the things near a cell allow the same one. The [timetable](timetable) finds when two things
//! that share no vector are near each other. If there is a last such time `N`, then it is enough to
//! run the pattern, and see that `X(N)` and `X(N+1)` are as the formula says.
//!
//! **Far fly-bys.** A lone ship may pass a core long after everything else is regular. That is not
//! waited for: the formula gives the cells round it then, and they are [run there](flyby).
//!
//! **The law.** From `N` on, the surroundings of each core repeat, and each stretch of strand between
//! them gains the same repeat in each period. That holds in every phase, so two periods of
//! populations give all the rest.

mod contents;
mod describe;
mod flyby;
mod formula;
mod guess;
mod streams;
#[cfg(test)]
mod tests;
mod timetable;

use self::formula::Formula;
use self::timetable::Timetable;
use super::proof::MOST_MULTIPLES;
use crate::analysis::answers::identity::Identity;
use crate::engine::Engine;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::universe::Universe;

/// The pictures from which a formula is guessed, in periods from now. Strands need a few repeats.
const PICTURES: [usize; 4] = [4, 5, 6, 7];

/// How far a proof may run the pattern, and to what population.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) generations: u64,
    pub(crate) population: u64,
}

/// How a formula fared.
enum Verdict {
    /// The run is at the picture from which the induction holds, which has this number.
    Proved(Box<Scout>, i64),
    /// It holds until a far meeting that starts in this picture, and is not shown to be harmless.
    HoldsUntil(i64),
    Unproved,
}

/// Seeks a proof for a universe at generation `time`, with a period that is a multiple of `hint`.
/// If it foresees a crash, it puts `retry_at` off until then.
pub(crate) fn prove(
    now: &Universe,
    time: u64,
    hint: u64,
    reach: Reach,
    retry_at: &mut u64,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let mut run = Scout { universe: now.clone(), time: 0, reach };
    run.universe.set_engine(Engine::Auto)?;
    let mut pictures = Vec::<Pattern>::new();
    for multiple in 1..=MOST_MULTIPLES {
        while pictures.len() <= multiple * PICTURES[3] {
            let at = pictures.len();
            let is_needed =
                PICTURES.iter().any(|it| at.is_multiple_of(*it) && at / it <= MOST_MULTIPLES);
            let picture = if is_needed {
                run.picture(at as u64 * hint, effort)?
            } else {
                Some(Pattern::new())
            };
            let Some(picture) = picture else { return Ok(None) };
            pictures.push(picture);
            let cells = pictures.iter().map(Pattern::population).sum::<usize>();
            if effort.budget.check(Pattern::bytes_for(cells as u64)).is_err() {
                return Ok(None);
            }
        }
        let (period, seen) = (multiple as u64 * hint, PICTURES.map(|it| &pictures[multiple * it]));
        if let Some(formula) = guess::formula(seen, period, now.present_rule(), effort) {
            match verify(&formula, run.clone(), effort)? {
                Verdict::Proved(proved, picture) => {
                    let (formula, since) = (formula.after(picture), time + proved.time);
                    return describe::identity(proved.universe, since, &formula, effort);
                }
                Verdict::HoldsUntil(picture) => {
                    effort.check()?;
                    *retry_at = time + run.time + picture as u64 * period;
                    return Ok(None);
                }
                Verdict::Unproved => {}
            }
        }
        pictures[..(multiple + 1) * PICTURES[0]].fill_with(Pattern::new);
    }
    Ok(None)
}

/// A copy of the pattern that runs ahead of the search.
#[derive(Clone)]
struct Scout {
    universe: Universe,
    time: u64,
    reach: Reach,
}

impl Scout {
    /// The cells at a later time, if that is within reach.
    fn picture(&mut self, time: u64, effort: &Effort<'_>) -> Result<Option<Pattern>> {
        if time > self.reach.generations {
            return Ok(None);
        }
        // A pattern that is not what it seems may explode, so it is looked at on the way.
        while self.time < time {
            let stretch = (time - self.time).min(self.time.max(1024));
            self.universe.advance_under(stretch, effort.brake)?;
            self.time += stretch;
            let cells = self.universe.small_population();
            if cells > self.reach.population
                || effort.budget.check(Pattern::bytes_for(3 * cells)).is_err()
            {
                return Ok(None);
            }
        }
        self.universe.to_pattern().map(Some)
    }
}

/// Tries to prove a formula whose first picture is the run's present one.
fn verify(formula: &Formula, mut run: Scout, effort: &mut Effort<'_>) -> Result<Verdict> {
    let start = run.time;
    let most = (run.reach.generations.saturating_sub(start) / formula.period) as i64;
    let Some(timetable) = Timetable::of(formula, most - 1, effort) else {
        return Ok(Verdict::Unproved);
    };
    let agrees = |run: &mut Scout, n: i64| -> Result<bool> {
        let picture = run.picture(start + n as u64 * formula.period, effort)?;
        Ok(picture.is_some_and(|picture| formula.is(n, &picture)))
    };
    let calm = timetable.calm;
    // Most wrong guesses fail at once, which spares the long run.
    if (calm > 1 && !agrees(&mut run, 1)?) || !agrees(&mut run, calm)? {
        return Ok(Verdict::Unproved);
    }
    let proved = run.clone();
    if !agrees(&mut run, calm + 1)? {
        return Ok(Verdict::Unproved);
    }
    Ok(match flyby::first_doubt(formula, &timetable, effort) {
        Some(picture) => Verdict::HoldsUntil(picture),
        None => Verdict::Proved(proved.into(), calm),
    })
}
