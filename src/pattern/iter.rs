//! Collecting cells into a pattern, and iterating over its cells and generations.

use std::iter::FusedIterator;

use hashbrown::hash_set;

use super::Pattern;
use crate::error::Result;
use crate::geometry::Cell;
use crate::platform::Budget;
use crate::rule::Rule;

/// The live cells of a borrowed [`Pattern`].
#[derive(Clone, Debug)]
pub struct Cells<'a>(pub(super) hash_set::Iter<'a, Cell>);

impl Iterator for Cells<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Cells<'_> {}
impl FusedIterator for Cells<'_> {}

/// The live cells of an owned [`Pattern`].
#[derive(Debug)]
pub struct IntoCells(hash_set::IntoIter<Cell>);

impl Iterator for IntoCells {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for IntoCells {}
impl FusedIterator for IntoCells {}

impl<'a> IntoIterator for &'a Pattern {
    type Item = Cell;
    type IntoIter = Cells<'a>;

    fn into_iter(self) -> Cells<'a> {
        self.iter()
    }
}

impl IntoIterator for Pattern {
    type Item = Cell;
    type IntoIter = IntoCells;

    fn into_iter(self) -> IntoCells {
        IntoCells(self.cells.into_iter())
    }
}

impl<C: Into<Cell>> Extend<C> for Pattern {
    fn extend<I: IntoIterator<Item = C>>(&mut self, cells: I) {
        self.cells.extend(cells.into_iter().map(Into::into));
    }
}

impl<C: Into<Cell>> FromIterator<C> for Pattern {
    fn from_iter<I: IntoIterator<Item = C>>(cells: I) -> Self {
        let mut pattern = Self::new();
        pattern.extend(cells);
        pattern
    }
}

impl<C: Into<Cell>, const N: usize> From<[C; N]> for Pattern {
    fn from(cells: [C; N]) -> Self {
        cells.into_iter().collect()
    }
}

/// Successive generations of a [`Pattern`]. It ends only after yielding an error.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Generations {
    pub(super) pattern: Option<Pattern>,
    pub(super) rule: Rule,
    pub(super) started: bool,
}

impl Iterator for Generations {
    type Item = Result<Pattern>;

    fn next(&mut self) -> Option<Self::Item> {
        let pattern = self.pattern.as_mut()?;
        if std::mem::replace(&mut self.started, true) {
            if let Err(error) = pattern.step_within(&self.rule, Budget::UNLIMITED) {
                self.pattern = None;
                return Some(Err(error));
            }
            self.rule = self.rule.after(1);
        }
        Some(Ok(pattern.clone()))
    }
}

impl FusedIterator for Generations {}
