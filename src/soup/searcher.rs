//! What one soup leaves.

use crate::analysis::Identity;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::Rule;
use crate::stop::Brake;
use crate::universe::{Options, Universe};

/// A kind of object, as numbered by one searcher: from 0 up, with no gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Species(pub(crate) u32);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fate<'a> {
    /// Its objects, one entry for each.
    Settles(&'a [Species]),
    /// Its growing parts.
    Grows(&'a [Species]),
    /// It fills the plane in all directions, and so is undecided.
    Explodes,
    Undecided,
}

pub(super) struct Searcher {
    rule: Rule,
    codes: Vec<String>,
    found: Vec<Species>,
}

impl Searcher {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, codes: Vec::new(), found: Vec::new() }
    }

    /// The answer depends on nothing but the rule and the cells. It fails only if it is stopped,
    /// or if the soup does not fit on a bounded grid.
    pub(super) fn search(&mut self, soup: &[Cell], brake: Brake<'_>) -> Result<Fate<'_>> {
        let universe = Universe::new_with(
            soup.iter().copied().collect(),
            self.rule,
            Options::new().threads(1),
        )?;
        let identity = universe.identify_with(20_000, &mut brake.into())?;
        brake.check()?;
        self.found.clear();
        match identity {
            Identity::Settles(ash) => {
                for object in ash.objects {
                    let at = self
                        .codes
                        .iter()
                        .position(|it| *it == object.apgcode)
                        .unwrap_or(self.codes.len());
                    if at == self.codes.len() {
                        self.codes.push(object.apgcode);
                    }
                    self.found.push(Species(at as u32));
                }
            }
            Identity::Dies { .. } => {}
            _ => return Ok(Fate::Undecided),
        }
        Ok(Fate::Settles(&self.found))
    }

    pub(super) fn apgcode(&self, species: Species) -> &str {
        &self.codes[species.0 as usize]
    }
}
