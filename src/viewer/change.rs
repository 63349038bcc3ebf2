//! Edits of more than a stroke, and the clips that they move about.

use num_bigint::{BigInt, BigUint};

use crate::error::Result;
use crate::geometry::{BigRect, Symmetry};
use crate::layers::Layer;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Universe;

/// An edit, which is made whole or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Takes away all that lies in a rectangle.
    Clear(BigRect),
    /// Adds the cells of another universe.
    Paste(Box<Universe>),
    /// Turns all that lies in a rectangle, and puts its new corner at a place.
    Move(BigRect, Symmetry, (BigInt, BigInt)),
    /// Changes the rule. Cells that would lie outside its grid are first centred.
    Rule(Box<Rule>),
}

impl Change {
    pub(super) fn apply(self, universe: &Universe) -> Result<Universe> {
        match self {
            Self::Clear(window) => universe.cleared(&window),
            // Walls can be seen only with history.
            Self::Paste(cells) if cells.simulation().has_walls() => {
                let mut recording = universe.clone();
                recording.set_history(true)?;
                &recording | &cells
            }
            Self::Paste(cells) => universe | &cells,
            Self::Move(window, symmetry, (x, y)) => {
                let clip = Clip::new(universe, &window)?.turned(symmetry)?;
                &universe.cleared(&window)? | &clip.cells.translated(x, y)?
            }
            Self::Rule(rule) => {
                let mut changed = universe.clone();
                changed.set_rule(*rule)?;
                let Some(bounds) = changed.bounds().filter(|_| rule.is_bounded()) else {
                    return Ok(changed);
                };
                let centring = |at: BigInt, side: BigUint| -at - BigInt::from(side / 2u8);
                let (dx, dy) =
                    (centring(bounds.x, bounds.width), centring(bounds.y, bounds.height));
                changed.translated(0, 0).or_else(|_| changed.translated(dx, dy))
            }
        }
    }
}

/// A piece of a pattern, with its layers. It lies on the plane, in a frame whose corner is (0, 0).
pub(super) struct Clip {
    pub(super) cells: Universe,
    pub(super) frame: BigRect,
}

impl Clip {
    pub(super) fn new(universe: &Universe, window: &BigRect) -> Result<Self> {
        let options = universe.resources().history(universe.has_history());
        let plane = Universe::new_with(Pattern::new(), Rule::LIFE, options)?;
        let cells = (&plane | &universe.cropped(window.clone())?)?;
        let cells = cells.translated(-&window.x, -&window.y)?;
        Ok(Self { cells, frame: BigRect::new(0, 0, window.width.clone(), window.height.clone()) })
    }

    pub(super) fn turned(self, symmetry: Symmetry) -> Result<Self> {
        let BigRect { width, height, .. } = self.frame;
        let image = |x: i64, y: i64| symmetry.apply((x, y)).expect("it is next to the origin");
        let (across, down) = (image(1, 0), image(0, 1));
        let (right, bottom) = (BigInt::from(width) - 1, BigInt::from(height) - 1);
        // Where the far corner of the frame goes.
        let far: [BigInt; 2] =
            [&right * across.x + &bottom * down.x, &right * across.y + &bottom * down.y];
        let [width, height] = far.each_ref().map(|at| at.magnitude() + 1u8);
        let [dx, dy] = far.map(|at| (-at).max(BigInt::ZERO));
        let cells = self.cells.transformed(symmetry)?.translated(dx, dy)?;
        Ok(Self { cells, frame: BigRect::new(0, 0, width, height) })
    }
}

/// A universe that was loaded with history, which it keeps only if its file had some.
///
/// # Errors
///
/// As for [`Universe::set_history`].
pub fn without_blank_history(mut universe: Universe) -> Result<Universe> {
    let layers = universe.simulation().layers()?;
    universe.set_history(Layer::ALL.into_iter().any(|layer| layers.has(layer)))?;
    Ok(universe)
}
