//! The first generation from which every later one is just the final bodies.
//!
//! Call a generation *explained* if it equals the bodies, each run backwards on its own. The next
//! one is then explained too, unless the bodies *interfere*: they overlap, or together they do not
//! evolve as they would apart. So after the last interference, what is explained stays so, and
//! bisection finds where that starts. Before it, nothing can be concluded from an explained
//! generation: two ships may exchange a spark, and fly on as if they had never met.
//!
//! Bodies of one velocity never interfere, since the proof saw them through a whole period. The
//! last interference is therefore among the few times at which a ship is near something else.

use super::crowd::Crowd;
use crate::error::Result;
use crate::flight::{Body, Shapes, Time};
use crate::pattern::Pattern;
use crate::platform::{Budget, Effort};
use crate::rule::Rule;
use crate::universe::Universe;

/// The universe as it was at some time.
pub(crate) type Snapshot = (u64, Universe);

/// The bodies that a pattern consists of at `time`, and ever after.
pub(crate) struct Ash {
    pub(crate) bodies: Vec<Body>,
    pub(crate) shapes: Shapes,
    pub(crate) time: u64,
    pub(crate) period: u64,
}

impl Ash {
    /// The lifespan, and the universe then. The snapshots are in order, from generation 0.
    pub(crate) fn lifespan(
        &self,
        snapshots: &[Snapshot],
        effort: &mut Effort<'_>,
    ) -> Result<Option<Snapshot>> {
        let (mut earliest, mut latest) = (0, self.time);
        for (time, universe) in snapshots.iter().rev() {
            if !self.explains(universe, *time)? {
                earliest = time + 1;
                break;
            }
        }
        let Some(calm) =
            self.calm_since(earliest, snapshots[0].1.present_rule().after(self.time), effort)
        else {
            return Ok(None);
        };
        earliest = calm;
        let before = snapshots.partition_point(|&(time, _)| time <= earliest) - 1;
        let (mut time, mut universe) = snapshots[before].clone();
        while earliest < latest {
            let (middle, mut later) = (earliest.midpoint(latest), universe.clone());
            later.advance_under(middle - time, effort.brake)?;
            if self.explains(&later, middle)? {
                latest = middle;
            } else {
                (earliest, time, universe) = (middle + 1, middle, later);
            }
        }
        universe.advance_under(latest - time, effort.brake)?;
        Ok(Some((latest, universe)))
    }

    /// Whether the universe at an earlier time is just the bodies.
    fn explains(&self, universe: &Universe, time: u64) -> Result<bool> {
        let cells =
            || self.bodies.iter().flat_map(|body| body.cells_at(time as i64 - self.time as i64));
        if cells().count() as u64 != universe.small_population() {
            return Ok(false);
        }
        let mut unexplained = universe.to_pattern()?;
        Ok(cells().all(|cell| unexplained.remove(cell)))
    }

    /// The first time, from `earliest` on, after which the bodies never interfere.
    fn calm_since(&self, earliest: u64, rule: Rule, effort: &mut Effort<'_>) -> Option<u64> {
        let mut calm = Time::from(earliest) - Time::from(self.time);
        let mut crowd = Crowd::new(&self.bodies);
        for ship in self.bodies.iter().filter(|body| body.shape.is_ship()) {
            let meetings = crowd.meetings(ship.course(), calm..=0);
            let companions = crowd.companions(ship.course());
            effort.spend(16 + meetings.len())?;
            for (_, times) in &meetings {
                for time in (calm.max(*times.start())..=(*times.end()).min(-1)).rev() {
                    effort.spend(meetings.len())?;
                    let met = meetings.iter().filter(|(_, times)| times.contains(&time));
                    let near = met.map(|&(body, _)| body).chain(companions.iter().copied());
                    if interfere(ship, near, time as i64, rule) {
                        calm = time + 1;
                        break;
                    }
                }
            }
        }
        self.time.checked_add_signed(calm as i64)
    }
}

/// Whether the cells that a ship touches at `time` go wrong among the bodies near it, which
/// include the ship itself.
fn interfere<'a>(
    ship: &Body,
    near: impl Iterator<Item = &'a Body> + Clone,
    time: i64,
    rule: Rule,
) -> bool {
    let cells_at = |time| near.clone().flat_map(move |body| body.cells_at(time));
    let mut together: Pattern = cells_at(time).collect();
    if together.population() != cells_at(time).count()
        || together.step_within(&rule.after(time as u64), Budget::UNLIMITED).is_err()
    {
        return true;
    }
    let apart: Pattern = cells_at(time + 1).collect();
    ship.cells_at(time)
        .flat_map(|cell| rule.topology().around(cell))
        .any(|cell| together.contains(cell) != apart.contains(cell))
}
