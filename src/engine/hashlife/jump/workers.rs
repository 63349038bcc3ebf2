//! Several threads on one jump.
//!
//! The calling thread *leads*: it alone works out partial results. Whenever those need full ones, it
//! posts the nodes as an *errand*, and all the helpers set off to find those same results.
//!
//! Nothing is handed out, and nobody waits. A thread *claims* each batch by marking its memos as
//! pending, and passes over what others have claimed. If some of those results are still missing when
//! it needs them, it *adopts* the nodes: it works on them too, which soon brings it down to parts that
//! nobody has claimed. Until then it is *hungry*, and everyone takes smaller batches to leave it some.
//!
//! **Why it is right.** Equal squares have one handle, so every thread that works a result out gets
//! the same one. A claim is only advice: a memo is used only when it is seen to be known, and if it is
//! not, it is worked out. So a race can cost time, and cannot change a cell.
//!
//! When any thread runs out of room, all stop between two stages. Their frames stay as they are
//! while the store grows or is collected.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{OnceLock, PoisonError, RwLock};

use fearless_simd::Level as SimdLevel;

use super::descent::Descent;
use super::plan::Plan;
use crate::platform::dispatch;
use crate::quadtree::{Access, Node, Shortage, Store};

/// What the threads tell each other during one spell of work.
struct Workers<'a> {
    plan: &'a Plan,
    simd: SimdLevel,
    /// The number of the latest errand, and that number with its frame and nodes.
    posted: AtomicU64,
    errand: RwLock<(u64, usize, Vec<Node>)>,
    results: AtomicU64,
    is_over: AtomicBool,
    shortage: OnceLock<Shortage>,
}

/// Works until the first descent has finished, or there is no room, or `goes_on` says to stop. That
/// is shown the leader, and how many results all have worked out meanwhile.
pub(super) fn work(
    descents: &mut [Descent],
    store: &mut Store,
    plan: &Plan,
    goes_on: impl Fn(&Descent, u64) -> bool + Sync,
) -> Result<(), Shortage> {
    let (threads, count) = (store.threads.clone(), descents.len());
    let workers = Workers {
        plan,
        simd: store.simd,
        posted: AtomicU64::new(0),
        errand: RwLock::default(),
        results: AtomicU64::new(0),
        is_over: AtomicBool::new(false),
        shortage: OnceLock::new(),
    };
    let members = descents.iter_mut().zip(store.open(count, plan.most_nodes())).enumerate();
    threads.share(members, |(place, (descent, mut access))| {
        let _end = End(&workers.is_over);
        descent.seat = 256 * place / count;
        let outcome = match place {
            0 => workers.lead(descent, &mut access, count > 1, &goes_on),
            _ => workers.help(descent, &mut access),
        };
        outcome.unwrap_or_else(|shortage| _ = workers.shortage.set(shortage));
    });
    workers.shortage.into_inner().map_or(Ok(()), Err)
}

/// Stops the others when one thread stops, even in a panic.
struct End<'a>(&'a AtomicBool);

impl Drop for End<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Workers<'_> {
    #[inline(never)]
    fn work_a_while(&self, descent: &mut Descent, store: &mut Access<'_>) -> Result<(), Shortage> {
        let before = descent.work.total();
        let outcome = dispatch!(self.simd, simd => descent.work_a_while(simd, store, self.plan));
        if descent.work.total() > before {
            self.results.fetch_add(descent.work.total() - before, Relaxed);
        }
        outcome
    }

    fn lead(
        &self,
        leader: &mut Descent,
        store: &mut Access<'_>,
        has_helpers: bool,
        goes_on: impl Fn(&Descent, u64) -> bool,
    ) -> Result<(), Shortage> {
        loop {
            if has_helpers
                && self.posted.load(Relaxed) != leader.errand
                && let Some((at, parts)) = leader.errand_in_hand()
            {
                let errand = (leader.errand, at, parts.to_vec());
                *self.errand.write().unwrap_or_else(PoisonError::into_inner) = errand;
                self.posted.store(leader.errand, Relaxed);
            }
            self.work_a_while(leader, store)?;
            let results = self.results.load(Relaxed);
            if leader.depth == 0 || self.is_over.load(Relaxed) || !goes_on(leader, results) {
                return Ok(());
            }
        }
    }

    fn help(&self, helper: &mut Descent, store: &mut Access<'_>) -> Result<(), Shortage> {
        while !self.is_over.load(Relaxed) {
            if self.posted.load(Relaxed) > helper.errand {
                helper.abandon(store, self.plan);
                let errand = self.errand.read().unwrap_or_else(PoisonError::into_inner);
                helper.errand = errand.0;
                helper.begin_errand(self.plan, errand.1, &errand.2);
            } else if helper.depth == 0 {
                crate::platform::yield_now();
            }
            self.work_a_while(helper, store)?;
        }
        Ok(())
    }
}
