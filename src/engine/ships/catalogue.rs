//! Bitmaps of the ships that fly, by which they are recognised and drawn.

use std::sync::Arc;

use crate::engine::frame::Frame;
use crate::flight::{self, Course, Shapes, Time, floor_div};
use crate::geometry::{Cell, Vector, Zone};
use crate::hash::HashMap;
use crate::platform::{Brake, Budget, Effort};
use crate::quadtree::Patch;
use crate::rule::Rule;

/// The longest period of a ship that flies.
pub(crate) const LONGEST_PERIOD: u64 = 32;

/// The longest side of its hull. A frame then holds it for a whole step, with room to spoil.
pub(crate) const LONGEST_SIDE: i128 = 17;

/// Each kind slows the search for ships, and each velocity the search for meetings.
const MOST_KINDS: usize = 64;

/// About how many generations lie between two cuts of a ship's way.
const LEG: Time = 128;

const OPENINGS: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KindId(pub(crate) u8);

/// One phase of a ship.
pub(crate) struct Sprite {
    corner: Vector,
    width: u32,
    rows: Vec<u32>,
    pub(crate) population: u64,
    /// How many of its cells were alive in the phase before.
    pub(crate) survivors: u64,
}

impl Sprite {
    fn of(cells: &[Cell], before: &[Cell]) -> Option<Self> {
        let Zone { min, max } = Zone::around(cells.iter().copied())?;
        let mut rows = vec![0; (max.1 - min.1 + 1) as usize];
        for cell in cells {
            rows[(i128::from(cell.y) - min.1) as usize] |= 1 << (i128::from(cell.x) - min.0);
        }
        let width = (max.0 - min.0 + 1) as u32;
        let survivors =
            cells.iter().filter(|cell| before.binary_search(cell).is_ok()).count() as u64;
        Some(Self { corner: min, width, rows, population: cells.len() as u64, survivors })
    }

    /// Every opening that it can have, whatever lies outside its box.
    fn openings(&self) -> impl Iterator<Item = usize> {
        let first = self.rows[0].trailing_zeros();
        let of = |rows: &[u32]| opening(&Frame::of(Patch { x: 0, y: 0, rows }, (0, 0)), first, 0);
        let (own, inside) = (of(&self.rows), of(&vec![(1 << self.width) - 1; self.rows.len()]));
        let outside = !inside & (OPENINGS - 1);
        let subsets =
            std::iter::successors(Some(outside), move |&it| Some(it.checked_sub(1)? & outside));
        subsets.map(move |others| own | others)
    }

    /// The left edge of its box, if a frame has just these cells there, the first of them at `(x, y)`.
    fn place_in(&self, frame: &Frame, x: u32, y: usize) -> Option<u32> {
        let left = x.checked_sub(self.rows[0].trailing_zeros())?;
        let rows = frame.0.get(y..y + self.rows.len())?;
        let is_same = |(cells, row): (&u32, &u32)| cells >> left & ((1 << self.width) - 1) == *row;
        rows.iter().zip(&self.rows).all(is_same).then_some(left)
    }
}

pub(crate) struct Kind {
    sprites: Vec<Sprite>,
    /// Its course, for each phase that it may have at time 0.
    pub(crate) courses: Vec<Course>,
    displacement: Vector,
}

impl Kind {
    pub(crate) fn period(&self) -> usize {
        self.sprites.len()
    }

    /// Its cells so many generations after its first phase.
    pub(crate) fn patch_at(&self, time: Time) -> Patch<'_> {
        let (laps, sprite) = self.sprite_at(time);
        let (x, y) = (laps * self.displacement.0, laps * self.displacement.1);
        Patch { x: x + sprite.corner.0, y: y + sprite.corner.1, rows: &sprite.rows }
    }

    /// The whole periods in a time, and the phase after it.
    pub(crate) fn sprite_at(&self, time: Time) -> (i128, &Sprite) {
        let laps = floor_div(time, self.period() as Time);
        (laps, &self.sprites[(time - laps * self.period() as Time) as usize])
    }
}

/// The cells within two of `(x, y)` that come after it in reading order, as twelve bits.
#[inline]
fn opening(frame: &Frame, x: u32, y: usize) -> usize {
    let five = |y| frame.0.get(y).map_or(0, |&row| (u64::from(row) << 2 >> x) as usize & 31);
    five(y) >> 3 | five(y + 1) << 2 | five(y + 2) << 7
}

/// A ship's whole path: its kind, its phase at time 0, and how far it then lay from the kind's own
/// cells of that phase.
#[derive(Clone, Copy)]
pub(crate) struct Voyage {
    pub(crate) kind: KindId,
    pub(crate) lead: u8,
    pub(crate) offset: Vector,
}

/// What the ships share that pass through the very same cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Way(KindId, Vector);

/// A ship that has been recognised.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(crate) kind: KindId,
    pub(crate) phase: usize,
    /// The top left corner of its box.
    pub(crate) corner: Vector,
}

#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    kinds: Vec<Arc<Kind>>,
    /// A bit for each [`opening`] with which a known ship can start.
    openings: Vec<u64>,
    /// The kind and phase of each sprite, by its rows.
    by_rows: HashMap<Vec<u32>, (KindId, usize)>,
}

impl Catalogue {
    pub(crate) fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[usize::from(id.0)]
    }

    pub(crate) fn is_full(&self) -> bool {
        self.kinds.len() == MOST_KINDS
    }

    pub(crate) fn patch_of(&self, sighting: Sighting) -> Patch<'_> {
        let (x, y) = sighting.corner;
        Patch { x, y, rows: &self.kind(sighting.kind).sprites[sighting.phase].rows }
    }

    /// The path of a ship that is seen at some time.
    pub(crate) fn voyage_of(
        &self,
        Sighting { kind, phase, corner }: Sighting,
        time: Time,
    ) -> Voyage {
        let period = self.kind(kind).period() as Time;
        let behind = phase as Time - time;
        let lead = (behind - floor_div(behind, period) * period) as u8;
        let unmoved = self.patch_at(Voyage { kind, lead, offset: (0, 0) }, time);
        Voyage { kind, lead, offset: (corner.0 - unmoved.x, corner.1 - unmoved.y) }
    }

    pub(crate) fn course(&self, Voyage { kind, lead, offset }: Voyage) -> Course {
        self.kind(kind).courses[usize::from(lead)].moved(offset)
    }

    pub(crate) fn patch_at(&self, Voyage { kind, lead, offset }: Voyage, time: Time) -> Patch<'_> {
        self.kind(kind).patch_at(time + Time::from(lead)).moved(offset.0, offset.1)
    }

    /// The way of a ship, and how many generations it is along that at time 0.
    pub(crate) fn way(&self, Voyage { kind, lead, offset }: Voyage) -> (Way, Time) {
        let (period, (dx, dy)) = (self.kind(kind).period() as Time, self.kind(kind).displacement);
        let (along, step) = if dx == 0 { (offset.1, dy) } else { (offset.0, dx) };
        let laps = floor_div(along * step.signum(), step.abs());
        (Way(kind, (offset.0 - laps * dx, offset.1 - laps * dy)), Time::from(lead) + period * laps)
    }

    /// The inverse of [`way`](Self::way).
    pub(crate) fn voyage_on(&self, Way(kind, (x, y)): Way, age: Time) -> Voyage {
        let (period, (dx, dy)) = (self.kind(kind).period() as Time, self.kind(kind).displacement);
        let laps = floor_div(age, period);
        Voyage { kind, lead: (age - laps * period) as u8, offset: (x + laps * dx, y + laps * dy) }
    }

    /// The last time up to `time` at which a ship is at a *cut*, and the next. All the ships of one
    /// way have their cuts in the same places, and are in their first phase there.
    pub(crate) fn cuts_around(&self, voyage: Voyage, time: Time) -> (Time, Time) {
        let (period, (_, age)) = (self.kind(voyage.kind).period() as Time, self.way(voyage));
        let leg = period * floor_div(LEG, period);
        let last = leg * floor_div(age + time, leg) - age;
        (last, last + leg)
    }

    /// The known ship that a patch is, if that has no empty row, nor an empty column at its left.
    #[inline(always)]
    pub(crate) fn identify(&self, Patch { x, y, rows }: Patch<'_>) -> Option<Sighting> {
        let &(kind, phase) = self.by_rows.get(rows)?;
        Some(Sighting { kind, phase, corner: (x, y) })
    }

    /// The largest known ship whose first cell in reading order is at `(x, y)` of a frame.
    #[inline]
    pub(crate) fn recognise(&self, frame: &Frame, x: u32, y: usize) -> Option<Sighting> {
        let opening = opening(frame, x, y);
        self.openings.get(opening / 64).filter(|&&word| word >> (opening % 64) & 1 == 1)?;
        let (mut largest, mut population) = (None, 0);
        for (id, kind) in (0..).zip(&self.kinds) {
            for (phase, sprite) in kind.sprites.iter().enumerate() {
                if let Some(left) = sprite.place_in(frame, x, y)
                    && sprite.population > population
                {
                    let corner = (left.into(), y as i128);
                    largest = Some(Sighting { kind: KindId(id), phase, corner });
                    population = sprite.population;
                }
            }
        }
        largest
    }

    /// Adds the cells of a frame, if they are a new ship that is small and quick enough.
    pub(crate) fn learn(&mut self, frame: &Frame, rule: &Rule) -> Option<()> {
        let cells = frame.patch((0, 0)).narrowed_cells();
        let effort = &mut Effort::new(Brake::NONE, Budget::UNLIMITED);
        let shape = Shapes::new(*rule).ship(&flight::sorted(cells), LONGEST_PERIOD, effort)?.shape;
        let courses = shape.courses().to_vec();
        let is_small = courses.iter().all(|it| it.hull.side() <= LONGEST_SIDE);
        let (phases, (dx, dy)) = (&shape.phases, shape.displacement);
        let last: Vec<Cell> = flight::shifted(phases.last()?, (-dx, -dy)).collect();
        let pairs = phases.iter().zip([&last].into_iter().chain(phases));
        let sprites = pairs.map(|(now, before)| is_small.then(|| Sprite::of(now, before))?);
        let sprites: Vec<_> = sprites.collect::<Option<_>>()?;
        let is_new = !self.by_rows.contains_key(&sprites[0].rows);
        let displacement = (dx.into(), dy.into());
        (is_new && !self.is_full()).then(|| {
            self.openings.resize(OPENINGS / 64, 0);
            for opening in sprites.iter().flat_map(Sprite::openings) {
                self.openings[opening / 64] |= 1 << (opening % 64);
            }
            let id = KindId(self.kinds.len() as u8);
            self.by_rows.extend(
                sprites.iter().enumerate().map(|(phase, it)| (it.rows.clone(), (id, phase))),
            );
            self.kinds.push(Arc::new(Kind { sprites, courses, displacement }));
        })
    }
}
