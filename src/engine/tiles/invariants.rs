//! What holds between any two steps, and a slow check of it for tests.
//!
//! 1. **The map.** A slot has a position exactly if the districts list it there. Links lead to the
//!    neighbours by position. The stand-in for absent tiles and all free slots are empty.
//! 2. **Sleep.** A tile that is neither awake nor wanted already holds its next state, or is absent
//!    and stays empty, provided that the coming step is as long as the last from the same phase.
//! 3. **Counts.** The tallies and the roster give the true population. In particular no cell is
//!    both on a tile and in a ship, or in two ships.
//! 4. **Meetings.** Of two ships that will come within reach, one is due by then.
//! 5. **Districts.** A cruising ship, or one ahead of it on its lane, is due by the time that it
//!    comes within reach of any district of which the fleet has heard.
//! 6. **The agenda** has an entry no later than the first ship that is due.
//! 7. **Convoys.** No cell neighbours three ships, so any of them can land without the others.

use std::collections::{HashMap, HashSet};

use super::Tiles;
use super::field::Field;
use super::fleet::Watch;
use super::layout::{Phase, TileId};
use crate::flight::{Course, FOREVER};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::quadtree::Patch;

/// Adds the cells of a patch, which must all be new.
fn collect(patch: Patch<'_>, cells: &mut Pattern) -> crate::error::Result<()> {
    patch.cells().for_each(|(x, y)| assert!(cells.insert(Cell::narrowed(x, y).unwrap())));
    Ok(())
}

impl Field {
    fn cells(&self) -> Pattern {
        let mut cells = Pattern::new();
        self.for_each_patch(None, &mut |patch| collect(patch, &mut cells)).unwrap();
        cells
    }

    fn check_map(&self) {
        let map = &self.map;
        let listed = map.districts().flat_map(|district| map.residents(district).unwrap().concat());
        assert_eq!(listed.filter(|&tile| tile != TileId::ABSENT).count(), map.len());
        for (tile, position) in map.iter() {
            assert_eq!(map.get(position), Some(tile));
            for phase in [Phase::Even, Phase::Odd] {
                let beside = map.neighbours(position, phase).map(|it| map.get(it));
                let links = map.links[phase as usize][tile.slot()];
                assert_eq!(links.neighbours, beside.map(Option::unwrap_or_default));
                assert!(
                    (0..3).all(|side| (links.absent >> side & 1 == 1) == beside[side].is_none())
                );
            }
        }
        for slot in (0..map.positions.len()).filter(|&slot| map.positions[slot].is_none()) {
            assert!(map.planes.iter().all(|plane| plane[slot].is_empty()));
        }
    }

    fn check_sleep(&self) {
        let Some((generations, _)) = self.last_steps[self.phase as usize] else { return };
        let (mut dozing, mut wakeful) = (self.clone(), self.clone());
        wakeful.last_steps = [None; 2];
        if dozing.step(generations, false).is_ok() && wakeful.step(generations, false).is_ok() {
            assert_eq!(dozing.cells(), wakeful.cells());
        }
    }
}

impl Tiles {
    /// Checks all the invariants, and returns the live cells.
    pub(super) fn checked_cells(&self) -> Pattern {
        self.field.check_map();
        self.field.check_sleep();
        self.check_promises();
        self.check_convoys();
        let mut cells = Pattern::new();
        self.for_each_patch(None, &mut |patch| collect(patch, &mut cells)).unwrap();
        assert_eq!(self.population(), cells.population() as u64);
        cells
    }

    fn check_convoys(&self) {
        let mut ships_beside = HashMap::<_, u32>::new();
        let count = |_: &_, ship: Patch<'_>| {
            let mut aura = HashSet::new();
            ship.cells().for_each(|(x, y)| aura.extend((0..9).map(|it| (x + it % 3, y + it / 3))));
            aura.into_iter().for_each(|cell| *ships_beside.entry(cell).or_default() += 1);
            Ok(())
        };
        self.fleet.roster.for_each_ship(None, count).unwrap();
        assert!(ships_beside.values().all(|&ships| ships < 3));
    }

    fn check_promises(&self) {
        let (roster, map) = (&self.fleet.roster, &self.field.map);
        let arrival = |a: Course, b| a.times_near(b, roster.time..=FOREVER).map(|it| *it.start());
        let ships: Vec<_> = roster.iter().map(|(_, it)| (it, roster.course(it.voyage))).collect();
        let cruising = || ships.iter().filter(|(ship, _)| ship.watch == Watch::Cruising);
        for &(ship, course) in &ships {
            assert!(self.fleet.calm_until() <= ship.due().max(roster.time));
            for &(other, theirs) in ships.iter().filter(|it| it.1.velocity != course.velocity) {
                let due = ship.meeting.min(other.meeting);
                assert!(arrival(course, theirs).is_none_or(|meeting| due <= meeting));
            }
        }
        let known = map.districts().filter(|district| !map.changed_districts.contains(district));
        for place in known.map(|district| Course::still(district.sphere())) {
            for &(_, course) in cruising() {
                let Some(own_arrival) = arrival(course, place) else { continue };
                assert!(cruising().any(|&(ship, ahead)| {
                    ahead.velocity == course.velocity
                        && ship.inspection <= own_arrival
                        && arrival(ahead.standard(), place).is_some()
                }));
            }
        }
    }
}
