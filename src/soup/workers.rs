//! The threads of one search: how they share out the soups, and what each does with them.

use std::fmt::Write;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use super::census::{Census, Findings};
use super::searcher::{Searcher, SoupFate};
use super::tally::SoupTally;
use crate::error::Result;
use crate::platform::{self, Brake};

/// A few milliseconds of work, so that threads finish together and seldom meet at the counter.
const LARGEST_CHUNK: u64 = 64;

/// A short search is cut finer, into this many chunks for each thread.
const FEWEST_CHUNKS: u64 = 32;

const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// The soups that are left, in chunks of rising indices.
pub(super) struct Queue {
    /// Each gap, after the number of its first chunk.
    gaps: Vec<(u64, Range<u64>)>,
    chunk_size: u64,
    pub(super) chunks: u64,
    next: AtomicU64,
}

impl Queue {
    pub(super) fn new(gaps: Vec<Range<u64>>, threads: usize) -> Self {
        let soups: u64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let chunk_size = (soups / threads as u64 / FEWEST_CHUNKS).clamp(1, LARGEST_CHUNK);
        let mut queue = Self { gaps: Vec::new(), chunk_size, chunks: 0, next: AtomicU64::new(0) };
        for gap in gaps {
            let chunks = (gap.end - gap.start).div_ceil(chunk_size);
            queue.gaps.push((queue.chunks, gap));
            queue.chunks += chunks;
        }
        queue
    }

    fn take(&self) -> Option<Range<u64>> {
        let chunk = Some(self.next.fetch_add(1, Relaxed)).filter(|&chunk| chunk < self.chunks)?;
        let (first, gap) = &self.gaps[self.gaps.partition_point(|(first, _)| *first <= chunk) - 1];
        let start = gap.start + (chunk - first) * self.chunk_size;
        Some(start..start.saturating_add(self.chunk_size).min(gap.end))
    }
}

/// Searches soups like those of `blank` until none is left or one fails, and reports every one
/// that it finished.
pub(super) fn work(
    blank: &Census,
    queue: &Queue,
    brake: Brake<'_>,
    reports: &SyncSender<Result<Findings>>,
) {
    let (mut searcher, mut tally) = (Searcher::new(blank.rule()), SoupTally::default());
    let (mut name, mut cells) = (blank.seed().to_owned(), Vec::new());
    let (mut due, mut has_exploded) = (platform::now() + REPORT_INTERVAL, false);
    // A send fails only if the caller has panicked, which also puts on the brake.
    let report = |news| drop(reports.send(news));
    let outcome = std::iter::from_fn(|| queue.take()).flatten().try_for_each(|index| {
        brake.check()?;
        name.truncate(blank.seed().len());
        let _ = write!(name, "{index}");
        blank.symmetry().fill(&name, &mut cells);
        let fate = searcher.search(&cells, brake)?;
        tally.record(index, &fate);
        // The first explosion must not wait behind a slow soup.
        let is_urgent = fate == SoupFate::Explodes && !std::mem::replace(&mut has_exploded, true);
        let now = platform::now();
        if is_urgent || now >= due {
            report(Ok(tally.take(&searcher)));
            due = now + REPORT_INTERVAL;
        }
        Ok(())
    });
    report(Ok(tally.take(&searcher)));
    if let Err(error) = outcome {
        report(Err(error));
    }
}
