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
//! **Its uses.** The analysis reads laws from a proved formula, and `auto` [skips](skip) to a
//! [far picture](far) of it.

mod far;
mod flyby;
pub(crate) mod formula;
mod guess;
mod scout;
pub(super) mod skip;
#[cfg(test)]
mod tests;
mod timetable;

use self::formula::Formula;
pub(crate) use self::scout::{Reach, Scout};
use self::timetable::Timetable;
use super::regularity::MOST_MULTIPLES;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::platform::Effort;

/// The pictures from which a formula is guessed, in periods from now. Strands need a few repeats.
const PICTURES: [usize; 4] = [4, 5, 6, 7];

pub(crate) enum Verdict {
    /// The formula holds for ever, and the scout is at its first picture.
    Proved(Box<Formula>, Box<Scout>),
    /// It holds until a far meeting that starts at this time, and is not shown to be harmless.
    HoldsUntil(u64),
    Unproved,
}

/// Seeks a proof with a period that is a multiple of `hint`. Its pictures are whole periods from now.
pub(crate) fn prove(run: &mut Scout, hint: u64, effort: &mut Effort<'_>) -> Result<Verdict> {
    let (start, rule) = (run.time, run.simulation.present_rule());
    let mut pictures = Vec::<Pattern>::new();
    for multiple in 1..=MOST_MULTIPLES {
        while pictures.len() <= multiple * PICTURES[3] {
            let at = pictures.len();
            let is_needed =
                PICTURES.iter().any(|it| at.is_multiple_of(*it) && at / it <= MOST_MULTIPLES);
            let picture = if is_needed {
                run.picture(start + at as u64 * hint, effort)?
            } else {
                Some(Pattern::new())
            };
            let Some(picture) = picture else { return Ok(Verdict::Unproved) };
            pictures.push(picture);
            let cells = pictures.iter().map(Pattern::population).sum::<usize>();
            if effort.budget.check(Pattern::bytes_for(cells as u64)).is_err() {
                return Ok(Verdict::Unproved);
            }
        }
        let (period, seen) = (multiple as u64 * hint, PICTURES.map(|it| &pictures[multiple * it]));
        if let Some(formula) = guess::formula(seen, period, rule, effort) {
            match verify(formula, run.clone(), effort)? {
                Verdict::Unproved => {}
                verdict => return Ok(verdict),
            }
        }
        pictures[..(multiple + 1) * PICTURES[0]].fill_with(Pattern::new);
    }
    Ok(Verdict::Unproved)
}

/// Tries to prove a formula whose first picture is the run's present one.
fn verify(formula: Formula, mut run: Scout, effort: &mut Effort<'_>) -> Result<Verdict> {
    let start = run.time;
    let most = (run.reach.generations.saturating_sub(start) / formula.period) as i64;
    let Some(timetable) = Timetable::of(&formula, most - 1, effort) else {
        return Ok(Verdict::Unproved);
    };
    let time_of = |picture: i64| start + picture as u64 * formula.period;
    let mut agrees = |run: &mut Scout, n: i64| -> Result<bool> {
        Ok(run.picture(time_of(n), effort)?.is_some_and(|picture| formula.is(n, &picture)))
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
    match flyby::first_doubt(&formula, &timetable, effort) {
        // A meeting that was cut short is in doubt too.
        Some(picture) => effort.check().map(|()| Verdict::HoldsUntil(time_of(picture))),
        None => Ok(Verdict::Proved(formula.after(calm).into(), proved.into())),
    }
}
