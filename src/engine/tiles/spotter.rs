//! Finding ships on the tiles, when there are enough to pay for the search.
//!
//! Nothing here can make a result wrong: whatever is launched too soon is landed again before the
//! next step. Now and then a *probe* looks at a few busy tiles, which tells what share of the work
//! is ships. Once that waste adds up to the cost of looking at them all, a *round* does so. Cells
//! that are no known ship are sometimes run on their own, which is how new kinds are learnt.

use std::ops::RangeInclusive;

use super::field::Field;
use super::fleet::Fleet;
use super::layout::TileId;
use crate::engine::frame::Frame;
use crate::engine::ships::{Catalogue, LONGEST_SIDE, Sighting, likely_ships};
use crate::geometry::Vector;
use crate::platform::ones_of;
use crate::quadtree::Patch;
use crate::rule::Rule;

/// What things cost, in visits to a tile.
const LOOK_COST: u64 = 6;
const TRIAL_COST: u64 = 100;
const LAUNCH_COST: u64 = 100;

/// A probe looks at every so many busy tiles, up to a limit.
const PROBE_STRIDE: usize = 4;
const TILES_PER_PROBE: usize = 16;

/// A run with fewer visits than this is too short for any search, and may yet leave the tiles.
const FIRST_PROBE: u64 = 5000;

/// The work between two probes, in probes. It is least after one that saw ships, and then doubles.
const PAUSES: RangeInclusive<u64> = 6..=48;

/// Ships are taken only from a frame that has nothing else, but for what its border cuts through.
const CUT_DEPTH: usize = 7;

/// The most looks between two trials of unknown cells. Each trial in vain makes them rarer.
const MOST_LOOKS_PER_TRIAL: u32 = 128;

#[derive(Clone, Default)]
pub(super) struct Spotter {
    rule: Rule,
    /// The tiles that the present round has still to look at.
    pending: Vec<TileId>,
    /// The ships that it has launched.
    launched: usize,
    /// The field's visits at the last probe and at the next.
    probes: (u64, u64),
    pause: u64,
    /// The visits that have probably gone on ships since the last round.
    waste: u64,
    /// The looks since the last trial, and those that the next one takes.
    looks: (u32, u32),
    sightings: Vec<Sighting>,
    /// The work so far, in visits to a tile.
    pub(super) work: u64,
}

impl Spotter {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, probes: (0, FIRST_PROBE), pause: *PAUSES.start(), ..Self::default() }
    }

    pub(super) fn is_probe_due(&self, field: &Field) -> bool {
        field.visits >= self.probes.1
    }

    /// Samples the tiles of the last step, and starts a round if that would pay.
    pub(super) fn probe(&mut self, field: &mut Field, fleet: &mut Fleet) {
        let (busy, work) = (field.busy_tiles(), self.work);
        let stride = busy.div_ceil(TILES_PER_PROBE).max(PROBE_STRIDE.min(busy)).max(1);
        let tiles = field.visited().skip(field.visits as usize % stride).step_by(stride);
        let (mut looks, mut hits) = (0, 0);
        for tile in tiles.collect::<Vec<_>>() {
            if let Some((frame, corner)) = field.frame_from(tile).filter(|it| !it.0.is_empty()) {
                looks += 1;
                // Something small that is busy on its own is likely a ship, and worth a trial now.
                if frame.patch(corner).zone().is_some_and(|zone| zone.side() <= LONGEST_SIDE) {
                    self.looks.0 = u32::MAX;
                }
                hits += u64::from(self.look(frame, corner, CUT_DEPTH, field, fleet));
            }
        }
        self.waste += (field.visits - self.probes.0) * hits / looks.max(1);
        self.pause = if hits > 0 { *PAUSES.start() } else { (2 * self.pause).min(*PAUSES.end()) };
        self.probes = (field.visits, field.visits + self.pause * (self.work - work).max(LOOK_COST));
        if hits > 0 && self.waste > busy as u64 * LOOK_COST {
            self.start_round(field.visited());
        }
    }

    pub(super) fn start_round(&mut self, tiles: impl Iterator<Item = TileId>) {
        self.pending.extend(tiles);
        (self.launched, self.waste) = (0, 0);
    }

    /// Trials in vain say nothing of the cells that evolve from those tried.
    pub(super) fn renew_curiosity(&mut self) {
        self.looks = (0, 0);
    }

    pub(super) fn is_on_a_round(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Launches the ships on up to `most` more tiles of the round.
    pub(super) fn go_on(&mut self, most: usize, field: &mut Field, fleet: &mut Fleet) {
        for _ in 0..most.min(self.pending.len()) {
            let Some((frame, corner)) = self.pending.pop().and_then(|tile| field.frame_from(tile))
            else {
                continue;
            };
            if self.look(frame, corner, CUT_DEPTH, field, fleet) {
                let launched = self.launch(corner, field, fleet);
                // The tiles that hold the cells exist, so this cannot fail.
                _ = field.erase(launched.patch(corner));
            }
        }
        if self.pending.is_empty() && self.launched > field.map.len() / 16 {
            field.sweep_soon();
        }
    }

    /// Launches the ships of a patch that is on its way to the tiles, if it has nothing else, and
    /// returns the cells that are left.
    pub(super) fn intercept(
        &mut self,
        patch: Patch<'_>,
        field: &mut Field,
        fleet: &mut Fleet,
    ) -> Frame {
        let corner = (patch.x, patch.y);
        let frame = Frame::of(patch, corner);
        let is_all_ships = self.look(frame, corner, 0, field, fleet);
        if is_all_ships { frame ^ self.launch(corner, field, fleet) } else { frame }
    }

    /// Launches the last sightings, and returns the cells of those that flew.
    fn launch(&mut self, corner: Vector, field: &mut Field, fleet: &mut Fleet) -> Frame {
        let mut launched = Frame::EMPTY;
        for &sighting in &self.sightings {
            self.work += LAUNCH_COST;
            if fleet.launch(sighting, field) {
                launched.draw(fleet.roster.catalogue.patch_of(sighting), corner);
                self.launched += 1;
            }
        }
        launched
    }

    /// Whether a frame has ships with room to fly, and nothing else more than `depth` cells inside its border.
    fn look(
        &mut self,
        frame: Frame,
        corner: Vector,
        depth: usize,
        field: &mut Field,
        fleet: &mut Fleet,
    ) -> bool {
        self.work += LOOK_COST;
        self.looks.0 = self.looks.0.saturating_add(1);
        loop {
            let catalogue = &mut fleet.roster.catalogue;
            let Err(stranger) = self.recognise(frame, depth, catalogue) else {
                self.sightings.retain_mut(|sighting| {
                    sighting.corner = (corner.0 + sighting.corner.0, corner.1 + sighting.corner.1);
                    fleet.has_room(*sighting, field)
                });
                return !self.sightings.is_empty();
            };
            if self.looks.0 < self.looks.1 || catalogue.is_full() {
                return false;
            }
            self.work += TRIAL_COST;
            let mut ships = likely_ships(frame, stranger, |cells| field.evolved(cells));
            if ships.find_map(|ship| catalogue.learn(&ship, &self.rule)).is_none() {
                self.looks = (0, (self.looks.1 + self.looks.1 / 8 + 1).min(MOST_LOOKS_PER_TRIAL));
                return false;
            }
            self.looks.1 /= 2;
        }
    }

    /// Lists the known ships of a frame, or gives a cell that is too far inside to be left over.
    fn recognise(
        &mut self,
        mut frame: Frame,
        depth: usize,
        catalogue: &Catalogue,
    ) -> Result<(), Vector> {
        self.sightings.clear();
        let inside = depth..frame.0.len() - depth;
        for y in ones_of(frame.occupied_rows().into()) {
            while frame.0[y] != 0 {
                let x = frame.0[y].trailing_zeros();
                if let Some(sighting) = catalogue.recognise(&frame, x, y) {
                    frame = frame ^ Frame::of(catalogue.patch_of(sighting), (0, 0));
                    self.sightings.push(sighting);
                } else if inside.contains(&y) && inside.contains(&(x as usize)) {
                    return Err((x.into(), y as i128));
                } else {
                    frame.0[y] ^= 1 << x;
                }
            }
        }
        Ok(())
    }
}
