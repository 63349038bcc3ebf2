//! Adding soups to a census: the calling thread starts the others, and gathers what they find.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::census::{Census, Findings};
use super::workers::{self, Queue};
use crate::error::{Error, Result, Stop};
use crate::platform::{self, AddressSpace, Brake};
use crate::universe::Control;

const MOST_THREADS: usize = 1024;

/// How many reports of each thread may wait for a slow watcher, before the threads wait too.
const BACKLOG: usize = 32;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

type Watcher<'a> = Box<dyn FnMut(&Census) -> ControlFlow<()> + 'a>;

/// How [`Census::search`] runs. None of it changes what a soup is found to leave.
#[derive(Default)]
#[must_use]
pub struct SearchOptions<'a> {
    threads: Option<NonZeroUsize>,
    pub(super) watcher: Option<Watcher<'a>>,
}

impl<'a> SearchOptions<'a> {
    /// Every core, unwatched.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses so many threads, up to 1,024, or with 0 one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Shows the census so far to `watcher` about ten times a second, on the calling thread, while
    /// the others work on. It is a whole census, fit to save as a checkpoint.
    /// [`ControlFlow::Break`] cancels the search.
    pub fn watch(self, watcher: impl FnMut(&Census) -> ControlFlow<()> + 'a) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    fn thread_count(&self) -> usize {
        let most = AddressSpace::limited().map_or(MOST_THREADS, |space| space.threads.get());
        self.threads.map_or_else(platform::cores, NonZeroUsize::get).min(most)
    }
}

impl fmt::Debug for SearchOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchOptions").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// Stops the threads however the caller leaves, so that a watcher's panic is not a hang.
struct Halt<'a>(&'a AtomicBool);

impl Drop for Halt<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Census {
    /// Adds the soups with these indices, but for those that it has already.
    ///
    /// The deadline and the cancel flag of `control` stop it. The census then holds exactly the
    /// soups that were finished, and the same call fills the gaps. Progress goes to
    /// [`SearchOptions::watch`], and not to the callback of `control`. The threads and what they
    /// have learnt last as long as the call, so one long call is faster than many short ones.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use lifeplane::soup::{Census, SearchOptions, SoupSymmetry};
    /// use lifeplane::{Control, Rule, Stop};
    ///
    /// let mut census = Census::new("k_shown", SoupSymmetry::C1, Rule::LIFE);
    /// let options = SearchOptions::new().threads(2).watch(|so_far| {
    ///     eprintln!("{} soups", so_far.soups());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(census.search(0..10, options, &Control::new())?, Stop::Finished);
    /// assert_eq!(census.missing(0..20), [10..20]);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if no thread can be started, or whatever error a soup ran into. The soups
    /// that were finished are kept.
    pub fn search(
        &mut self,
        soups: Range<u64>,
        options: SearchOptions<'_>,
        control: &Control<'_>,
    ) -> Result<Stop> {
        let threads = options.thread_count();
        let queue = Queue::new(self.missing(soups.clone()), threads);
        if queue.chunks == 0 {
            return Ok(Stop::Finished);
        }
        if let Err(stop) = control.check() {
            return Ok(stop);
        }
        let blank = Self::new(self.seed(), self.symmetry(), self.rule());
        // A brake has one flag, and there are more reasons to stop than the caller's.
        let is_halted = AtomicBool::new(false);
        let brake = Brake { cancel_flag: Some(&is_halted), ..control.brake };
        let (sender, reports) = mpsc::sync_channel(BACKLOG * threads);
        let senders = std::iter::repeat_n(sender, queue.chunks.min(threads as u64) as usize);
        let (blank, queue) = (&blank, &queue);
        let tasks = senders.map(|sender| move || workers::work(blank, queue, brake, &sender));
        let gather = || self.gather(reports, options.watcher, control, Halt(&is_halted));
        let stop = platform::alongside(tasks, gather)??;
        Ok(if self.missing(soups).is_empty() { Stop::Finished } else { stop })
    }

    /// Takes reports until every thread has ended, and says what first stopped them.
    fn gather(
        &mut self,
        reports: Receiver<Result<Findings>>,
        mut watcher: Option<Watcher<'_>>,
        control: &Control<'_>,
        halt: Halt<'_>,
    ) -> Result<Stop> {
        let mut due = platform::now() + WATCH_INTERVAL;
        let mut ending = None;
        loop {
            let mut outcome = match reports.recv_timeout(POLL_INTERVAL) {
                Ok(report) => report.and_then(|findings| self.findings.merge(&findings)),
                Err(RecvTimeoutError::Timeout) => Ok(()),
                Err(RecvTimeoutError::Disconnected) => break,
            };
            outcome = outcome.and_then(|()| Ok(control.check()?));
            if let Some(watcher) = &mut watcher
                && ending.is_none()
                && outcome.is_ok()
                && platform::now() >= due
            {
                if watcher(self).is_break() {
                    outcome = Err(Stop::Cancelled.into());
                }
                due = platform::now() + WATCH_INTERVAL;
            }
            if let Err(cause) = outcome {
                ending.get_or_insert(cause);
                halt.0.store(true, Relaxed);
            }
        }
        match ending {
            None => Ok(Stop::Finished),
            Some(Error::Stopped(stop)) => Ok(stop),
            Some(error) => Err(error),
        }
    }
}
