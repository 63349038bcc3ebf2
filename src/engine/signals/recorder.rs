//! Running one signal alone over the background, to make its track.
//!
//! Where a track ends, and how it is split, affects only the speed. It ends at a generation that is
//! chosen by the cells alone, so that signals with different pasts come to the same states.

use std::ops::ControlFlow;

use fearless_simd::Level;

use super::background::{Background, Surroundings};
use super::bitmap::Bitmap;
use super::memo::{Kind, Recording};
use crate::engine::frame::Frame;
use crate::engine::kernel::Kernel;
use crate::engine::ships::{Catalogue, LONGEST_SIDE, likely_ship};
use crate::flight::{REACH, Time};
use crate::geometry::{Vector, Zone};
use crate::hash::HashSet;
use crate::platform::{Budget, dispatch};
use crate::quadtree::{Canvas, Leaves};
use crate::rule::Rule;

/// The most generations of a track.
const LONGEST: usize = 384;

/// One shape in so many ends a track.
const CUT_ODDS: u64 = 32;

/// A signal that is wider than this takes more than four frames, so it is split sooner.
const WIDE: i64 = 56;
const CUT_ODDS_IF_WIDE: u64 = 4;

/// Parts that are this near would probably merge again, and stay together while they are narrow.
const NEAR: i64 = 8;
const WIDEST_GROUP: i64 = 46;

const MOST_TRIED: usize = 1 << 13;

#[derive(Clone)]
pub(super) struct Recorder {
    rule: Rule,
    kernel: Kernel,
    simd: Level,
    surroundings: Surroundings,
    /// The last result, as the kernel gave it.
    pieces: Vec<(Frame, Vector)>,
    next: Bitmap<'static>,
    recording: Recording,
    /// The hashes of some shapes that are no ship.
    not_ships: HashSet<u64>,
    /// How many frames the kernel has run.
    pub(super) frames: u64,
}

impl Recorder {
    pub(super) fn new(rule: Rule, kernel: Kernel, simd: Level) -> Self {
        let (pieces, recording, not_ships) = Default::default();
        let (surroundings, next) = (Surroundings::NONE, Bitmap::EMPTY);
        Self { rule, kernel, simd, surroundings, pieces, next, recording, not_ships, frames: 0 }
    }

    /// Whether some cells would stay as they are on an empty board.
    pub(super) fn is_still(&mut self, cells: &Bitmap<'_>) -> bool {
        self.begin();
        *self.step(cells, &Background::default()) == *cells
    }

    /// Forgets the last signal and its background.
    fn begin(&mut self) {
        self.surroundings.forget();
        self.pieces.clear();
    }

    /// The next generation of a difference, which must be the last result unless it has just begun.
    fn step(&mut self, cells: &Bitmap<'_>, background: &Background) -> &Bitmap<'static> {
        let Self { kernel, simd, surroundings, pieces, next, .. } = self;
        let mut bounds = None::<Zone<i64>>;
        dispatch!(*simd, simd => {
            // Most signals stay in one frame, and need not be drawn on it again.
            let last = pieces.pop().filter(|_| pieces.is_empty());
            pieces.clear();
            surroundings.follow(cells.zone, background);
            for &(still, corner) in &surroundings.frames {
                let cells = match last {
                    Some((frame, place)) if place == corner => frame,
                    _ => cells.frame(corner),
                };
                let later = kernel.next_rows_with(simd, &(still ^ cells).0);
                let difference = (Frame(later) ^ still) & Frame::INSIDE;
                if let Some(zone) = difference.zone().map(|it| it.moved(corner).map(|at| at as i64)) {
                    bounds = Some(bounds.map_or(zone, |it| it.union(zone)));
                    pieces.push((difference, corner));
                }
            }
            let bounds = bounds.unwrap_or(Bitmap::EMPTY.zone);
            match &pieces[..] {
                [(frame, corner)] => next.crop(bounds, frame, *corner),
                _ => next.redraw(bounds, pieces.iter().map(|(frame, corner)| frame.patch(*corner))),
            }
        });
        self.frames += surroundings.frames.len() as u64;
        next
    }

    /// Adds the cells to the catalogue if they are clear of the background, and a new kind of ship.
    pub(super) fn learn(
        &mut self,
        cells: &Bitmap<'_>,
        background: &Background,
        ships: &mut Catalogue,
    ) -> Option<()> {
        (i128::from(cells.zone.side()) <= LONGEST_SIDE && cells.sighting(ships).is_none())
            .then_some(())?;
        let corner = Frame::corner_around(cells.zone.map(i128::from));
        let frame = cells.frame(corner);
        let surroundings = (0..2 * REACH).fold(frame, |cells, _| cells.aura());
        (background.frame(corner) & surroundings).is_empty().then_some(())?;
        if self.not_ships.len() > MOST_TRIED {
            self.not_ships.clear();
        }
        self.not_ships.insert(cells.shape_hash()).then_some(())?;
        let evolved = |cells: Frame| {
            self.frames += 1;
            Frame(self.kernel.next_rows(self.simd, &cells.0))
        };
        likely_ship(frame, evolved).then(|| ships.learn(&frame, &self.rule))?
    }

    pub(super) fn record(
        &mut self,
        start: &Bitmap<'_>,
        background: &Background,
        ships: &Catalogue,
    ) -> &Recording {
        let mut track = std::mem::take(&mut self.recording);
        track.origin = start.zone.min;
        track.words.0.clear();
        track.bitmaps.clear();
        track.bitmaps.push(track.words.store(start, track.origin));
        self.begin();
        let mut voyage = start.sighting(ships).map(|it| ships.voyage_of(it, 0));
        if let Some(ship) = voyage {
            // A ship needs no kernel while it is clear of the background.
            let mut zone = start.zone;
            for time in 1..ships.cuts_around(ship, 0).1 {
                self.surroundings.follow(zone, background);
                if !self.surroundings.are_clear_of(zone) {
                    break;
                }
                let next = Bitmap::of_ship(ships.patch_at(ship, time));
                track.bitmaps.push(track.words.store(&next, track.origin));
                zone = next.zone;
            }
        }
        track.parts = loop {
            let length = track.bitmaps.len();
            let next = self.step(&track.cells_at(length - 1), background);
            track.bitmaps.push(track.words.store(next, track.origin));
            voyage =
                voyage.filter(|&it| Bitmap::of_ship(ships.patch_at(it, length as Time)) == *next);
            track.kind = voyage.map_or(Kind::Reaction, |it| Kind::Leg(it.kind));
            if next.is_empty() {
                break Vec::new();
            } else if length == 2 && track.is_repeating() {
                track.kind = if *next == track.cells_at(1) { Kind::Still } else { Kind::Blinking };
                break Vec::new();
            } else if length > 2 && track.is_repeating() {
                break clusters(next);
            } else if let Some(ship) = next.sighting(ships) {
                if ships.cuts_around(ships.voyage_of(ship, 0), 0).0 == 0 || length == LONGEST {
                    break vec![next.clone()];
                }
            } else {
                let odds = if next.zone.side() > WIDE { CUT_ODDS_IF_WIDE } else { CUT_ODDS };
                if (length >= 2 && (next.shape_hash() >> 40).is_multiple_of(odds))
                    || length == LONGEST
                {
                    break grouped(clusters(next), ships);
                }
            }
        };
        self.recording = track;
        &self.recording
    }
}

fn clusters(cells: &Bitmap<'_>) -> Vec<Bitmap<'static>> {
    let (mut canvas, mut parts) = (Canvas::new(Budget::UNLIMITED), Vec::new());
    cells.patches().try_for_each(|patch| canvas.draw(patch)).expect("it has no limit");
    _ = Leaves::from(canvas).for_each_cluster(usize::MAX, |cluster| {
        let mut part = Bitmap::EMPTY;
        part.redraw(cluster.zone().map(|at| at as i64), cluster.patches());
        parts.push(part);
        ControlFlow::Continue(())
    });
    parts
}

/// The same cells, with parts united that are near each other and no ships.
fn grouped(parts: Vec<Bitmap<'static>>, ships: &Catalogue) -> Vec<Bitmap<'static>> {
    let is_ship = |part: &Bitmap<'_>| part.sighting(ships).is_some();
    let mut groups = Vec::<Bitmap<'_>>::new();
    for mut part in parts {
        while let Some(at) = groups.iter().position(|group| {
            let (a, b) = (group.zone, part.zone);
            a.distance(b) <= NEAR
                && a.union(b).side() <= WIDEST_GROUP
                && !is_ship(group)
                && !is_ship(&part)
        }) {
            part = part.union(&groups.swap_remove(at));
        }
        groups.push(part);
    }
    groups
}
