//! Finding and replacing an object in a pattern of any size.

use std::borrow::Cow;
use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::{Control, Universe};
use crate::engine::Simulation;
use crate::error::Result;
use crate::geometry::{Symmetry, Vector, Zone};
use crate::hash::HashSet;
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::quadtree::{Canvas, Figure, SetOperation, Template, Tree, Workbench};
use crate::rule::{Rule, Topology};

/// An object that has not repeated within so many generations, or cell-generations, has one phase.
const LONGEST_PERIOD: u64 = 4096;
const MOST_WORK: u64 = 1 << 20;

/// Where an object was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The leftmost column of its cells.
    pub x: BigInt,
    /// Their top row.
    pub y: BigInt,
    /// The generations by which the object is advanced there.
    pub phase: u64,
    /// How it is turned after that.
    pub symmetry: Symmetry,
}

/// All the places where an object was found: see [`Universe::find`].
#[derive(Clone)]
pub struct Matches(Vec<(u64, Symmetry, Tree)>);

impl Matches {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.0.iter().map(|(.., places)| places.population()).sum()
    }

    /// The places, worked out one at a time. They come by phase and symmetry, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = Match> {
        self.0.iter().flat_map(|&(phase, symmetry, ref places)| {
            // A place is kept as the corner of the dead cells round the object.
            places.cells().map(move |(x, y)| Match { x: x + 1u8, y: y + 1u8, phase, symmetry })
        })
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches").field("count", &self.count()).finish_non_exhaustive()
    }
}

/// An object in one phase and orientation.
struct Variant {
    phase: u64,
    symmetry: Symmetry,
    /// The corner of the dead cells round it, and its own cells from there.
    corner: Vector,
    live: Template,
}

impl Variant {
    fn new(cells: &Pattern, phase: u64, symmetry: Symmetry, budget: Budget) -> Result<Self> {
        let turned = cells.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
        let zone = turned.map(Zone::at).reduce(Zone::union);
        let corner = zone.map_or((0, 0), |zone| zone.inflated(1).min);
        Ok(Self { phase, symmetry, corner, live: placed(cells, symmetry, corner, budget)? })
    }
}

/// Cells that are turned, and then placed from a corner.
fn placed(cells: &Pattern, symmetry: Symmetry, corner: Vector, budget: Budget) -> Result<Template> {
    let turned = cells.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
    Template::new(turned.map(|(x, y)| (x - corner.0, y - corner.1)), budget)
}

/// A universe of the object alone. A tree takes a small part of the memory of a second set.
fn alone(object: &Pattern, rule: Rule, budget: Budget) -> Result<Universe> {
    let tree = Canvas::of_cells(object.iter(), budget)?.into_tree()?;
    Ok(Universe::of(Simulation::new(Pattern::new(), rule, budget, None).with_other_cells(tree)))
}

/// The generations after which an object has its shape again, if that is soon enough.
fn period(
    object: &Pattern,
    rule: Rule,
    budget: Budget,
    control: &Control<'_>,
) -> Result<Option<u64>> {
    // Further out, a phase might not be a `Pattern`.
    let is_near = object.iter().all(|it| it.x.unsigned_abs().max(it.y.unsigned_abs()) < 1 << 61);
    let population = object.population() as u64;
    if !is_near || population > MOST_WORK {
        return Ok(None);
    }
    let shape =
        |cells: &Pattern| Variant::new(cells, 0, Symmetry::Identity, budget).map(|it| it.live);
    let (first, mut work) = (shape(object)?, population);
    let mut later = alone(object, rule, budget)?;
    for time in 1..=LONGEST_PERIOD {
        control.check()?;
        later.advance(1)?;
        let now = later.small_population();
        if now == population
            && time.is_multiple_of(rule.beat())
            && shape(&later.to_pattern()?)? == first
        {
            return Ok(Some(time));
        }
        work += now;
        if now == 0 || work > MOST_WORK {
            break;
        }
    }
    Ok(None)
}

impl Universe {
    /// Finds an object in each of its phases, and in each orientation that the rule treats alike.
    ///
    /// It is found where its cells are alive and every other cell that touches them is dead, though
    /// not across the seams of a torus. One that does not repeat within 4,096 generations has only
    /// the phase given. The cost follows the distinct parts of the pattern, however many matches
    /// there are.
    ///
    /// ```
    /// use lifeplane::{Control, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let glider = "bo$2bo$3o!".parse::<Universe>()?.to_pattern()?;
    /// let gliders = gun.after(3 * 10u64.pow(18))?.find(&glider, &Control::new())?;
    /// assert_eq!(gliders.count(), 10u64.pow(17).into());
    /// assert_eq!(gliders.iter().take(5).count(), 5);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory) or [`Error::Stopped`](crate::Error::Stopped).
    pub fn find(&self, object: &Pattern, control: &Control<'_>) -> Result<Matches> {
        let room = self.room_beside(&[object]);
        self.find_variants(self.variants(object, room, control)?, room, control)
    }

    /// Like [`find`](Self::find), only in the phase and orientation given.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    pub fn find_exact(&self, object: &Pattern, control: &Control<'_>) -> Result<Matches> {
        let room = self.room_beside(&[object]);
        self.find_variants(vec![Variant::new(object, 0, Symmetry::Identity, room)?], room, control)
    }

    /// The distinct variants of an object, in each phase and each symmetry of the rule.
    fn variants(
        &self,
        object: &Pattern,
        budget: Budget,
        control: &Control<'_>,
    ) -> Result<Vec<Variant>> {
        let rule = self.present_rule().on(Topology::INFINITE);
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        let mut room = budget;
        let mut add = |cells: &Pattern, phase: u64| -> Result<()> {
            for symmetry in rule.symmetries() {
                control.check()?;
                let variant = Variant::new(cells, phase, symmetry, room)?;
                if seen.insert(variant.live.clone()) {
                    room = room.less(2 * variant.live.memory_used());
                    all.push(variant);
                }
            }
            Ok(())
        };
        add(object, 0)?;
        if let Some(period) = period(object, rule, budget, control)? {
            let mut later = alone(object, rule, budget)?;
            for phase in (0..period).step_by(rule.beat() as usize).skip(1) {
                later.advance(rule.beat())?;
                add(&later.to_pattern()?, phase)?;
            }
        }
        Ok(all)
    }

    /// The memory for the templates of some objects, and as much again for matching them.
    fn room_beside(&self, objects: &[&Pattern]) -> Budget {
        self.working_room().less(objects.iter().map(|it| it.memory_used()).sum()).divided_by(2)
    }

    fn find_variants(
        &self,
        all: Vec<Variant>,
        room: Budget,
        control: &Control<'_>,
    ) -> Result<Matches> {
        let (mut bench, own) = self.workbench(control)?;
        let found = all.into_iter().map(|variant| {
            let places = bench.matches(own, &variant.live, room)?;
            Ok((variant.phase, variant.symmetry, bench.export(places)?))
        });
        found.collect::<Result<_>>().map(Matches)
    }

    /// All the old objects are taken away first, so no new one is cut by a neighbour's removal.
    pub(super) fn replace(
        &self,
        bench: &mut Workbench<'_>,
        own: Figure,
        old: &Pattern,
        new: &Pattern,
        control: &Control<'_>,
    ) -> Result<Figure> {
        let rule = self.present_rule().on(Topology::INFINITE);
        let (mut rest, mut added) = (own, Figure::EMPTY);
        let (room, mut new, mut phase) = (self.room_beside(&[old, new]), Cow::Borrowed(new), 0);
        for variant in self.variants(old, room, control)? {
            while phase < variant.phase {
                control.check()?;
                room.check(new.memory_used())?;
                new.to_mut().step_within(&rule.after(phase), room)?;
                phase += 1;
            }
            let places = bench.matches(own, &variant.live, room)?;
            let olds = bench.stamped(places, &variant.live)?;
            let stamp = placed(&new, variant.symmetry, variant.corner, room)?;
            let news = bench.stamped(places, &stamp)?;
            rest = bench.combined(rest, SetOperation::Difference, olds)?;
            added = bench.combined(added, SetOperation::Union, news)?;
        }
        bench.combined(rest, SetOperation::Union, added)
    }
}
