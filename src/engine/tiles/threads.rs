//! Sharing a step between threads.
//!
//! Each thread takes a range of slots, so it writes to its own part of the plane and to its own
//! set of woken tiles. The result cannot depend on how the work was shared.

use super::step::Step;
use super::visit::{Share, Worker};
use crate::platform;

/// A step of fewer tiles than this costs more to share than that saves.
const FEWEST_TO_SHARE: usize = 64;

/// Threads after the second get their work at second hand, and so need this many tiles each.
const TILES_PER_THREAD: usize = 256;

/// Whether the pool pays for `generations` with so many tiles awake.
pub(super) fn pool_pays(tiles: usize, generations: u64) -> bool {
    const LEAST_WORK: u64 = 32_768;
    // A step that is only just worth sharing would never repay entering the pool.
    let saving = tiles.saturating_sub(2 * FEWEST_TO_SHARE) as u64;
    generations.saturating_mul(saving) >= LEAST_WORK
}

/// How many of the present pool's threads should share a step.
pub(super) fn sharers(tiles: usize) -> usize {
    let wanted = if tiles < FEWEST_TO_SHARE { 1 } else { (tiles / TILES_PER_THREAD).max(2) };
    wanted.min(platform::current_num_threads())
}

/// Visits the tiles of `share`, and leaves all that they wake with the first worker.
pub(super) fn divide(step: &Step<'_>, share: Share<'_>, tiles: usize, workers: &mut [Worker]) {
    if let [worker] = workers {
        worker.woken.fit(step.links.len());
        return worker.run(step, share);
    }
    let fair = tiles * (workers.len() / 2) / workers.len();
    let (mut groups_taken, mut tiles_taken) = (0, 0);
    while tiles_taken < fair {
        tiles_taken += share.groups[groups_taken].len();
        groups_taken += 1;
    }
    let (groups, later_groups) = share.groups.split_at(groups_taken);
    let boundary =
        later_groups.first().map_or(share.first + share.target.len(), |group| group.first);
    let (target, later_target) = share.target.split_at_mut(boundary - share.first);
    let earlier = Share { groups, target, first: share.first };
    let later = Share { groups: later_groups, target: later_target, first: boundary };

    let (ours, theirs) = workers.split_at_mut(workers.len() / 2);
    platform::join(
        || divide(step, earlier, tiles_taken, ours),
        || divide(step, later, tiles - tiles_taken, theirs),
    );
    ours[0].woken.absorb(&mut theirs[0].woken);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_pays_for_many_tiles_at_once_and_for_few_never() {
        assert!(pool_pays(40_000, 1));
        assert!(pool_pays(200, 1_000) && !pool_pays(200, 100));
        assert!(!pool_pays(2 * FEWEST_TO_SHARE, u64::MAX));
    }
}
