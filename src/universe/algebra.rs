//! A universe as a value: moved, turned, cut and combined without listing its cells.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Control, Universe};
use crate::engine::Simulation;
use crate::error::{Error, Result};
use crate::geometry::{BigRect, Cell, Symmetry};
use crate::layers::{Layer, Layers, combined};
use crate::pattern::Pattern;
use crate::platform::Brake;
use crate::quadtree::{Figure, SetOperation, Tree, Workbench};

/// A change to the cells of a universe: see [`Universe::edited`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit<'a> {
    /// Moves every cell rightwards and downwards.
    Translate(BigInt, BigInt),
    /// Turns or reflects them about the cell `(0, 0)`.
    Transform(Symmetry),
    /// Keeps those inside a rectangle, where they lie.
    Crop(BigRect),
    /// Adds the cells of another universe.
    Union(&'a Universe),
    /// Keeps those that another universe has too.
    Intersection(&'a Universe),
    /// Keeps those that are in just one of the two.
    SymmetricDifference(&'a Universe),
    /// Takes away the cells of another universe.
    Difference(&'a Universe),
    /// Puts the second pattern wherever the first is [found](Universe::find). It lies as it does
    /// beside the first, and is turned, and advanced to the same phase, as the first was.
    Replace(&'a Pattern, &'a Pattern),
}

impl Universe {
    /// A copy with its cells changed, unless `control` stops the work.
    ///
    /// The cost follows the distinct parts of the pattern and never its cells, and coordinates may
    /// be of any size. The copy has this universe's rule, generation, metadata and options, but
    /// not its [`Origin`](crate::Origin). Of any other universe only the cells count, so the two
    /// may differ in all of those.
    ///
    /// [Layers](crate::Layer) are moved, turned and cut with the cells. A union or a symmetric
    /// difference, which can bring in the other universe's cells, adds its layers too. Any other
    /// edit leaves them as they are.
    ///
    /// ```
    /// use lifeplane::{BigInt, BigUint, Symmetry, Universe, catalog};
    ///
    /// let gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
    /// let far = gun.after(BigUint::from(10u8).pow(18))?;
    /// let twin = far.transformed(Symmetry::Rotate90)?.translated(BigInt::from(10).pow(30), 0)?;
    /// let both = (&far | &twin)?;
    /// assert_eq!(both.population(), far.population() * 2u8);
    /// assert_eq!((&both - &twin)?, far);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], [`Error::Stopped`], [`Limit::Depth`](crate::Limit::Depth), or
    /// [`Error::OutsideGrid`] if a cell would leave a bounded grid.
    pub fn edited(&self, edit: Edit<'_>, control: &Control<'_>) -> Result<Self> {
        control.check()?;
        let simulation = match self.edit_set(&edit) {
            Some(pattern) => self.simulation.with_pattern(pattern),
            None => {
                let tree = self.edit_tree(self.workbench(control)?, &edit, control)?;
                self.check_within_grid(&tree, &edit)?;
                self.simulation.with_other_cells(tree)
            }
        };
        let mut edited = self.derived(simulation);
        if let Edit::Union(other) | Edit::SymmetricDifference(other) = edit {
            edited.is_flattened |=
                other.is_flattened || (other.has_history() && !self.has_history());
        }
        edited.with_layers(self.edit_layers(&edit, control)?.as_ref(), self.has_history())
    }

    fn edit_layers(&self, edit: &Edit<'_>, control: &Control<'_>) -> Result<Option<Layers>> {
        let room = self.working_room();
        let layers = match edit {
            Edit::Union(other) | Edit::SymmetricDifference(other)
                if other.simulation.has_layers() =>
            {
                let theirs = other.simulation.layers()?;
                self.simulation
                    .layers()?
                    .map(|layer, own| combined(own, SetOperation::Union, &[&theirs[layer]], room))
            }
            _ if !self.simulation.has_layers() => return Ok(None),
            Edit::Translate(..) | Edit::Transform(_) | Edit::Crop(_) => {
                self.simulation.layers()?.map(|_, own| {
                    self.edit_tree(Workbench::new(own.clone(), room, control.brake), edit, control)
                })
            }
            _ => self.simulation.layers(),
        }?;
        // A wall that is off the grid does nothing, and only history would save it.
        for layer in Layer::ALL.into_iter().filter(|_| self.has_history()) {
            self.check_within_grid(&layers[layer], edit)?;
        }
        Ok(Some(layers))
    }

    /// This universe with other cells and no layers, which no run from its origin would come to.
    pub(super) fn derived(&self, simulation: Simulation) -> Self {
        let (generation, metadata) = (self.generation.clone(), self.metadata.clone());
        let is_flattened = self.is_flattened;
        let mut derived = Self { generation, metadata, is_flattened, ..Self::of(simulation) };
        derived.forget_origin();
        derived
    }

    /// This universe with the cells of another, at some generation.
    pub(crate) fn with_cells_of(&self, other: &Self, generation: BigUint) -> Result<Self> {
        let simulation = self.simulation.with_other_cells(other.board().as_tree()?.into_owned());
        let derived = self.derived(simulation.starting_at(&generation));
        Self { generation, ..derived }.with_layers_of(self)
    }

    /// Makes an edit cell by cell, if they are few. Whatever fails here is left to the tree.
    fn edit_set(&self, edit: &Edit<'_>) -> Option<Pattern> {
        let own = self.board().small_set().filter(|_| !self.rule().is_bounded())?;
        let edited = match edit {
            Edit::Union(other) => own | other.board().small_set()?,
            Edit::Intersection(other) => own & other.board().small_set()?,
            Edit::SymmetricDifference(other) => own ^ other.board().small_set()?,
            Edit::Difference(other) => own - other.board().small_set()?,
            Edit::Translate(dx, dy) => own.translated(dx.to_i64()?, dy.to_i64()?).ok()?,
            Edit::Transform(symmetry) => own.transformed(*symmetry).ok()?,
            Edit::Crop(window) => {
                let window = window.to_rect()?;
                own.iter().filter(|&cell| window.contains(cell)).collect()
            }
            Edit::Replace(..) => return None,
        };
        Some(edited).filter(|edited| self.simulation.has_room_for(edited))
    }

    fn edit_tree(
        &self,
        (mut bench, own): (Workbench<'_>, Figure),
        edit: &Edit<'_>,
        control: &Control<'_>,
    ) -> Result<Tree> {
        let mut with = |operation, other: &Self| {
            let other = bench.import(&*other.board().as_tree()?)?;
            bench.combined(own, operation, other)
        };
        let figure = match edit {
            Edit::Union(other) => with(SetOperation::Union, other),
            Edit::Intersection(other) => with(SetOperation::Intersection, other),
            Edit::SymmetricDifference(other) => with(SetOperation::SymmetricDifference, other),
            Edit::Difference(other) => with(SetOperation::Difference, other),
            Edit::Translate(dx, dy) => bench.translated(own, dx, dy),
            Edit::Transform(symmetry) => bench.transformed(own, *symmetry),
            Edit::Crop(window) => bench.cropped(own, window),
            Edit::Replace(old, new) => self.replace(&mut bench, own, old, new, control),
        }?;
        bench.export(figure)
    }

    /// A copy of the cells to work on. It may take what the universe leaves of the budget.
    pub(super) fn workbench<'a>(&self, control: &Control<'a>) -> Result<(Workbench<'a>, Figure)> {
        control.check()?;
        let tree = self.board().as_tree()?.into_owned();
        Ok(Workbench::new(tree, self.working_room(), control.brake))
    }

    /// A copy with nothing in a rectangle, in any layer.
    #[cfg(feature = "viewer")]
    pub(crate) fn cleared(&self, window: &BigRect) -> Result<Self> {
        let clear = |tree: &Tree| {
            let (mut bench, all) = Workbench::new(tree.clone(), self.working_room(), Brake::NONE);
            let inside = bench.cropped(all, window)?;
            let rest = bench.combined(all, SetOperation::Difference, inside)?;
            bench.export(rest)
        };
        let layers = self.simulation.layers()?.map(|_, tree| clear(tree))?;
        let cells = self.simulation.with_other_cells(clear(&*self.board().as_tree()?)?);
        self.derived(cells).with_layers(Some(&layers), self.has_history())
    }

    /// Fails if an edit has put a cell of a tree off a bounded grid. A crop moves none.
    pub(super) fn check_within_grid(&self, tree: &Tree, edit: &Edit<'_>) -> Result<()> {
        if !self.rule().is_bounded() || matches!(edit, Edit::Crop(_)) {
            return Ok(());
        }
        let (mut bench, figure) = Workbench::new(tree.clone(), self.working_room(), Brake::NONE);
        let inside = bench.cropped(figure, &self.rule().topology().area().into())?;
        let outside = bench.combined(figure, SetOperation::Difference, inside)?;
        let Some((x, y)) = bench.view(outside).cells().next() else { return Ok(()) };
        let cell = i64::try_from(x).ok().zip(i64::try_from(y).ok()).map(Cell::from);
        Err(cell.map_or(Error::CoordinateOverflow, Error::OutsideGrid))
    }

    /// A copy that is moved rightwards and downwards.
    ///
    /// # Errors
    ///
    /// As for [`edited`](Self::edited).
    pub fn translated(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        self.edited(Edit::Translate(dx.into(), dy.into()), &Control::new())
    }

    /// A copy that is turned or reflected about the cell `(0, 0)`.
    ///
    /// # Errors
    ///
    /// As for [`edited`](Self::edited).
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.edited(Edit::Transform(symmetry), &Control::new())
    }

    /// A copy with only the cells inside a rectangle, where they lie.
    ///
    /// # Errors
    ///
    /// As for [`edited`](Self::edited).
    pub fn cropped(&self, window: impl Into<BigRect>) -> Result<Self> {
        self.edited(Edit::Crop(window.into()), &Control::new())
    }
}

/// Universes are equal if they have the same live cells, whatever their rules and generations.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        if let Some((own, other)) = self.board().small_set().zip(other.board().small_set()) {
            return own == other;
        }
        // They have no budget, so they fail only where any allocation would.
        let (own, other) = (self.board().as_tree(), other.board().as_tree());
        own.is_ok_and(|own| other.is_ok_and(|other| own.has_the_cells_of(&other)))
    }
}

impl Eq for Universe {}

macro_rules! set_operator {
    ($operator:ident::$method:ident, $edit:ident) => {
        /// It can fail as [`Universe::edited`] does.
        impl $operator for &Universe {
            type Output = Result<Universe>;

            fn $method(self, other: Self) -> Result<Universe> {
                self.edited(Edit::$edit(other), &Control::new())
            }
        }
    };
}

set_operator!(BitOr::bitor, Union);
set_operator!(BitAnd::bitand, Intersection);
set_operator!(BitXor::bitxor, SymmetricDifference);
set_operator!(Sub::sub, Difference);
