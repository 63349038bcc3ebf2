//! Finding ships on the tiles, when there are enough to pay for the search.
//!
//! Nothing here can make a result wrong: whatever is launched too soon is landed again before the
//! next step. Now and then a *probe* looks at a few busy tiles, which tells what share of the work
//! is ships. Once that waste adds up to the cost of looking at them all, a *round* does so. Cells
//! that are no known ship are sometimes run on their own, which is how new kinds are learnt.

use super::field::Field;
use super::fleet::{Catalogue, Fleet, LONGEST_PERIOD, LONGEST_SIDE, Sighting};
use super::frame::Frame;
use super::layout::TileId;
use crate::flight::{Vector, Zone};
use crate::memory::{Budget, ones};
use crate::quadtree::Patch;
use crate::rule::Rule;

/// What things cost, in visits to a tile.
const LOOK_COST: u64 = 20;
const TRIAL_COST: u64 = 100;
const LAUNCH_COST: u64 = 100;

const TILES_PER_PROBE: usize = 16;

/// The work between two probes, in probes: after one that saw ships, and after one that did not.
const EAGER: u64 = 16;
const IDLE: u64 = 96;

/// A frame with more cells than this is taken for chaos.
const MOST_CELLS: u32 = 128;

/// Ships are taken only from a frame that has nothing else, but for what its border cuts through.
const CUT_DEPTH: usize = 7;

/// Looks that earn one trial of unknown cells, and the trials that a new spotter may make.
const LOOKS_PER_TRIAL: u32 = 32;
const FIRST_TRIALS: u32 = 8;

#[derive(Clone)]
pub(super) struct Spotter {
    rule: Rule,
    /// The tiles that the present round has still to look at.
    pending: Vec<TileId>,
    /// The ships that it has launched.
    launched: usize,
    /// The field's visits at the last probe and at the next.
    probes: (u64, u64),
    /// The visits that have probably gone on ships since the last round.
    waste: u64,
    /// Looks that have not been spent on trials.
    curiosity: u32,
    sightings: Vec<Sighting>,
    /// The work so far, in visits to a tile.
    pub(super) work: u64,
}

impl Spotter {
    pub(super) fn new(rule: Rule) -> Self {
        Self {
            rule,
            pending: Vec::new(),
            launched: 0,
            probes: (0, EAGER * TILES_PER_PROBE as u64 * LOOK_COST),
            waste: 0,
            curiosity: FIRST_TRIALS * LOOKS_PER_TRIAL,
            sightings: Vec::new(),
            work: 0,
        }
    }

    pub(super) fn is_probe_due(&self, field: &Field) -> bool {
        field.visits >= self.probes.1
    }

    /// Samples the tiles of the last step, and starts a round if that would pay.
    pub(super) fn probe(&mut self, field: &mut Field, catalogue: &mut Catalogue) {
        let (busy, work) = (field.busy_tiles(), self.work);
        self.curiosity = self.curiosity.max(LOOKS_PER_TRIAL);
        let stride = busy.div_ceil(TILES_PER_PROBE).max(1);
        let tiles = busy_tiles(field).skip(field.visits as usize % stride).step_by(stride);
        let (mut looks, mut hits) = (0, 0);
        for tile in tiles.collect::<Vec<_>>() {
            let frame = field.frame_from(tile).map_or(Frame::EMPTY, |(frame, _)| frame);
            if !frame.is_empty() {
                looks += 1;
                hits += u64::from(self.look(frame, CUT_DEPTH, field, catalogue));
            }
        }
        let share = |whole: u64| whole * hits / looks.max(1);
        self.waste += share(field.visits - self.probes.0);
        let cost = (self.work - work).max(TILES_PER_PROBE as u64 * LOOK_COST / 2);
        self.probes = (field.visits, field.visits + cost * if hits > 0 { EAGER } else { IDLE });
        // A ship keeps about three tiles busy.
        if hits > 0 && self.waste > busy as u64 * LOOK_COST + share(busy as u64) * LAUNCH_COST / 3 {
            self.start_round(busy_tiles(field));
        }
    }

    pub(super) fn start_round(&mut self, tiles: impl Iterator<Item = TileId>) {
        self.pending.extend(tiles);
        (self.launched, self.waste) = (0, 0);
    }

    pub(super) fn is_on_a_round(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Launches the ships on up to `most` more tiles of the round.
    pub(super) fn go_on(
        &mut self,
        most: usize,
        field: &mut Field,
        fleet: &mut Fleet,
        budget: Budget,
    ) {
        for _ in 0..most.min(self.pending.len()) {
            let Some((frame, corner)) = self.pending.pop().and_then(|tile| field.frame_from(tile))
            else {
                continue;
            };
            if self.look(frame, CUT_DEPTH, field, &mut fleet.roster.catalogue) {
                let launched = self.launch(corner, field, fleet, budget);
                // The tiles that hold the cells exist, so this cannot fail.
                _ = field.erase(launched.patch(corner));
            }
        }
        if self.pending.is_empty() && self.launched > field.map.len() / 16 {
            // A ship's cells are gone from both planes, and its tiles asleep, after three steps.
            field.sweep_after(3 * field.busy_tiles() as u64);
        }
    }

    /// Launches the ships of a patch that is on its way to the tiles, if it has nothing else, and
    /// returns the cells that are left.
    pub(super) fn intercept(
        &mut self,
        patch: Patch<'_>,
        field: &mut Field,
        fleet: &mut Fleet,
        budget: Budget,
    ) -> Frame {
        let corner = (patch.x, patch.y);
        let frame = Frame::of(patch, corner);
        let is_all_ships = self.look(frame, 0, field, &mut fleet.roster.catalogue);
        if is_all_ships { frame ^ self.launch(corner, field, fleet, budget) } else { frame }
    }

    /// Launches the last sightings, and returns the cells of those that flew.
    fn launch(
        &mut self,
        corner: Vector,
        field: &mut Field,
        fleet: &mut Fleet,
        budget: Budget,
    ) -> Frame {
        let mut launched = Frame::EMPTY;
        for &sighting in &self.sightings {
            let mut placed = sighting;
            placed.corner = (corner.0 + sighting.corner.0, corner.1 + sighting.corner.1);
            self.work += LAUNCH_COST;
            if fleet.launch(placed, field, budget) {
                launched.draw(fleet.roster.catalogue.patch_of(sighting), (0, 0));
                self.launched += 1;
            }
        }
        launched
    }

    /// Whether a frame has ships, and nothing else more than `depth` cells inside its border.
    fn look(
        &mut self,
        frame: Frame,
        depth: usize,
        field: &mut Field,
        catalogue: &mut Catalogue,
    ) -> bool {
        self.work += LOOK_COST;
        self.curiosity = (self.curiosity + 1).min(FIRST_TRIALS * LOOKS_PER_TRIAL);
        if frame.population() > MOST_CELLS {
            return false;
        }
        loop {
            let Err(stranger) = self.recognise(frame, depth, catalogue) else {
                return !self.sightings.is_empty();
            };
            if self.curiosity < LOOKS_PER_TRIAL || catalogue.is_full() {
                return false;
            }
            self.work += TRIAL_COST;
            // Sparks may be a few cells from their ship.
            let mut groups = [1, 2, 3].map(|hop| frame.joined_to(stranger, hop)).to_vec();
            groups.dedup();
            let mut ships = groups.iter().filter(|&&group| seems_a_ship(group, field));
            if ships.find_map(|group| catalogue.learn(group, &self.rule)).is_none() {
                self.curiosity -= LOOKS_PER_TRIAL;
                return false;
            }
        }
    }

    /// Lists the known ships of a frame, or gives a cell that is too far inside to be left over.
    #[expect(clippy::result_large_err, reason = "the error is as common as the success")]
    fn recognise(
        &mut self,
        mut frame: Frame,
        depth: usize,
        catalogue: &Catalogue,
    ) -> Result<(), Frame> {
        self.sightings.clear();
        let inside = depth..frame.0.len() - depth;
        for y in 0..frame.0.len() {
            while frame.0[y] != 0 {
                let x = frame.0[y].trailing_zeros();
                if let Some(sighting) = catalogue.recognise(&frame, x, y) {
                    frame = frame ^ Frame::of(catalogue.patch_of(sighting), (0, 0));
                    self.sightings.push(sighting);
                } else if inside.contains(&y) && inside.contains(&(x as usize)) {
                    return Err(Frame::of(Patch { x: x.into(), y: y as i128, rows: &[1] }, (0, 0)));
                } else {
                    frame.0[y] ^= 1 << x;
                }
            }
        }
        Ok(())
    }
}

fn busy_tiles(field: &Field) -> impl Iterator<Item = TileId> {
    field.queue.iter().flat_map(|group| {
        ones(std::slice::from_ref(&group.members)).map(|at| TileId((group.first + at) as u32))
    })
}

/// A quick test of whether cells come back displaced, which spares the exact one most of its work.
fn seems_a_ship(cells: Frame, field: &mut Field) -> bool {
    let centred = |cells: Frame| {
        let zone: Zone = cells.patch((0, 0)).zone().filter(|zone| zone.side() <= LONGEST_SIDE)?;
        let corner = Frame::corner_around(zone);
        Some((Frame::of(cells.patch((0, 0)), corner), corner))
    };
    let Some((first, _)) = centred(cells) else { return false };
    let (mut cells, mut travel) = (first, (0, 0));
    for _ in 0..LONGEST_PERIOD {
        let Some((next, (dx, dy))) = centred(field.evolved(cells)) else { return false };
        (cells, travel) = (next, (travel.0 + dx, travel.1 + dy));
        if cells == first {
            return travel != (0, 0);
        }
    }
    false
}
