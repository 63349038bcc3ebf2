//! The cells that a picture should take in.

use super::ships::bounds_without_ships;
use super::style::{Framing, Style};
use crate::error::Result;
use crate::geometry::BigRect;
use crate::universe::{Control, Edit, Universe};

/// Ships this near to the core stay in the frame, so that a gun is seen to fire.
const REACH: u8 = 32;

impl Style {
    /// The bounds to [fit](super::Camera::fitting) a camera to, by this style's [`Framing`].
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`](crate::Error::Stopped) or
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn bounds(&self, universe: &Universe, control: &Control<'_>) -> Result<Option<BigRect>> {
        let is_bounded = universe.rule().is_bounded();
        match self.frame {
            Framing::All if self.edge && is_bounded => {
                Ok(Some(with_grid(universe, extent(universe)?)))
            }
            Framing::Core if !is_bounded => core(universe, control),
            _ => extent(universe),
        }
    }
}

/// The bounds of the live cells, and of any history.
fn extent(universe: &Universe) -> Result<Option<BigRect>> {
    Ok(universe.recorded_states()?.map_or_else(|| universe.bounds(), |states| states.all.bounds()))
}

fn with_grid(universe: &Universe, bounds: Option<BigRect>) -> BigRect {
    let grid = universe.rule().topology();
    let mut all = bounds.unwrap_or_else(|| BigRect::new(-8, -8, 16u8, 16u8));
    if let Some(range) = grid.x.range() {
        (all.x, all.width) = (range.start.into(), range.end.abs_diff(range.start).into());
    }
    if let Some(range) = grid.y.range() {
        (all.y, all.height) = (range.start.into(), range.end.abs_diff(range.start).into());
    }
    all
}

fn core(universe: &Universe, control: &Control<'_>) -> Result<Option<BigRect>> {
    let found = bounds_without_ships(universe, control.brake)?;
    let Some(BigRect { x, y, width, height }) = found else { return extent(universe) };
    let (width, height) = (width + 2 * REACH, height + 2 * REACH);
    let near = BigRect { x: x - REACH, y: y - REACH, width, height };
    let all = extent(universe)?;
    if all.clone().is_some_and(|all| all.union(near.clone()) == near) {
        return Ok(all);
    }
    extent(&universe.edited(Edit::Crop(near), control)?)
}
