//! What one soup leaves.
//!
//! Nearly every soup settles in a [`SoupRun`]. The few that outgrow it go to `identify`.

use super::recipe;
use super::settling::{Ending, SoupRun};
pub(super) use crate::analysis::ObjectId;
use crate::analysis::{self, DEFAULT_LIMIT, Identity, Object, ObjectCache};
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
    Settles(&'a [ObjectId]),
    /// Its growing parts.
    Grows(&'a [ObjectId]),
    /// It spreads in all directions, and is left undecided.
    Explodes,
    Undecided,
}

pub(super) struct Searcher {
    rule: Rule,
    run: SoupRun,
    cache: ObjectCache,
    found: Vec<ObjectId>,
}

impl Searcher {
    pub(super) fn new(rule: Rule) -> Self {
        let cache = ObjectCache::new(rule, Budget::new(MEMORY));
        Self { rule, run: SoupRun::new(&rule), cache, found: Vec::new() }
    }

    /// The answer depends on nothing but the rule and the cells. It fails only if it is stopped,
    /// or if the soup does not fit on a bounded grid.
    pub(super) fn search(&mut self, soup: &[Cell], brake: Brake<'_>) -> Result<SoupFate<'_>> {
        if self.rule.is_uniform() {
            match self.run.settle(soup, &mut self.cache, &mut self.found, brake)? {
                Ending::Settled => return Ok(SoupFate::Settles(&self.found)),
                // A proof that was cut short ends in the same way.
                Ending::Exploded => return Ok(brake.check().map(|()| SoupFate::Explodes)?),
                Ending::Unproved => {}
            }
        }
        self.identify(soup, brake)
    }

    pub(super) fn apgcode(&self, id: ObjectId) -> &str {
        self.cache.apgcode(id)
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
        self.found.extend(apgcodes.iter().map(|apgcode| self.cache.id_of(apgcode)));
        Ok(if grows { SoupFate::Grows(&self.found) } else { SoupFate::Settles(&self.found) })
    }
}
