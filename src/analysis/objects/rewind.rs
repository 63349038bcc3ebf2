//! Running objects backwards.
//!
//! Life cannot be run backwards, but one object on its own can: its past is its future, some
//! periods earlier. The union of those pasts is a true past only if they leave each other alone, so
//! it is run forwards again and compared. That goes in ever longer stages, so that a collision is
//! found before the wreck has run for long, and bisection then says when it is.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, Signed, ToPrimitive, Zero};

use super::separation::unwrapped;
use super::{Cycles, find};
use crate::analysis::answers::census::Object;
use crate::engine::Engine;
use crate::error::{Error, Result, check_generation};
use crate::flight::{REACH, free_part};
use crate::pattern::Pattern;
use crate::rule::{Extent, Topology};
use crate::universe::{Control, Edit, Universe};

/// Each stage ends so many times as far back as the last.
const GROWTH: u8 = 16;

/// Objects within `i64` seldom meet after 2^64 generations, so the rest is one stage.
const LAST_STAGE_BITS: u64 = 64;

impl Universe {
    /// A copy as it was so many generations ago, with each of its [objects](Self::objects) run
    /// backwards on its own. The result is checked to lead to these cells.
    ///
    /// The generation goes back too, as far as 0. Under a rule that strobes it ends at 1 instead if
    /// the cells are those of an odd one.
    ///
    /// ```
    /// use lifeplane::Universe;
    ///
    /// let glider: Universe = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.rewound(4_000_000u32)?, glider.translated(-1_000_000, -1_000_000)?);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Collision`], [`Limit::Generations`](crate::Limit::Generations), or as for
    /// [`objects`](Self::objects).
    pub fn rewound(&self, generations: impl Into<BigUint>) -> Result<Self> {
        self.rewound_controlled(generations, &mut Control::new())
    }

    /// Like [`rewound`](Self::rewound), unless `control` stops it.
    ///
    /// # Errors
    ///
    /// As for [`rewound`](Self::rewound), or [`Error::Stopped`].
    pub fn rewound_controlled(
        &self,
        generations: impl Into<BigUint>,
        control: &mut Control<'_>,
    ) -> Result<Self> {
        rewind(self, &generations.into(), control)
    }
}

impl Pattern {
    /// A copy as it was so many generations of Conway's Life ago, with each of its
    /// [objects](Self::objects) run backwards on its own.
    ///
    /// # Errors
    ///
    /// As for [`Universe::rewound`], which takes any rule, and [`Universe::to_pattern`].
    pub fn rewound(&self, generations: u64) -> Result<Self> {
        Universe::from(self.clone()).rewound(generations)?.to_pattern()
    }
}

fn rewind(present: &Universe, back: &BigUint, control: &mut Control<'_>) -> Result<Universe> {
    check_generation(back)?;
    if back.is_zero() {
        return Ok(present.clone());
    }
    present.check_for_analysis()?;
    let mut blank = present.restarted_with(Pattern::new(), present.working_room().divided_by(4));
    blank.set_engine(Engine::Auto)?;
    let past = Past { objects: find(present, Cycles::Whole, control)?, blank };
    let mut checked = Moment { back: BigUint::ZERO, cells: present.restarted(present.budget()) };
    while checked.back < *back {
        let is_last = checked.back.bits() > LAST_STAGE_BITS;
        let end = if is_last { back.clone() } else { (&checked.back * GROWTH).max(GROWTH.into()) };
        let earlier = past.moment(end.min(back.clone()), control)?;
        if !earlier.leads_to(&checked, control)? {
            return Err(past.collision(earlier, checked, control)?);
        }
        checked = earlier;
    }
    let before_the_start = || (back - present.generation()) % present.rule().beat();
    let generation = present.generation().checked_sub(back).unwrap_or_else(before_the_start);
    present.with_cells_of(&checked.cells, generation)
}

/// The cells so many generations back.
struct Moment {
    back: BigUint,
    cells: Universe,
}

impl Moment {
    fn leads_to(&self, later: &Self, control: &mut Control<'_>) -> Result<bool> {
        Ok(self.cells.after_controlled(&self.back - &later.back, control)? == later.cells)
    }
}

/// Some objects, and an empty universe with their rule and present generation.
struct Past {
    objects: Vec<Object>,
    blank: Universe,
}

impl Past {
    /// An object's cells so many generations back, but for the way that it went along infinite axes.
    fn phase(&self, object: &Object, back: &BigUint, control: &mut Control<'_>) -> Result<Pattern> {
        let (rule, ahead) =
            (self.blank.rule(), (object.period - back % object.period) % object.period);
        let crosses_the_grid = free_part(object.displacement, &rule) != object.displacement;
        let (mut cells, grid) = (object.cells.clone(), rule.topology());
        if !ahead.is_zero() {
            let mut blank = self.blank.clone();
            if crosses_the_grid {
                blank.set_rule(rule.on(Topology::INFINITE))?;
                cells = unwrapped(&cells, grid);
            }
            let alone = blank.restarted_with(cells, blank.budget());
            cells = alone.after_controlled(ahead, control)?.to_pattern()?;
        }
        if !crosses_the_grid {
            return Ok(cells);
        }
        let [dx, dy] = shift(object.period, object.displacement, back);
        let along = |at: i64, by: &BigInt, extent: Extent| match (extent, extent.range()) {
            (Extent::Wrapped(size), Some(range)) if !grid.is_twisted() => {
                ((by + at - range.start).mod_floor(&size.into()) + range.start).to_i64()
            }
            (_, Some(range)) => (by + at).to_i64().filter(|at| range.contains(at)),
            (_, None) => Some(at),
        };
        let moved = cells.iter().map(|it| along(it.x, &dx, grid.x).zip(along(it.y, &dy, grid.y)));
        // Beyond an edge it leaves no cell, so the check finds when it was last there.
        Ok(moved.flatten().collect())
    }

    /// The rest of its way.
    fn free_shift(&self, period: u64, displacement: (i64, i64), back: &BigUint) -> [BigInt; 2] {
        shift(period, free_part(displacement, &self.blank.rule()), back)
    }

    fn moment(&self, back: BigUint, control: &mut Control<'_>) -> Result<Moment> {
        let mut by_motion = BTreeMap::<_, Pattern>::new();
        for object in &self.objects {
            let phase = self.phase(object, &back, control)?;
            by_motion.entry((object.period, object.displacement)).or_default().extend(phase);
        }
        // Under a rule that strobes, this puts the background right.
        let mut cells = self.blank.after(&back % self.blank.rule().beat())?;
        for ((period, displacement), part) in by_motion {
            let [dx, dy] = self.free_shift(period, displacement, &back);
            let part = self.blank.restarted_with(part, self.blank.budget());
            let part = part.edited(Edit::Translate(dx, dy), control)?;
            cells = cells.edited(Edit::Union(&part), control)?;
        }
        Ok(Moment { back, cells })
    }

    /// What goes wrong between a moment that does not lead to a later one, and that one.
    fn collision(
        &self,
        mut bad: Moment,
        mut good: Moment,
        control: &mut Control<'_>,
    ) -> Result<Error> {
        while bad.back > &good.back + 1u8 {
            let middle = self.moment((&bad.back + &good.back) / 2u8, control)?;
            if middle.leads_to(&good, control)? {
                good = middle;
            } else {
                bad = middle;
            }
        }
        let next = bad.cells.after_controlled(1u8, control)?;
        let wrong = next.edited(Edit::SymmetricDifference(&good.cells), control)?;
        let (x, y) = wrong.board().as_tree()?.cells().next().unwrap_or_default();

        let grid = self.blank.rule().topology();
        let gap = |offset: BigInt, extent: Extent| match extent {
            Extent::Wrapped(size) => offset.abs().min(size - offset.abs()),
            _ => offset.abs(),
        };
        let mut nearest = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            let [dx, dy] = self.free_shift(object.period, object.displacement, &bad.back);
            let cells = self.phase(object, &bad.back, control)?;
            let distances = cells
                .iter()
                .map(|it| gap(&dx + it.x - &x, grid.x).max(gap(&dy + it.y - &y, grid.y)));
            nearest.extend(distances.min().map(|distance| (distance, index)));
        }
        nearest.sort_unstable();
        // Only what touches the wrong cell can have a part in it. Failing a second, it is an edge.
        let second = nearest
            .get(1)
            .filter(|(distance, _)| *distance <= REACH.into() || grid == Topology::INFINITE);
        let names = [nearest.first(), second].map(|found| match found {
            Some(&(_, index)) => {
                let Object { cells, name, apgcode, .. } = &self.objects[index];
                let place = cells.bounds().unwrap_or_default().corner;
                format!("the {} at {place}", name.unwrap_or(apgcode))
            }
            None => "the edge of the grid".into(),
        });
        Ok(Error::Collision { objects: names.join(" and "), generations: bad.back })
    }
}

/// How far an object lay from its place, when it was last in its present phase at least so many
/// generations back.
fn shift(period: u64, (dx, dy): (i64, i64), back: &BigUint) -> [BigInt; 2] {
    let periods = -BigInt::from(back.div_ceil(&period.into()));
    [dx, dy].map(|step| &periods * step)
}
