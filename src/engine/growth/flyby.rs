//! Running a far meeting where and when it happens, without waiting for it.
//!
//! Without its visitors, the formula is proved by the induction. So it is enough that each visitor
//! goes on as it would alone, and leaves the rest as it would be, in every generation. That is run
//! for the first picture and for those of its meetings. In any other, its surroundings are those of
//! the picture before.

use super::formula::{Formula, moved, wide};
use super::timetable::Timetable;
use crate::flight::across_seams;
use crate::hash::HashSet;
use crate::pattern::Pattern;
use crate::platform::Effort;

/// The cell-generations that all the meetings may take: about a second.
const MOST_WORK: usize = 30_000_000;

/// A cell is stepped in its part and in the whole, and then compared: about so many visits to a tile.
const COST_PER_CELL: usize = 4;

/// Where the first meeting starts that is not shown to be harmless.
pub(super) fn first_doubt(
    formula: &Formula,
    timetable: &Timetable,
    effort: &mut Effort<'_>,
) -> Option<i64> {
    let visitors = timetable.visits.iter().map(|&(visitor, _)| visitor).collect();
    let mut check = Check { formula, visitors, work: 0, effort };
    let mut done = HashSet::default();
    let doubt = timetable.visits.iter().find(|(visitor, times)| {
        let mut pictures = [timetable.calm].into_iter().chain(times.start() - 1..=times.end() + 1);
        !pictures.all(|n| !done.insert((*visitor, n)) || check.passes(*visitor, n) == Some(true))
    });
    doubt.map(|(_, times)| *times.start())
}

struct Check<'a, 'b> {
    formula: &'a Formula,
    visitors: HashSet<usize>,
    work: usize,
    effort: &'a mut Effort<'b>,
}

impl Check<'_, '_> {
    /// Whether the visitors round one of them are untouched, and touch nothing, from picture `n`
    /// to the next.
    fn passes(&mut self, visitor: usize, n: i64) -> Option<bool> {
        let Formula { rule, period, cores, .. } = self.formula;
        let zone_of = |core: usize| cores[core].zone.moved(wide(cores[core].travel, n));
        let cells_of =
            |core: usize| cores[core].cells.iter().map(move |&it| moved(it, cores[core].travel, n));
        // What the cut spoils cannot get to what the visitor can touch.
        let window = across_seams(zone_of(visitor).inflated(2 * i128::from(*period)), rule);
        let guests: Vec<_> =
            self.visitors.iter().copied().filter(|&it| zone_of(it).distance(window) <= 0).collect();

        let mut parts: Vec<Pattern> =
            guests.iter().map(|&guest| cells_of(guest).collect()).collect();
        parts.push(self.formula.cells(n, window, &|core| !self.visitors.contains(&core)).collect());
        let mut whole: Pattern = parts.iter().flatten().collect();
        for generation in 0..=*period {
            if generation > 0 {
                self.work += 2 * whole.population();
                self.effort
                    .spend(COST_PER_CELL * whole.population())
                    .filter(|()| self.work <= MOST_WORK)?;
                for pattern in parts.iter_mut().chain([&mut whole]) {
                    pattern.step_within(&rule.after(generation - 1), self.effort.budget).ok()?;
                }
            }
            let apart = parts.iter().map(Pattern::population).sum::<usize>();
            if apart != whole.population() || parts.iter().flatten().collect::<Pattern>() != whole {
                return Some(false);
            }
        }
        Some(true)
    }
}
