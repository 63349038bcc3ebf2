//! Finding and replacing an object in a pattern of any size.

use std::borrow::Cow;
use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::variants::{Passage, Pose, Variant, placed, variants};
use super::{Control, Universe};
use crate::error::Result;
use crate::flight::{compass, lane_and_time};
use crate::geometry::Symmetry;
use crate::pattern::Pattern;
use crate::platform::Budget;
use crate::quadtree::{Figure, SetOperation, Tree, Workbench};
use crate::rule::{Rule, Topology};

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
    /// If it is a ship, the point of the compass that it heads for, with north at the top.
    pub direction: Option<&'static str>,
    /// If it is a ship, the path that it flies on. Ships of one kind, direction and lane pass
    /// through the very same cells.
    ///
    /// It is `dy·x - dx·y` for the ship's displacement and its top left corner in a standard phase:
    /// `x - y` for a glider that heads south-east. A ship that moves 2 cells a period, such as
    /// the lightweight spaceship, has 2 lanes in each row, and so on.
    pub lane: Option<BigInt>,
    /// If it is a ship, the generation at which it passes the column 0 in that phase, or the row 0
    /// if it heads more steeply than a diagonal. On one lane, each ship follows another by the
    /// difference of their times.
    ///
    /// Neither this nor the lane changes as it flies, or depends on how the object was given.
    pub time: Option<BigInt>,
}

/// All the places where an object was found: see [`Universe::find`].
#[derive(Clone)]
pub struct Matches {
    places: Vec<(Pose, Tree)>,
    generation: BigInt,
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.places.iter().map(|(_, places)| places.population()).sum()
    }

    /// The places, worked out one at a time. They come by phase and symmetry, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = Match> {
        self.places.iter().flat_map(move |&(Pose { phase, symmetry, passage }, ref places)| {
            places.cells().map(move |(x, y)| {
                // A place is kept as the corner of the dead cells round the object.
                let (x, y) = (x + 1u8, y + 1u8);
                let flight = passage.map(|Passage { displacement, period, offset, delay }| {
                    let (corner, then) = ((&x + offset.0, &y + offset.1), &self.generation + delay);
                    lane_and_time(corner, then, displacement, period)
                });
                let direction = passage.and_then(|it| compass(it.displacement));
                let (lane, time) = flight.unzip();
                Match { x, y, phase, symmetry, direction, lane, time }
            })
        })
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matches").field("count", &self.count()).finish_non_exhaustive()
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
        let (room, rule) = (self.room_beside(&[object]), self.rule_on_the_plane());
        self.find_variants(
            variants(object, rule, &rule.symmetries(), room, control)?,
            room,
            control,
        )
    }

    /// Like [`find`](Self::find), only in the phase and orientation given.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    pub fn find_exact(&self, object: &Pattern, control: &Control<'_>) -> Result<Matches> {
        let (room, rule) = (self.room_beside(&[object]), self.rule_on_the_plane());
        let mut phases = variants(object, rule, &[Symmetry::Identity], room, control)?;
        phases.truncate(1);
        self.find_variants(phases, room, control)
    }

    fn rule_on_the_plane(&self) -> Rule {
        self.present_rule().on(Topology::INFINITE)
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
            Ok((variant.pose, bench.export(places)?))
        });
        Ok(Matches { places: found.collect::<Result<_>>()?, generation: self.generation().into() })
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
        let rule = self.rule_on_the_plane();
        let (mut rest, mut added) = (own, Figure::EMPTY);
        let (room, mut new, mut phase) = (self.room_beside(&[old, new]), Cow::Borrowed(new), 0);
        for variant in variants(old, rule, &rule.symmetries(), room, control)? {
            while phase < variant.pose.phase {
                control.check()?;
                room.check(new.memory_used())?;
                new.to_mut().step_within(&rule.after(phase), room)?;
                phase += 1;
            }
            let places = bench.matches(own, &variant.live, room)?;
            let olds = bench.stamped(places, &variant.live)?;
            let stamp = placed(&new, variant.pose.symmetry, variant.corner, room)?;
            let news = bench.stamped(places, &stamp)?;
            rest = bench.combined(rest, SetOperation::Difference, olds)?;
            added = bench.combined(added, SetOperation::Union, news)?;
        }
        bench.combined(rest, SetOperation::Union, added)
    }
}
