//! What one soup leaves.
//!
//! Nearly every soup settles in a [`Culture`]. The few that outgrow it go to `identify`.

use super::culture::{Culture, Ending};
use super::recipe;
pub(super) use crate::analysis::Species;
use crate::analysis::{self, DEFAULT_LIMIT, Identity, Object, Specimens};
use crate::error::Result;
use crate::geometry::Cell;
use crate::platform::{Brake, Budget};
use crate::rule::Rule;
use crate::universe::Options;

/// The most memory for one soup. It is the same everywhere, so that the same soups are undecided.
const MEMORY: u64 = 1 << 30;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum SoupFate<'a> {
    /// Its objects, one entry for each.
    Settles(&'a [Species]),
    /// Its growing parts.
    Grows(&'a [Species]),
    /// It spreads in all directions, and is left undecided.
    Explodes,
    Undecided,
}

pub(super) struct Searcher {
    rule: Rule,
    culture: Culture,
    specimens: Specimens,
    found: Vec<Species>,
}

impl Searcher {
    pub(super) fn new(rule: Rule) -> Self {
        let specimens = Specimens::new(rule, Budget::new(MEMORY));
        Self { rule, culture: Culture::new(&rule), specimens, found: Vec::new() }
    }

    /// The answer depends on nothing but the rule and the cells. It fails only if it is stopped,
    /// or if the soup does not fit on a bounded grid.
    pub(super) fn search(&mut self, soup: &[Cell], brake: Brake<'_>) -> Result<SoupFate<'_>> {
        if self.rule.is_uniform() {
            match self.culture.grow(soup, &mut self.specimens, &mut self.found, brake)? {
                Ending::Settled => return Ok(SoupFate::Settles(&self.found)),
                // A proof that was cut short ends in the same way.
                Ending::Exploded => return Ok(brake.check().map(|()| SoupFate::Explodes)?),
                Ending::Unproved => {}
            }
        }
        self.identify(soup, brake)
    }

    pub(super) fn apgcode(&self, species: Species) -> &str {
        self.specimens.apgcode(species)
    }

    fn identify(&mut self, soup: &[Cell], brake: Brake<'_>) -> Result<SoupFate<'_>> {
        let options = Options::new().threads(1).memory(MEMORY).rule(self.rule);
        let universe = recipe::placed(soup, options)?;
        if !universe.warnings().is_empty() {
            return Err(self.rule.refusal("its grid is too small for these soups"));
        }
        let identity = universe.identify_with(DEFAULT_LIMIT, &mut brake.into())?;
        brake.check()?;
        let apgcodes = |objects: Vec<Object>| objects.into_iter().map(|it| it.apgcode).collect();
        let (apgcodes, grows): (Option<Vec<String>>, _) = match identity {
            Identity::Dies { .. } => (Some(Vec::new()), false),
            Identity::Settles(ash) => (Some(apgcodes(ash.objects)), false),
            Identity::StillLife(it) | Identity::Oscillator(it) | Identity::Spaceship(it) => (
                analysis::objects_of(&universe.to_pattern()?, self.rule, it.period).map(apgcodes),
                false,
            ),
            Identity::Undecided { .. } => (None, false),
            growing => (Some(analysis::growth_codes(&growing, self.rule, brake)?), true),
        };
        let Some(apgcodes) = apgcodes else { return Ok(SoupFate::Undecided) };
        self.found.clear();
        self.found.extend(apgcodes.iter().map(|apgcode| self.specimens.species(apgcode)));
        Ok(if grows { SoupFate::Grows(&self.found) } else { SoupFate::Settles(&self.found) })
    }
}
