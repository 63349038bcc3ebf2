//! One jump through time, worked out on batches of nodes.
//!
//! The *result* of a node of level `k` is its middle square, 2^(k-2) generations later. It takes
//! three stages:
//!
//! 1. Cut the node into nine overlapping squares of level `k-1`, and ask for their results, which
//!    are half way there.
//! 2. Join those into four overlapping squares of level `k-1`, and ask for their results.
//! 3. Join those four into one.
//!
//! A jump of any length `n` is a single descent. The *partial* result of a node is its middle
//! after `n mod 2^(k-2)` generations: stage 1 advances only if bit `k-3` of `n` is set, and stage
//! 2 asks for partial results.
//!
//! Each level has a frame that takes many nodes through a stage together, so that their cache
//! misses overlap. The frames are on the heap: a jump can be paused, outlive a garbage
//! collection, and be of any depth.

mod collect;

use fearless_simd::Simd;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::base::BaseCase;
use super::reuse::Reuse;
use crate::engine::kernel::Kernel;
use crate::error::Result;
use crate::quadtree::{Level, Node, Quad, Store, Tree};
use crate::simd::dispatch;
use crate::stop::Brake;

/// How many nodes are worked out between looks at the clock: some 50 µs of work.
const NODES_PER_POLL: u64 = 512;

/// Partial results get an eighth of the budget, and this much even of the smallest.
const SMALL_MAP_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Pace {
    /// No time passes: the frame's parts are the answers already.
    #[default]
    Still,
    Partial,
    Full,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Cut,
    Regroup,
    Join,
}

#[derive(Default)]
struct Frame {
    pace: Pace,
    /// The nodes whose results are still wanted. The batch in hand is at the end.
    wanted: Vec<Node>,
    batch_start: usize,
    stage: Stage,
    /// The nine or four squares of each node of the batch, and how they are being advanced.
    parts: Vec<Node>,
    parts_pace: Pace,
}

/// How many results a jump has had to work out.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) full: u64,
    pub(super) partial: u64,
}

impl Work {
    pub(super) fn total(self) -> u64 {
        self.full + self.partial
    }
}

pub(super) struct Jump {
    length: BigUint,
    root_level: Level,
    /// Frame `i` is for the level `i` below the root. Those from `depth` on are spare.
    frames: Vec<Frame>,
    depth: usize,
    batch_size: usize,
    /// Full results are memos in the store. These hold for one length of jump only.
    partial_results: HashMap<Node, Node, FxBuildHasher>,
    /// Kept only once memory has run short, since it costs time.
    pub(super) reuse: Option<Reuse>,
    pub(super) work: Work,
    base: BaseCase,
    quads: Vec<Quad>,
    nodes: Vec<Node>,
}

impl Jump {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            length: BigUint::ZERO,
            root_level: Level::BASE,
            frames: Vec::new(),
            depth: 0,
            batch_size: 1,
            partial_results: HashMap::default(),
            reuse: None,
            work: Work::default(),
            base: BaseCase::new(kernel),
            quads: Vec::new(),
            nodes: Vec::new(),
        }
    }

    pub(super) fn kernel(&self) -> &Kernel {
        &self.base.kernel
    }

    /// The length of the jump that is under way, if one is.
    pub(super) fn under_way(&self) -> Option<&BigUint> {
        (self.depth > 0).then_some(&self.length)
    }

    pub(super) fn memory_used(&self) -> u64 {
        self.partial_results.allocation_size() as u64
    }

    /// Starts on the partial result of the root, which must not be empty.
    pub(super) fn begin(&mut self, tree: &mut Tree, length: BigUint, batch_size: usize) {
        if length != self.length
            || self.memory_used() > SMALL_MAP_BYTES.max(tree.store.memory_used() / 8)
        {
            self.partial_results = HashMap::default();
        }
        (self.length, self.root_level, self.batch_size) = (length, tree.level, batch_size);
        let levels = (tree.level.0 - Level::LEAF.0) as usize;
        self.frames.resize_with(levels.max(self.frames.len()), Frame::default);
        self.work = Work::default();
        self.want(&mut tree.store, &[tree.root], Pace::Partial);
    }

    /// Gives up the jump. The results that it has found so far stay.
    pub(super) fn abandon(&mut self, store: &mut Store) {
        for frame in &mut self.frames[..std::mem::take(&mut self.depth)] {
            for node in frame.wanted.drain(..) {
                if frame.pace == Pace::Full {
                    *store.memo_mut(node) = Node::UNKNOWN;
                } else {
                    self.partial_results.remove(&node);
                }
            }
        }
    }

    /// Works until the root's result is known, or until soon after the brake comes on. If the store runs out
    /// of room, the jump can go on after a collection.
    pub(super) fn run(&mut self, tree: &mut Tree, brake: Brake<'_>) -> Result<Option<Node>> {
        let store = &mut tree.store;
        while self.depth > 0 {
            dispatch!(store.simd(), simd => self.work_a_while(simd, store))?;
            if self.depth > 0 {
                let spent = self.memory_used().saturating_sub(SMALL_MAP_BYTES);
                store.budget().divided_by(8).check(spent)?;
                if brake.is_on() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(self.result(store, tree.root, Pace::Partial)))
    }

    #[inline(always)]
    fn work_a_while<S: Simd>(&mut self, simd: S, store: &mut Store) -> Result<()> {
        let until = self.work.total() + NODES_PER_POLL;
        while let Some(at) = self.depth.checked_sub(1) {
            if self.frames[at].wanted.is_empty() {
                self.depth = at;
                continue;
            }
            if self.work.total() >= until {
                break;
            }
            let level = Level(self.root_level.0 - at as u32);
            let mut frame = std::mem::take(&mut self.frames[at]);
            let outcome = match frame.stage {
                Stage::Cut if level == Level::BASE => self.compute(simd, store, &mut frame),
                Stage::Cut => self.cut(simd, store, &mut frame, level),
                Stage::Regroup => self.regroup(simd, store, &mut frame, level),
                Stage::Join => self.join(simd, store, &mut frame),
            };
            self.frames[at] = frame;
            outcome?;
        }
        Ok(())
    }

    /// The base case, in which the kernel does the work.
    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, store: &mut Store, frame: &mut Frame) -> Result<()> {
        frame.batch_start = frame.wanted.len().saturating_sub(self.batch_size);
        self.quads.clear();
        self.quads
            .extend(frame.wanted[frame.batch_start..].iter().map(|&node| store.children(node)));
        let generations = match frame.pace {
            Pace::Full => BaseCase::GENERATIONS,
            _ => self.length.iter_u32_digits().next().unwrap_or(0) % BaseCase::GENERATIONS,
        };
        self.base.middles(simd, store, &self.quads, generations, &mut self.nodes)?;
        self.finish_batch(store, frame);
        Ok(())
    }

    /// Stage 1.
    #[inline(always)]
    fn cut<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Store,
        frame: &mut Frame,
        level: Level,
    ) -> Result<()> {
        frame.batch_start = frame.wanted.len().saturating_sub(self.batch_size);
        let batch = &frame.wanted[frame.batch_start..];
        for child in batch.iter().flat_map(|&node| store.children(node)) {
            store.prefetch_branch(child);
        }
        let advances = frame.pace == Pace::Full || self.length.bit(u64::from(level.0) - 3);
        self.quads.clear();
        for &node in batch {
            let [nw, ne, sw, se] = store.grandchildren(node);
            let north = [nw[1], ne[0], nw[3], ne[2]];
            let west = [nw[2], nw[3], sw[0], sw[1]];
            let middle = [nw[3], ne[2], sw[1], se[0]];
            let east = [ne[2], ne[3], se[0], se[1]];
            let south = [sw[1], se[0], sw[3], se[2]];
            if advances {
                self.quads.extend([north, west, middle, east, south]);
            } else {
                self.quads.extend([nw, north, ne, west, middle, east, sw, south, se]);
            }
        }
        if advances {
            store.reserve(self.quads.len(), 0)?;
            store.branches(simd, &self.quads, &mut self.nodes);
            frame.parts.clear();
            for (&node, &[north, west, middle, east, south]) in
                batch.iter().zip(self.nodes.as_chunks().0)
            {
                let [nw, ne, sw, se] = store.children(node);
                frame.parts.extend([nw, north, ne, west, middle, east, sw, south, se]);
            }
            frame.parts_pace = Pace::Full;
            self.want(store, &frame.parts, Pace::Full);
        } else {
            self.take_middles(simd, store, frame, level)?;
        }
        frame.stage = Stage::Regroup;
        Ok(())
    }

    /// Stage 2.
    #[inline(always)]
    fn regroup<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Store,
        frame: &mut Frame,
        level: Level,
    ) -> Result<()> {
        self.gather_results(store, frame);
        self.quads.clear();
        for &[nw, north, ne, west, middle, east, sw, south, se] in self.nodes.as_chunks().0 {
            self.quads.extend([
                [nw, north, west, middle],
                [north, ne, middle, east],
                [west, middle, sw, south],
                [middle, east, south, se],
            ]);
        }
        if frame.pace == Pace::Full || self.length.trailing_zeros() < Some(u64::from(level.0) - 3) {
            store.reserve(self.quads.len(), 0)?;
            store.branches(simd, &self.quads, &mut frame.parts);
            frame.parts_pace = frame.pace;
            self.want(store, &frame.parts, frame.pace);
        } else {
            self.take_middles(simd, store, frame, level)?;
        }
        frame.stage = Stage::Join;
        Ok(())
    }

    /// Stage 3.
    #[inline(always)]
    fn join<S: Simd>(&mut self, simd: S, store: &mut Store, frame: &mut Frame) -> Result<()> {
        self.gather_results(store, frame);
        self.quads.clear();
        self.quads.extend_from_slice(self.nodes.as_chunks().0);
        store.reserve(self.quads.len(), 0)?;
        store.branches(simd, &self.quads, &mut self.nodes);
        self.finish_batch(store, frame);
        Ok(())
    }

    /// A stage in which no time passes: the parts are the middles of the squares in `quads`.
    #[inline(always)]
    fn take_middles<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Store,
        frame: &mut Frame,
        level: Level,
    ) -> Result<()> {
        if level.down() == Level::BASE {
            self.base.middles(simd, store, &self.quads, 0, &mut frame.parts)?;
        } else {
            store.reserve(self.quads.len(), 0)?;
            self.quads.iter_mut().for_each(|quad| *quad = store.centre(*quad));
            store.branches(simd, &self.quads, &mut frame.parts);
        }
        frame.parts_pace = Pace::Still;
        Ok(())
    }

    /// Opens a frame for those of `nodes` whose results are not known, each once.
    #[inline(always)]
    fn want(&mut self, store: &mut Store, nodes: &[Node], pace: Pace) {
        let frame = &mut self.frames[self.depth];
        (frame.pace, frame.stage) = (pace, Stage::Cut);
        if pace == Pace::Full {
            if let Some(reuse) = &mut self.reuse {
                reuse.note(store, nodes);
            }
            store.claim_unknown_memos(nodes, &mut frame.wanted);
        } else {
            for &node in nodes.iter().filter(|node| !node.is_empty()) {
                if let Entry::Vacant(entry) = self.partial_results.entry(node) {
                    entry.insert(Node::PENDING);
                    frame.wanted.push(node);
                }
            }
        }
        self.depth += usize::from(!frame.wanted.is_empty());
    }

    fn result(&self, store: &Store, node: Node, pace: Pace) -> Node {
        match pace {
            Pace::Still => node,
            Pace::Partial => self.partial_results.get(&node).copied().unwrap_or(Node::EMPTY),
            Pace::Full => store.memo(node),
        }
    }

    /// Puts the results of a frame's parts in `nodes`.
    #[inline(always)]
    fn gather_results(&mut self, store: &Store, frame: &Frame) {
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.clear();
        if frame.parts_pace == Pace::Full {
            store.append_memos(&frame.parts, &mut nodes);
        } else {
            nodes
                .extend(frame.parts.iter().map(|&part| self.result(store, part, frame.parts_pace)));
        }
        self.nodes = nodes;
    }

    /// Records `nodes` as the results of a frame's batch.
    #[inline(always)]
    fn finish_batch(&mut self, store: &mut Store, frame: &mut Frame) {
        let results =
            frame.wanted[frame.batch_start..].iter().copied().zip(self.nodes.iter().copied());
        if frame.pace == Pace::Full {
            self.work.full += results.len() as u64;
            results.for_each(|(node, result)| *store.memo_mut(node) = result);
        } else {
            self.work.partial += results.len() as u64;
            self.partial_results.extend(results);
        }
        frame.wanted.truncate(frame.batch_start);
        frame.stage = Stage::Cut;
    }
}
