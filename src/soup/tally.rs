//! One thread's count of its latest soups, kept without strings or hashing.

use std::mem;
use std::ops::Range;

use super::census::{Findings, SAMPLES};
use super::searcher::{ObjectId, Searcher, SoupFate};

#[derive(Default)]
pub(super) struct SoupTally {
    /// By kind of object.
    entries: Vec<ObjectIdCount>,
    /// The kinds whose entries are in use.
    seen: Vec<ObjectId>,
    covered: Vec<Range<u64>>,
    /// All but the counts and the covered soups.
    rest: Findings,
}

#[derive(Clone, Copy, Default)]
struct ObjectIdCount {
    count: u64,
    sampled: usize,
    samples: [u64; SAMPLES],
}

impl SoupTally {
    /// Soups must come in rising order, so that the first samples are the lowest.
    pub(super) fn record(&mut self, index: u64, fate: &SoupFate<'_>) {
        match self.covered.last_mut() {
            Some(last) if last.end == index => last.end += 1,
            _ => self.covered.push(index..index + 1),
        }
        self.rest.unsettled += u64::from(!matches!(fate, SoupFate::Settles(_)));
        self.rest.exploded += u64::from(matches!(fate, SoupFate::Explodes));
        match fate {
            SoupFate::Settles(objects) | SoupFate::Grows(objects) => {
                objects.iter().for_each(|&id| self.count(id, index));
            }
            SoupFate::Explodes | SoupFate::Undecided => {
                self.rest.undecided.insert(index..index + 1)
            }
        }
    }

    fn count(&mut self, id: ObjectId, index: u64) {
        let at = id.0 as usize;
        if at >= self.entries.len() {
            self.entries.resize(at + 1, ObjectIdCount::default());
        }
        let entry = &mut self.entries[at];
        if entry.count == 0 {
            self.seen.push(id);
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
        for id in self.seen.drain(..) {
            let entry = mem::take(&mut self.entries[id.0 as usize]);
            let kind = findings.kinds.entry(searcher.apgcode(id).into()).or_default();
            kind.add(entry.count, &entry.samples[..entry.sampled]);
            findings.objects += entry.count;
        }
        findings
    }
}
