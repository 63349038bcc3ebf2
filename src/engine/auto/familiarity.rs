//! Telling regularity from chaos, by how many busy tiles hold cells that have been seen before.

/// How many tiles are remembered, at two bytes each.
const REMEMBERED: usize = 1 << 15;

/// About how many of the latest tiles the estimate speaks of.
const RECENT: f64 = 256.0;

/// So many of the first samples are passed over, so that a short run never pays for the table.
const PASSED_OVER: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Familiarity {
    /// Part of each hash, at a place that another part gives. It is made when first needed.
    marks: Vec<u16>,
    samples: usize,
    /// The share of recent tiles that had been seen: near 0 in a soup, and near 1 in a gun.
    pub(crate) share: f64,
}

impl Familiarity {
    /// How many tiles to sample after so many visits. A sample costs as much as several visits.
    pub(crate) fn samples_for(visits: u64) -> usize {
        (visits / 48).min(768) as usize
    }

    pub(crate) fn observe(&mut self, hashes: impl Iterator<Item = u64>) {
        for hash in hashes {
            self.samples = self.samples.saturating_add(1);
            if self.samples <= PASSED_OVER {
                continue;
            }
            self.marks.resize(REMEMBERED, 0);
            let (place, mark) = (hash as usize % REMEMBERED, (hash >> 32) as u16 | 1);
            let was_seen = std::mem::replace(&mut self.marks[place], mark) == mark;
            self.share += (f64::from(u8::from(was_seen)) - self.share) / RECENT;
        }
    }
}
