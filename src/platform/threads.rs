//! The threads that a universe and its clones may use. They start when there is work for them.

use std::num::NonZeroUsize;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};
pub(crate) use std::thread::yield_now;
use std::{io, thread};

use rayon_core::ThreadPoolBuilder;
pub(crate) use rayon_core::{ThreadPool, current_num_threads, join};

/// More threads than this for each core would spend their time waiting for one another.
const MOST_PER_CORE: usize = 4;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Gives each task a new thread for as long as the system grants them, which must be once, and does
/// `own` on this one meanwhile.
pub(crate) fn alongside<T>(
    tasks: impl Iterator<Item = impl FnOnce() + Send>,
    own: impl FnOnce() -> T,
) -> io::Result<T> {
    thread::scope(|scope| {
        for (started, task) in tasks.enumerate() {
            match thread::Builder::new().spawn_scoped(scope, task) {
                Ok(_) => {}
                Err(cause) if started == 0 => return Err(cause),
                Err(_) => break,
            }
        }
        Ok(own())
    })
}

/// The default is the calling thread alone.
#[derive(Clone, Default)]
pub(crate) struct Threads(Option<Arc<Team>>);

// A panic leaves a pool usable, and public types that hold a tree have always had these traits.
impl UnwindSafe for Threads {}
impl RefUnwindSafe for Threads {}

struct Team {
    wanted: Option<NonZeroUsize>,
    /// The pool, unless it would have one thread or cannot be started, and the process that has it.
    pool: OnceLock<Option<(Arc<ThreadPool>, u32)>>,
}

impl Threads {
    /// Starting a pool, and having one until the end, costs about as much as waking it so many times.
    pub(crate) const WAKES_PER_START: usize = 16;

    /// So many threads, or one for each core.
    pub(crate) fn new(wanted: Option<NonZeroUsize>) -> Self {
        Self(Some(Arc::new(Team { wanted, pool: OnceLock::new() })))
    }

    pub(crate) fn wanted(&self) -> Option<NonZeroUsize> {
        self.0.as_ref()?.wanted
    }

    /// Starts the pool, if there is to be one. The child of a `fork` has none of its parent's
    /// threads, and does without.
    pub(crate) fn pool(&self) -> Option<&Arc<ThreadPool>> {
        let team = self.0.as_deref()?;
        let pool = team.pool.get_or_init(|| {
            let cores = cores();
            let count = team.wanted.map_or(cores, usize::from).min(MOST_PER_CORE * cores);
            let builder = (count > 1).then(ThreadPoolBuilder::new)?;
            let pool = builder.num_threads(count).build().ok()?;
            Some((pool.into(), std::process::id()))
        });
        pool.as_ref().filter(|(_, owner)| *owner == std::process::id()).map(|(pool, _)| pool)
    }

    /// How many threads should share some work, if each is to get at least the `least` that is worth
    /// waking it for.
    pub(crate) fn for_work(&self, work: usize, least: usize) -> usize {
        let has_started = self.0.as_ref().is_some_and(|team| team.pool.get().is_some());
        let shares = if has_started { 2 } else { 2 * Self::WAKES_PER_START };
        let pool = (work >= shares * least).then(|| self.pool()).flatten();
        pool.map_or(1, |pool| pool.current_num_threads().min(work / least))
    }

    /// Does the tasks side by side, the first on the calling thread. Any of the others may start
    /// only when that one has finished.
    pub(crate) fn share<T: Send>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        let mut tasks = tasks.into_iter().peekable();
        let Some(first) = tasks.next() else { return };
        let Some(pool) = tasks.peek().and_then(|_| self.pool()) else {
            return [first].into_iter().chain(tasks).for_each(work);
        };
        let work = &work;
        pool.in_place_scope(|scope| {
            tasks.for_each(|task| scope.spawn(move |_| work(task)));
            work(first);
        });
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        // In the child of a `fork`, the pool's locks may be held by threads that are not there.
        let pool = self.pool.get().and_then(Option::as_ref);
        if pool.is_some_and(|(_, owner)| *owner != std::process::id()) {
            std::mem::forget(self.pool.take());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starting_threads_takes_more_work_than_waking_them() {
        let threads = Threads::new(NonZeroUsize::new(2));
        let counts = [200, 3_200, 200, 199].map(|work| threads.for_work(work, 100));
        assert_eq!(counts, [1, 2, 2, 1]);
    }
}
