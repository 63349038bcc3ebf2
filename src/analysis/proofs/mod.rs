//! Proving that a pattern repeats, has settled, or grows by a formula.

pub(super) mod cache;
pub(super) mod crowd;
pub(super) mod cycle;
pub(super) mod growth;
pub(super) mod lifespan;
pub(super) mod likeness;
pub(super) mod proof;
pub(super) mod recurrence;
pub(super) mod settled;
pub(super) mod trace;
