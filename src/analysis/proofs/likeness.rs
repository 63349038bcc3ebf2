//! Comparing whole patterns of any size, without listing their cells.

use std::borrow::Borrow;

use crate::engine::cycles::{self, Witness};
use crate::error::Result;
use crate::flight::free_part;
use crate::geometry::Rect;
use crate::platform::Effort;
use crate::universe::Universe;

/// The bounds of a pattern that is being searched, with their corner at 0 along a finite axis.
pub(crate) fn outline(universe: &Universe) -> Rect {
    let bounds = universe.bounds().and_then(|bounds| bounds.to_rect()).unwrap_or_default();
    let (x, y) = free_part(bounds.corner.into(), &universe.rule());
    Rect::new(x, y, bounds.width() as u64, bounds.height() as u64)
}

/// A state that later ones are compared with.
pub(crate) struct Earlier {
    pub(crate) outline: Rect,
    witness: Witness,
}

impl Earlier {
    pub(crate) fn of(universe: &Universe) -> Self {
        Self { outline: outline(universe), witness: Witness::default() }
    }

    /// How far a state of the same population lies from this one, if it has the same cells. `own`
    /// gives this state's, if they are needed.
    pub(crate) fn shift_to<U: Borrow<Universe>>(
        &mut self,
        own: impl FnOnce() -> Result<U>,
        (now, to): (&Universe, Rect),
        effort: &Effort<'_>,
    ) -> Result<Option<(i64, i64)>> {
        let (from, corner) = (self.outline, |it: Rect| (it.x().into(), it.y().into()));
        let own = || cycles::copy((own()?.borrow().board(), corner(from)), effort);
        let is_same = (from.width(), from.height()) == (to.width(), to.height())
            && self.witness.is_same(own, (now.board(), corner(to)), effort)?;
        Ok(is_same.then(|| (to.x() - from.x(), to.y() - from.y())))
    }
}
