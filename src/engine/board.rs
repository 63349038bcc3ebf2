//! The cells as one of the engines holds them, and all that can be asked between steps.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::hashlife::HashLife;
use super::signals::Signals;
use super::tiles::Tiles;
use crate::error::{Error, Limit, Result};
use crate::geometry::{BigRect, Cell, Rect};
use crate::pattern::Pattern;
use crate::platform::{Brake, Budget};
use crate::quadtree::{Canvas, Leaves, Patch, PatchVisitor, Tree, widening};

#[derive(Clone)]
pub(crate) enum Board {
    Sparse(Pattern),
    Tiles(Box<Tiles>),
    Tree(Box<HashLife>),
    Signals(Box<Signals>),
}

impl Board {
    /// The hash set, if the cells are in one and are few.
    pub(crate) fn small_set(&self) -> Option<&Pattern> {
        let Self::Sparse(pattern) = self else { return None };
        Some(pattern).filter(|pattern| pattern.population() <= Pattern::FEW_CELLS)
    }

    /// A copy of the cells, if they are few and within `i64`.
    pub(crate) fn few_cells(&self) -> Option<Pattern> {
        match self {
            Self::Sparse(_) => self.small_set().cloned(),
            Self::Tiles(tiles) => {
                few_cells(tiles.population(), |add| tiles.for_each_patch(None, add))
            }
            Self::Signals(signals) => {
                few_cells(signals.population(), |add| signals.for_each_patch(None, add))
            }
            Self::Tree(life) => life.tree().few_cells(),
        }
    }

    pub(crate) fn population(&self) -> BigUint {
        match self {
            Self::Sparse(pattern) => pattern.population().into(),
            Self::Tiles(tiles) => tiles.population().into(),
            Self::Signals(signals) => signals.population().into(),
            Self::Tree(life) => life.tree().population(),
        }
    }

    pub(crate) fn bounds(&self) -> Option<BigRect> {
        match self {
            Self::Sparse(pattern) => pattern.bounds().map(BigRect::from),
            Self::Tiles(tiles) => tiles.bounds().map(BigRect::from),
            Self::Signals(signals) => {
                let mut bounds = None;
                signals.for_each_patch(None, &mut widening(&mut bounds)).ok()?;
                bounds.map(|it| Rect::from(it).into())
            }
            Self::Tree(life) => life.tree().bounds(),
        }
    }

    pub(crate) fn memory_used(&self) -> u64 {
        match self {
            Self::Sparse(pattern) => pattern.memory_used(),
            Self::Tiles(tiles) => tiles.memory_used(),
            Self::Signals(signals) => signals.memory_used(),
            Self::Tree(life) => life.memory_used(),
        }
    }

    /// The engine's count of its work, the part that need not be repeated, and what tiles would have done.
    pub(super) fn work(&self) -> [u64; 3] {
        match self {
            Self::Sparse(_) => [0; 3],
            Self::Tiles(it) => [it.work(), it.investment(), it.visits()],
            Self::Signals(it) => [it.work(), it.investment(), it.visits_on_tiles()],
            Self::Tree(life) => [life.work(), 0, 0],
        }
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        match self {
            Self::Sparse(pattern) => pattern.contains(cell),
            Self::Tiles(tiles) => tiles.get(cell),
            Self::Signals(signals) => signals.get(cell),
            Self::Tree(life) => life.tree().get(cell),
        }
    }

    pub(crate) fn kill(&mut self, cell: Cell) -> Result<()> {
        match self {
            Self::Sparse(pattern) => _ = pattern.remove(cell),
            Self::Tiles(tiles) if tiles.get(cell) => tiles.erase(cell.into())?,
            Self::Tiles(_) => {}
            Self::Tree(life) => life.edit(|tree| tree.kill(cell))?,
            Self::Signals(_) => unreachable!("signals are moved before an edit"),
        }
        Ok(())
    }

    /// Brings cells to life: all of them, or on failure none.
    pub(crate) fn paste(
        &mut self,
        cells: impl ExactSizeIterator<Item = Cell> + Clone,
        budget: Budget,
    ) -> Result<()> {
        match self {
            Self::Sparse(pattern) => {
                budget.check(Pattern::bytes_for((pattern.population() + cells.len()) as u64))?;
                pattern.extend(cells);
                Ok(())
            }
            Self::Tiles(tiles) if cells.len() > Canvas::FEWEST_CELLS => {
                let canvas = Canvas::of_cells(cells, budget.less(tiles.memory_used()))?;
                canvas.for_each_patch(|patch| tiles.reserve(patch))?;
                canvas.for_each_patch(|patch| tiles.draw(patch))
            }
            Self::Tiles(tiles) => {
                cells.clone().try_for_each(|cell| tiles.reserve(cell.into()))?;
                cells.map(Patch::from).try_for_each(|cell| tiles.draw(cell))
            }
            Self::Tree(life) => {
                let canvas = Canvas::of_cells(cells, budget)?;
                life.edit(|tree| tree.paste(&canvas))
            }
            Self::Signals(_) => unreachable!("signals are moved before an edit"),
        }
    }

    pub(crate) fn check_within_i64(&self) -> Result<()> {
        match self {
            Self::Tree(life) if life.tree().level.0 >= i64::BITS => {
                let beyond = life.tree().bounds().is_some_and(|bounds| bounds.to_rect().is_none());
                if beyond { Err(Error::CoordinateOverflow) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    /// Visits the live cells within the range of `i64`.
    pub(crate) fn for_each_patch(&self, visit: PatchVisitor<'_>) -> Result<()> {
        let corner = i128::from(i64::MIN);
        self.for_each_patch_in(&Rect::EVERYTHING.into(), &mut |patch| {
            visit(patch.moved(corner, corner))
        })
    }

    /// Visits the live cells in a window, placed from its corner, and perhaps some others.
    pub(crate) fn for_each_patch_in(
        &self,
        window: &BigRect,
        visit: PatchVisitor<'_>,
    ) -> Result<()> {
        match (self, window.part_within_i64()) {
            (Self::Tree(life), _) => life.tree().for_each_patch(window, visit),
            (_, None) => Ok(()),
            (Self::Tiles(tiles), Some((part, x, y))) => {
                tiles.for_each_patch(Some(part), &mut |patch| visit(patch.moved(-x, -y)))
            }
            (Self::Signals(signals), Some((part, x, y))) => {
                signals.for_each_patch(Some(part), &mut |patch| visit(patch.moved(-x, -y)))
            }
            (Self::Sparse(pattern), Some((part, x, y))) => {
                let visit = |cell: Cell| visit(Patch::from(cell).moved(-x, -y));
                if part.width().saturating_mul(part.height()) < pattern.population() as u128 {
                    part.cells().filter(|&cell| pattern.contains(cell)).try_for_each(visit)
                } else {
                    pattern.iter().try_for_each(visit)
                }
            }
        }
    }

    /// The live cells in `window`.
    pub(crate) fn to_pattern(&self, window: Rect, budget: Budget) -> Result<Pattern> {
        self.crop(&window.into(), window.corner, budget)
    }

    /// The live cells in `window`, moved so that its corner is at `corner`.
    pub(crate) fn crop(&self, window: &BigRect, corner: Cell, budget: Budget) -> Result<Pattern> {
        let (width, height) = (window.columns(), window.rows());
        let most = budget.bytes() / Pattern::bytes_for(1);
        if let Self::Tree(life) = self
            && width.saturating_mul(height) > most.into()
            && life.tree().population_exceeds(window, most)
        {
            return Err(Limit::OutputSize.into());
        }
        let (mut pattern, [left, top]) = (Pattern::new(), [corner.x, corner.y].map(i128::from));
        self.for_each_patch_in(window, &mut |patch| {
            let inside =
                patch.cells().filter(|(x, y)| (0..width).contains(x) && (0..height).contains(y));
            inside.for_each(|(x, y)| pattern.extend(Cell::narrowed(x + left, y + top)));
            if pattern.population() as u64 > most { Err(Limit::OutputSize.into()) } else { Ok(()) }
        })?;
        Ok(pattern)
    }

    /// The cells within the range of `i64`.
    pub(crate) fn to_canvas(&self, budget: Budget) -> Result<Canvas> {
        let mut canvas = Canvas::new(budget);
        self.for_each_patch(&mut |patch| canvas.draw(patch))?;
        Ok(canvas)
    }

    /// The cells, if they are within the range of `i64`.
    pub(crate) fn to_leaves(&self, budget: Budget, brake: Brake<'_>) -> Result<Leaves> {
        self.check_within_i64()?;
        if let Self::Tree(life) = self {
            return Leaves::of_tree(life.tree(), budget, brake);
        }
        let canvas = self.to_canvas(budget)?;
        // The sorted copy is no larger than the canvas.
        budget.check(2 * canvas.memory_used())?;
        Ok(canvas.into())
    }

    /// The cells as a tree. The other engines leave room in their budgets for this.
    pub(crate) fn as_tree(&self) -> Result<Cow<'_, Tree>> {
        match self {
            Self::Tree(life) => Ok(Cow::Borrowed(life.tree())),
            _ => self.to_canvas(Budget::UNLIMITED)?.into_tree().map(Cow::Owned),
        }
    }
}

/// The cells that `visit` gives, if so many are few.
fn few_cells(
    population: u64,
    visit: impl FnOnce(PatchVisitor<'_>) -> Result<()>,
) -> Option<Pattern> {
    let population = Some(population as usize).filter(|&it| it <= Pattern::FEW_CELLS)?;
    let mut pattern = Pattern::with_capacity(population);
    let visited = visit(&mut |patch| {
        patch.narrowed_cells().for_each(|cell| _ = pattern.insert(cell));
        Ok(())
    });
    visited.ok().map(|()| pattern)
}
