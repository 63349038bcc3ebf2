//! The box round a gun: all that lives near its cores in a period, but for the ships that have left.

use crate::error::Result;
use crate::geometry::{Cell, Zone};
use crate::universe::Universe;

pub(super) struct GunBox {
    /// All that the cores can reach in a period. Nothing else comes there but their streams.
    surroundings: Vec<Zone>,
    pub(super) zone: Option<Zone>,
}

impl GunBox {
    pub(super) fn new(surroundings: Vec<Zone>) -> Self {
        Self { surroundings, zone: None }
    }

    /// Takes each generation in turn. After the first, the box can gain only the cells that touch it,
    /// unless they cross a seam.
    pub(super) fn observe(
        &mut self,
        universe: &Universe,
        has_left: impl Fn(Cell) -> bool,
    ) -> Result<()> {
        let holds = |zone: Zone, cell: Cell| zone.distance(Zone::of(cell)) <= 0;
        let windows = match self.zone {
            Some(zone) if !universe.rule().is_bounded() => sides(zone.inflated(1)),
            _ => self.surroundings.clone(),
        };
        for window in windows {
            for cell in universe.window(window.into())? {
                if self.zone.is_none_or(|zone| !holds(zone, cell))
                    && self.surroundings.iter().any(|&zone| holds(zone, cell))
                    && !has_left(cell)
                {
                    self.zone = self.zone.into_iter().chain([Zone::of(cell)]).reduce(Zone::union);
                }
            }
        }
        Ok(())
    }
}

/// The outermost rows and columns.
fn sides(Zone { min, max }: Zone) -> Vec<Zone> {
    let corners = [(max.0, min.1), (min.0, max.1)];
    corners.into_iter().flat_map(|it| [Zone { min, max: it }, Zone { min: it, max }]).collect()
}
