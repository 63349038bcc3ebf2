//! Finding and replacing an object in a pattern of any size.

use std::collections::BTreeSet;
use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::{Control, Universe};
use crate::error::Result;
use crate::flight::{self, Shape, Vector, Zone};
use crate::geometry::Symmetry;
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::quadtree::{Figure, SetOperation, Tree, Workbench};
use crate::rule::{Rule, Topology};

/// An object that has not repeated within so many generations, or cell-generations, has one phase.
const LONGEST_PERIOD: u64 = 4096;
const MOST_WORK: usize = 1 << 20;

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
    /// The corner of the dead cells round it, and its own cells from there, sorted.
    corner: Vector,
    live: Vec<Vector>,
}

impl Variant {
    fn new(cells: &Pattern, phase: u64, symmetry: Symmetry) -> Option<Self> {
        let turned = cells.iter().map(|cell| symmetry.map(cell.x.into(), cell.y.into()));
        let corner =
            turned.map(|at| Zone { min: at, max: at }).reduce(Zone::union)?.inflated(1).min;
        let variant = Self { phase, symmetry, corner, live: Vec::new() };
        Some(Self { live: variant.placed(cells), ..variant })
    }

    /// Cells that are turned and placed as the object is.
    fn placed(&self, cells: &Pattern) -> Vec<Vector> {
        let turned = cells.iter().map(|cell| self.symmetry.map(cell.x.into(), cell.y.into()));
        let placed: BTreeSet<_> =
            turned.map(|(x, y)| (x - self.corner.0, y - self.corner.1)).collect();
        placed.into_iter().collect()
    }

    /// The distinct ones, in each phase and each symmetry of the rule.
    fn all(object: &Pattern, rule: &Rule) -> Vec<Self> {
        let mut work = 0;
        let step = |cells: &mut Pattern, rule: &Rule| {
            work += cells.population();
            cells.step_within(rule, Budget::UNLIMITED).ok().filter(|()| work <= MOST_WORK)
        };
        // Near the origin, no arithmetic on a small object overflows.
        let is_near =
            object.iter().all(|it| it.x.unsigned_abs().max(it.y.unsigned_abs()) < 1 << 61);
        let shape = is_near
            .then(|| Shape::of(flight::sorted(object), rule, LONGEST_PERIOD, step))
            .flatten();
        let phases = shape.map_or_else(
            || vec![object.clone()],
            |it| it.phases.into_iter().map(Pattern::from_iter).collect(),
        );
        let (symmetries, mut seen) = (rule.symmetries(), BTreeSet::new());
        let all = (0..).zip(&phases).step_by(rule.beat() as usize).flat_map(|(phase, cells)| {
            symmetries.iter().filter_map(move |&symmetry| Self::new(cells, phase, symmetry))
        });
        all.filter(|variant| seen.insert(variant.live.clone())).collect()
    }

    fn places(&self, bench: &mut Workbench<'_>, figure: Figure) -> Result<Figure> {
        let around = self
            .live
            .iter()
            .flat_map(|&(x, y)| (0..9).map(move |it| (x + it % 3 - 1, y + it / 3 - 1)));
        let dead: BTreeSet<_> =
            around.filter(|cell| self.live.binary_search(cell).is_err()).collect();
        bench.matches(figure, &self.live, &Vec::from_iter(dead))
    }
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
        self.find_variants(
            Variant::all(object, &self.present_rule().on(Topology::INFINITE)),
            control,
        )
    }

    /// Like [`find`](Self::find), only in the phase and orientation given.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    pub fn find_exact(&self, object: &Pattern, control: &Control<'_>) -> Result<Matches> {
        self.find_variants(Vec::from_iter(Variant::new(object, 0, Symmetry::Identity)), control)
    }

    fn find_variants(&self, variants: Vec<Variant>, control: &Control<'_>) -> Result<Matches> {
        let (mut bench, own) = self.workbench(control)?;
        let found = variants.into_iter().map(|variant| {
            let places = variant.places(&mut bench, own)?;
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
        let (mut new, mut phase) = (new.clone(), 0);
        for variant in Variant::all(old, &rule) {
            while phase < variant.phase {
                control.check()?;
                new.step_within(&rule.after(phase), self.working_room())?;
                phase += 1;
            }
            let places = variant.places(bench, own)?;
            let olds = bench.stamped(places, &variant.live)?;
            let news = bench.stamped(places, &variant.placed(&new))?;
            rest = bench.combined(rest, SetOperation::Difference, olds)?;
            added = bench.combined(added, SetOperation::Union, news)?;
        }
        bench.combined(rest, SetOperation::Union, added)
    }
}
