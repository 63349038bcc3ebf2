//! One thread's count of its latest soups, kept without strings or hashing.

use std::mem;
use std::ops::Range;

use super::census::{Findings, SAMPLES};
use super::searcher::{Fate, Searcher, Species};

#[derive(Default)]
pub(super) struct Tally {
    /// By species.
    entries: Vec<Entry>,
    /// The species whose entries are in use.
    seen: Vec<Species>,
    covered: Vec<Range<u64>>,
    /// All but the counts and the covered soups.
    rest: Findings,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    count: u64,
    sampled: usize,
    samples: [u64; SAMPLES],
}

impl Tally {
    /// Soups must come in rising order, so that the first samples are the lowest.
    pub(super) fn record(&mut self, index: u64, fate: &Fate<'_>) {
        match self.covered.last_mut() {
            Some(last) if last.end == index => last.end += 1,
            _ => self.covered.push(index..index + 1),
        }
        self.rest.unsettled += u64::from(!matches!(fate, Fate::Settles(_)));
        self.rest.exploded += u64::from(matches!(fate, Fate::Explodes));
        match fate {
            Fate::Settles(objects) | Fate::Grows(objects) => {
                objects.iter().for_each(|&species| self.count(species, index));
            }
            Fate::Explodes | Fate::Undecided => self.rest.undecided.insert(index..index + 1),
        }
    }

    fn count(&mut self, species: Species, index: u64) {
        let at = species.0 as usize;
        if at >= self.entries.len() {
            self.entries.resize(at + 1, Entry::default());
        }
        let entry = &mut self.entries[at];
        if entry.count == 0 {
            self.seen.push(species);
        }
        entry.count += 1;
        if entry.sampled < SAMPLES && entry.samples[..entry.sampled].last() != Some(&index) {
            entry.samples[entry.sampled] = index;
            entry.sampled += 1;
        }
    }

    /// Hands over all that was recorded, and starts again.
    pub(super) fn take(&mut self, searcher: &Searcher) -> Findings {
        let mut findings = mem::take(&mut self.rest);
        self.covered.drain(..).for_each(|range| findings.covered.insert(range));
        for species in self.seen.drain(..) {
            let entry = mem::take(&mut self.entries[species.0 as usize]);
            let kind = findings.kinds.entry(searcher.apgcode(species).into()).or_default();
            kind.add(entry.count, &entry.samples[..entry.sampled]);
            findings.objects += entry.count;
        }
        findings
    }
}
