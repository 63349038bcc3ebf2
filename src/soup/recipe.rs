//! [`Soup`]: a few words that stand for the same random cells everywhere.

use std::fmt;
use std::str::FromStr;

use super::random::Random;
use super::symmetry::SoupSymmetry;
use crate::error::{Error, Result};
use crate::geometry::{Cell, Rect};
use crate::pattern::Pattern;
use crate::quadtree::Canvas;
use crate::universe::{Control, Options, Universe};

/// A recipe for random cells, which are the same on every machine and in every release.
///
/// | It parses from and prints as | Meaning |
/// | --- | --- |
/// | `soup:C1:k_shown29034` | Catagolue's soup of that [symmetry](SoupSymmetry) and name |
/// | `soup:1024x768:7` | 1,024 cells wide and 768 high, from the seed 7, at density one half |
/// | `soup:1024x768:7:0.37` | The same at another density, which may be written `37%` |
///
/// `8x32`, `4x64`, `2x128` and `1x256` are symmetries. For a random soup of such a size, write a
/// leading zero: `soup:08x32:7`.
///
/// ```
/// use lifeplane::soup::{Soup, SoupSymmetry};
/// use lifeplane::{Control, Options};
///
/// let soup = Soup::named(SoupSymmetry::C1, "k_shown0");
/// assert_eq!(soup, "soup:C1:k_shown0".parse()?);
/// assert!(soup.to_pattern()?.contains((1, 0)));
///
/// let large = Soup::random(256, 128, 7, 0.37)?;
/// assert_eq!(large.to_string(), "soup:256x128:7:0.37");
/// large.to_universe(Options::new(), &Control::new())?.advance(100)?;
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Soup(SoupRecipe);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum SoupRecipe {
    Named(SoupSymmetry, String),
    Random(Random),
}

impl Soup {
    pub(crate) const PREFIX: &str = "soup:";

    /// Catagolue's soup of this name, which is a census's seed followed by an index.
    pub fn named(symmetry: SoupSymmetry, name: impl Into<String>) -> Self {
        Self(SoupRecipe::Named(symmetry, name.into()))
    }

    /// A rectangle with its top left corner at `(0, 0)`, in which each cell is alive with the
    /// chance `density`, rounded to nine decimal places.
    ///
    /// Row by row, each cell takes the next output of SplitMix64 started at `seed`, and is alive if
    /// that is below ⌊density × 2^64⌋.
    ///
    /// # Errors
    ///
    /// [`Error::Soup`] unless it has from 1 to 2^36 cells, and a density from 0 to 1.
    pub fn random(width: u32, height: u32, seed: u64, density: f64) -> Result<Self> {
        let random = Random::new(width, height, seed, density).map_err(|reason| Error::Soup {
            soup: format!("{}{width}x{height}:{seed}:{density}", Self::PREFIX),
            reason: reason.into(),
        })?;
        Ok(Self(SoupRecipe::Random(random)))
    }

    /// Its cells, as a set. A large soup is far cheaper as a [universe](Self::to_universe).
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] or [`Error::Limit`] if they would not fit in the default budget.
    pub fn to_pattern(&self) -> Result<Pattern> {
        match &self.0 {
            SoupRecipe::Named(symmetry, name) => {
                Ok(cells_of(*symmetry, name).into_iter().collect())
            }
            SoupRecipe::Random(_) => {
                self.to_universe(Options::new(), &Control::new())?.to_pattern()
            }
        }
    }

    /// A universe that holds the soup and is named after it. On a bounded grid the soup is centred.
    /// `control` is looked at once in 2^18 cells.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], [`Error::Stopped`] or [`Error::BoundedHashLife`].
    pub fn to_universe(&self, options: Options, control: &Control<'_>) -> Result<Universe> {
        let mut universe = match &self.0 {
            SoupRecipe::Named(symmetry, name) => placed(&cells_of(*symmetry, name), options)?,
            SoupRecipe::Random(random) => Universe::drawn(random.frame(), options, |budget| {
                random.draw(budget, control.brake)
            })?,
        };
        universe.metadata_mut().name = Some(self.to_string());
        Ok(universe)
    }
}

/// A universe of some cells, which on a bounded grid are centred.
pub(super) fn placed(cells: &[Cell], options: Options) -> Result<Universe> {
    let frame = Rect::enclosing(cells.iter().copied()).unwrap_or(Rect::new(0, 0, 0, 0));
    let framed = cells.iter().map(|at| Cell::new(at.x - frame.x(), at.y - frame.y()));
    Universe::drawn(frame, options, |budget| Canvas::of_cells(framed, budget))
}

pub(super) fn cells_of(symmetry: SoupSymmetry, name: &str) -> Vec<Cell> {
    let mut cells = Vec::new();
    symmetry.fill(name, &mut cells);
    cells
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match &self.0 {
            SoupRecipe::Named(symmetry, name) => format!("{}{symmetry}:{name}", Self::PREFIX),
            SoupRecipe::Random(random) => format!("{}{random}", Self::PREFIX),
        })
    }
}

/// Fails with [`Error::Soup`] or [`Error::UnknownSymmetry`].
impl FromStr for Soup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORMS: &str = "expected soup:SYMMETRY:NAME or soup:WIDTHxHEIGHT:SEED[:DENSITY], such \
                             as soup:C1:k_abc12 or soup:1024x1024:7";
        let refusal = |reason: &str| Error::Soup { soup: text.into(), reason: reason.into() };
        let parts = text.strip_prefix(Self::PREFIX).and_then(|rest| rest.split_once(':'));
        let (shape, rest) = parts.ok_or_else(|| refusal(FORMS))?;
        match shape.parse() {
            Ok(symmetry) => Ok(Self::named(symmetry, rest)),
            Err(unknown) if shape.starts_with(char::is_alphabetic) => Err(unknown),
            Err(_) => {
                let (width, height) = shape.split_once(['x', 'X']).ok_or_else(|| refusal(FORMS))?;
                Ok(Self(SoupRecipe::Random(Random::parse(width, height, rest).map_err(refusal)?)))
            }
        }
    }
}
