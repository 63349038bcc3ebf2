//! What the threads of a jump have in common, and the frames that each keeps.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use crate::engine::hashlife::reuse::Reuse;
use crate::quadtree::{Level, Node};

pub(super) struct Plan {
    pub(super) length: BigUint,
    pub(super) root_level: Level,
    pub(super) batch_size: usize,
    /// Kept only once memory has run short, since it costs time.
    pub(super) reuse: Option<Reuse>,
    hungry: Hungry,
}

/// How many threads have found nothing of their own to do. It has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct Hungry(AtomicUsize);

impl Plan {
    pub(super) fn new() -> Self {
        let (length, hungry) = (BigUint::ZERO, Hungry::default());
        Self { length, root_level: Level::BASE, batch_size: 1, reuse: None, hungry }
    }

    /// How many frames a descent can need, and one to spare.
    pub(super) fn levels(&self) -> usize {
        (self.root_level.0 - Level::LEAF.0) as usize + 1
    }

    /// The most nodes that one stage makes.
    pub(super) fn most_nodes(&self) -> usize {
        9 * self.batch_size
    }

    #[inline(always)]
    pub(super) fn is_anyone_hungry(&self) -> bool {
        self.hungry.0.load(Relaxed) > 0
    }

    pub(super) fn note_hunger(&self, has_begun: bool) {
        self.hungry.0.fetch_add(if has_begun { 1 } else { usize::MAX }, Relaxed);
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Pace {
    /// No time passes: the frame's parts are the answers already.
    #[default]
    Still,
    Partial,
    Full,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    /// There is no batch in hand.
    #[default]
    Take,
    Cut,
    Regroup,
    Join,
    /// The parts are the leader's, and nothing is made of their results.
    Help,
}

/// Who has claimed the nodes that a frame wants.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Claims {
    /// This thread, which was alone at the time.
    #[default]
    Own,
    /// Each batch is claimed when it is taken. The list may have repeats.
    Open,
    /// They have been adopted.
    Others,
}

#[derive(Default)]
pub(super) struct StackFrame {
    pub(super) pace: Pace,
    /// The nodes whose results are still wanted, besides the batch.
    pub(super) wanted: Vec<Node>,
    pub(super) claims: Claims,
    pub(super) batch: Vec<Node>,
    pub(super) stage: Stage,
    /// The nine or four squares of each node of the batch, and how they are being advanced.
    pub(super) parts: Vec<Node>,
    pub(super) parts_pace: Pace,
}

impl StackFrame {
    pub(super) fn has_parts(&self) -> bool {
        !matches!(self.stage, Stage::Take | Stage::Cut)
    }
}

/// How many results a jump has had to work out.
#[derive(Clone, Copy, Default)]
pub(in crate::engine::hashlife) struct Work {
    pub(in crate::engine::hashlife) full: u64,
    pub(in crate::engine::hashlife) partial: u64,
}

impl Work {
    pub(in crate::engine::hashlife) fn total(self) -> u64 {
        self.full + self.partial
    }
}
