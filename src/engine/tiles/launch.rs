//! Moving ships between the tiles and the [`Fleet`].

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::fleet::{Fleet, Ship};
use super::map::{District, Position, TileId};
use super::{MARGIN, Phase, Tiles};
use crate::error::Result;
use crate::geometry::Cell;
use crate::quadtree::Patch;
use crate::rule::Topology;

/// The most tiles and cells that are examined as one ship.
const MOST_TILES: usize = 12;
const MOST_CELLS: u64 = 64;

/// Ships are launched only this near the origin, so that their arithmetic cannot overflow.
const FARTHEST: u64 = 1 << 60;

impl Tiles {
    /// Launches every ship that has room round it. The wanted tiles must exist.
    pub(super) fn launch_ships(&mut self) {
        let planes_are_a_step_apart =
            self.last_steps[self.phase.other() as usize] == Some(MARGIN) && self.edited.is_none();
        if !planes_are_a_step_apart || self.topology != Topology::INFINITE {
            return;
        }
        let corners = self.workers[0].woken.iter().filter(|&tile| {
            tile != TileId::ABSENT
                && self.map.links[Phase::Odd as usize][tile.slot()].absent == 0b111
        });
        let ships: Vec<(Ship, Vec<Position>)> = corners
            .filter_map(|corner| self.island(corner))
            .filter_map(|island| Some((self.ship_on(&island)?, island)))
            .take(Fleet::CAPACITY - self.fleet.len())
            .collect();

        let mut leaving = HashMap::<District, u8, FxBuildHasher>::default();
        for position in ships.iter().flat_map(|(_, island)| island) {
            *leaving.entry(position.district()).or_default() += 1;
        }
        let is_vacated =
            |district| self.map.tiles_in(district) == leaving.get(&district).copied().unwrap_or(0);
        let ships: Vec<_> = (ships.into_iter())
            .filter(|(ship, _)| ship.surroundings(self.fleet.time).all(is_vacated))
            .collect();
        for (ship, island) in ships {
            self.fleet.launch(ship);
            for tile in island.into_iter().filter_map(|position| self.map.remove(position)) {
                self.workers[0].woken.remove(tile);
            }
        }
    }

    /// The tiles that are joined to `first`, if they are few and it comes first among them.
    fn island(&self, first: TileId) -> Option<Vec<Position>> {
        let (mut island, mut searched) = (vec![self.map.positions[first.slot()]?], 0);
        while let Some(&position) = island.get(searched) {
            for beside in position.around() {
                if !island.contains(&beside) && self.map.get(beside).is_some() {
                    if beside < island[0] || island.len() == MOST_TILES {
                        return None;
                    }
                    island.push(beside);
                }
            }
            searched += 1;
        }
        Some(island)
    }

    fn ship_on(&self, island: &[Position]) -> Option<Ship> {
        let cells_in = |phase: Phase| {
            let mut cells = Vec::new();
            for &position in island {
                let block = &self.map.planes[phase as usize][self.map.get(position)?.slot()];
                if cells.len() as u64 + block.population() > MOST_CELLS {
                    return None;
                }
                let columns = self.map.x.pieces(position.x, phase).next()?;
                let rows = self.map.y.pieces(position.y, phase).next()?;
                if columns.at.unsigned_abs().max(rows.at.unsigned_abs()) > FARTHEST.into() {
                    return None;
                }
                let (x, y) = (columns.at - i128::from(MARGIN), rows.at - i128::from(MARGIN));
                let patch =
                    Patch { x, y, rows: &std::array::from_fn::<_, 32, _>(|y| block.row(y)) };
                patch.for_each_cell(|x, y| cells.extend(Cell::narrowed(x, y)));
            }
            cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            Some(cells)
        };
        Ship::between(&cells_in(self.phase.other())?, &cells_in(self.phase)?, self.fleet.time)
    }

    /// Lands the ships that cannot fly a step of this length, and returns whether there were any.
    pub(super) fn land_ships_in_danger(&mut self, generations: u32) -> Result<bool> {
        if self.fleet.is_empty() {
            return Ok(false);
        }
        if generations != MARGIN {
            return self.land_all_ships().map(|()| true);
        }
        let ships = self.fleet.in_danger(|district| self.map.tiles_in(district) > 0);
        ships.iter().try_for_each(|&ship| self.land(ship))?;
        Ok(!ships.is_empty())
    }

    pub(super) fn land_all_ships(&mut self) -> Result<()> {
        (0..self.fleet.len()).rev().try_for_each(|ship| self.land(ship))
    }

    /// On failure the ship is still in the fleet, and not on the tiles.
    fn land(&mut self, ship: usize) -> Result<()> {
        let cells = self.fleet.cells_of(ship);
        cells.iter().try_for_each(|&cell| self.combine(cell.into(), |row, _| row))?;
        self.fleet.remove(ship);
        cells.iter().try_for_each(|&cell| self.combine(cell.into(), |row, cells| row | cells))
    }
}
