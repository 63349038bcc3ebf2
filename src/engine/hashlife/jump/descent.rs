//! One thread's way down through the levels of a jump.

use fearless_simd::Simd;
use hashbrown::hash_map::Entry;

use super::order::{Gauge, Order};
use super::plan::{Claims, Pace, Plan, StackFrame, Stage, Work};
use super::recursion::{self, Recursion};
use super::squares::{four_of, nine_of};
use crate::engine::hashlife::base::BaseCase;
use crate::engine::kernel::Kernel;
use crate::hash::HashMap;
use crate::quadtree::{Access, Level, Node, Quad, Shortage, Store};

/// How many nodes are worked out between looks at the clock: some 50 µs of work.
const NODES_PER_POLL: u64 = 512;

/// It has its cache lines to itself.
#[repr(align(128))]
pub(super) struct Descent {
    /// Frame `i` is for the level `i` below the root. Those from `depth` on are spare.
    pub(super) frames: Vec<StackFrame>,
    pub(super) depth: usize,
    /// Full results are memos in the store. These hold for one length of jump only.
    pub(super) partial_results: HashMap<Node, Node>,
    pub(super) work: Work,
    pub(super) gauge: Gauge,
    recursion_ceiling: Level,
    /// How many errands it has begun, or as a helper, the number of its present one.
    pub(super) errand: u64,
    /// How far round a list of wanted nodes it starts, in 256ths, so as to keep off the others'.
    pub(super) seat: usize,
    /// Whether its last batch was another thread's.
    is_hungry: bool,
    pub(super) base: BaseCase,
    quads: Vec<Quad>,
    nodes: Vec<Node>,
}

impl Descent {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            frames: Vec::new(),
            depth: 0,
            partial_results: HashMap::default(),
            work: Work::default(),
            gauge: Gauge::default(),
            recursion_ceiling: recursion::HIGHEST,
            errand: 0,
            seat: 0,
            is_hungry: false,
            base: BaseCase::new(kernel),
            quads: Vec::new(),
            nodes: Vec::new(),
        }
    }

    /// Starts on the partial result of the root.
    pub(super) fn begin(&mut self, store: &Access<'_>, plan: &Plan, root: Node) {
        self.frames.resize_with(plan.levels().max(self.frames.len()), StackFrame::default);
        let mut first = std::mem::take(&mut self.frames[0]);
        self.want(store, plan, &[root], Pace::Partial, &mut first);
        self.frames[0] = first;
    }

    /// The errand in hand: the frame above the first that wants full results, and its parts.
    pub(super) fn errand_in_hand(&self) -> Option<(usize, &[Node])> {
        let at = self.frames[..self.depth].iter().position(|frame| frame.pace == Pace::Full)? - 1;
        Some((at, &self.frames[at].parts))
    }

    /// Starts to help with the full results of the parts of the leader's frame `at`.
    pub(super) fn begin_errand(&mut self, plan: &Plan, at: usize, parts: &[Node]) {
        self.frames.resize_with(plan.levels().max(self.frames.len()), StackFrame::default);
        let frame = &mut self.frames[at];
        (frame.stage, frame.parts_pace, self.depth) = (Stage::Help, Pace::Full, at + 1);
        parts.clone_into(&mut frame.parts);
    }

    /// Gives up all that it has in hand. The results that it has found so far stay.
    pub(super) fn abandon(&mut self, store: &Access<'_>, plan: &Plan) {
        for frame in &mut self.frames[..std::mem::take(&mut self.depth)] {
            for node in frame.batch.drain(..).chain(frame.wanted.drain(..)) {
                if frame.pace == Pace::Partial {
                    self.partial_results.remove(&node);
                } else if store.memo(node) == Node::PENDING {
                    store.set_memo(node, Node::UNKNOWN);
                }
            }
            frame.stage = Stage::Take;
        }
        self.set_hungry(plan, false);
    }

    /// Works until it is time to look at the clock, or a new errand has begun.
    #[inline(always)]
    pub(super) fn work_a_while<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        plan: &Plan,
    ) -> Result<(), Shortage> {
        let mut frames = std::mem::take(&mut self.frames);
        let outcome = self.work_on(simd, store, plan, &mut frames);
        self.frames = frames;
        outcome
    }

    #[inline(always)]
    fn work_on<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        plan: &Plan,
        frames: &mut [StackFrame],
    ) -> Result<(), Shortage> {
        let (until, errand) = (self.work.total() + NODES_PER_POLL, self.errand);
        while let Some(at) = self.depth.checked_sub(1) {
            let [frame, below, ..] = &mut frames[at..] else { unreachable!("one frame is spare") };
            let level = Level(plan.root_level.0 - at as u32);
            if frame.stage == Stage::Take {
                if frame.wanted.is_empty() {
                    self.depth = at;
                    continue;
                } else if self.work.total() >= until {
                    break;
                }
                self.take(store, plan, frame);
            }
            match frame.stage {
                Stage::Take => {}
                Stage::Cut if level == Level::BASE => self.compute(simd, store, plan, frame)?,
                Stage::Cut if frame.pace == Pace::Full && self.recurses(store, plan, level) => {
                    self.recurse(simd, store, frame, level)?;
                    if self.work.total() >= until {
                        break;
                    }
                }
                Stage::Cut => self.cut(simd, store, plan, [frame, below], level)?,
                _ if !self.gather_results(store, frame) => {
                    self.want_again(store, &frame.parts, below)
                }
                Stage::Regroup => self.regroup(simd, store, plan, [frame, below], level)?,
                Stage::Join => self.join(simd, store, frame)?,
                Stage::Help => frame.stage = Stage::Take,
            }
            if self.errand != errand {
                break;
            }
        }
        Ok(())
    }

    /// Takes the next batch from what a frame wants, unless others have taken it all.
    #[inline(always)]
    fn take(&mut self, store: &Access<'_>, plan: &Plan, frame: &mut StackFrame) {
        let StackFrame { wanted, batch, pace, claims, .. } = frame;
        let size = plan.batch_size;
        if *claims == Claims::Open {
            let left = if plan.is_anyone_hungry() { wanted.len() / 2 } else { 0 };
            while wanted.len() > left && 4 * batch.len() < 3 * size {
                let from = wanted.len().saturating_sub(size - batch.len()).max(left);
                store.claim_unknown_memos(&wanted[from..], batch);
                wanted.truncate(from);
            }
        } else if wanted.len() <= size && (store.is_alone() || *pace == Pace::Partial) {
            std::mem::swap(wanted, batch);
        } else {
            batch.extend(wanted.drain(wanted.len().saturating_sub(size)..));
            if !store.is_alone() && *pace == Pace::Full {
                batch.retain(|&node| !store.memo(node).is_known());
            }
        }
        if !batch.is_empty() {
            frame.stage = Stage::Cut;
            self.set_hungry(plan, *claims == Claims::Others);
        }
    }

    fn set_hungry(&mut self, plan: &Plan, is_hungry: bool) {
        if std::mem::replace(&mut self.is_hungry, is_hungry) != is_hungry {
            plan.note_hunger(is_hungry);
        }
    }

    /// The base case, in which the kernel does the work.
    #[inline(always)]
    fn compute<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        plan: &Plan,
        frame: &mut StackFrame,
    ) -> Result<(), Shortage> {
        self.quads.clear();
        self.quads.extend(frame.batch.iter().map(|&node| store.children(node)));
        let generations = match frame.pace {
            Pace::Full => BaseCase::GENERATIONS,
            _ => plan.length.iter_u32_digits().next().unwrap_or(0) % BaseCase::GENERATIONS,
        };
        self.base.middles(simd, store, &self.quads, generations, &mut self.nodes)?;
        self.finish_batch(store, frame);
        Ok(())
    }

    /// Recursion has nothing in hand that a collection could keep, so it needs ample memory.
    #[inline(always)]
    fn recurses(&self, store: &Access<'_>, plan: &Plan, level: Level) -> bool {
        self.gauge.order == Order::Recursion
            && store.is_alone()
            && plan.reuse.is_none()
            && level <= self.recursion_ceiling
    }

    /// All the stages, for one node of the batch after another, until it is time to look at the clock.
    #[inline(always)]
    fn recurse<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        frame: &mut StackFrame,
        level: Level,
    ) -> Result<(), Shortage> {
        let mut recursion = Recursion::new(simd, store, &mut self.base, (level, NODES_PER_POLL))?;
        while frame.batch.pop_if(|node| recursion.result(*node, level).is_some()).is_some() {}
        self.work.full += recursion.done;
        self.recursion_ceiling = recursion.ceiling.unwrap_or(self.recursion_ceiling);
        self.gauge.note_recursion(recursion.done);
        if frame.batch.is_empty() {
            frame.stage = Stage::Take;
        }
        Ok(())
    }

    /// Stage 1.
    #[inline(always)]
    fn cut<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        plan: &Plan,
        [frame, below]: [&mut StackFrame; 2],
        level: Level,
    ) -> Result<(), Shortage> {
        let batch = &frame.batch;
        for child in batch.iter().flat_map(|&node| store.children(node)) {
            store.prefetch_branch(child);
        }
        let advances = frame.pace == Pace::Full || plan.length.bit(u64::from(level.0) - 3);
        self.quads.clear();
        for &node in batch {
            let nine @ [_, north, _, west, middle, east, _, south, _] =
                nine_of(store.grandchildren(node));
            if advances {
                self.quads.extend([north, west, middle, east, south]);
            } else {
                self.quads.extend(nine);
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
            self.want(store, plan, &frame.parts, Pace::Full, below);
            self.errand += u64::from(frame.pace == Pace::Partial);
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
        store: &mut Access<'_>,
        plan: &Plan,
        [frame, below]: [&mut StackFrame; 2],
        level: Level,
    ) -> Result<(), Shortage> {
        self.quads.clear();
        for &nine in self.nodes.as_chunks().0 {
            self.quads.extend(four_of(nine));
        }
        if frame.pace == Pace::Full || plan.length.trailing_zeros() < Some(u64::from(level.0) - 3) {
            store.reserve(self.quads.len(), 0)?;
            store.branches(simd, &self.quads, &mut frame.parts);
            frame.parts_pace = frame.pace;
            self.want(store, plan, &frame.parts, frame.pace, below);
        } else {
            self.take_middles(simd, store, frame, level)?;
        }
        frame.stage = Stage::Join;
        Ok(())
    }

    /// Stage 3.
    #[inline(always)]
    fn join<S: Simd>(
        &mut self,
        simd: S,
        store: &mut Access<'_>,
        frame: &mut StackFrame,
    ) -> Result<(), Shortage> {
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
        store: &mut Access<'_>,
        frame: &mut StackFrame,
        level: Level,
    ) -> Result<(), Shortage> {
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

    /// Opens a frame for those of `nodes` whose results are not known.
    #[inline(always)]
    fn want(
        &mut self,
        store: &Access<'_>,
        plan: &Plan,
        nodes: &[Node],
        pace: Pace,
        frame: &mut StackFrame,
    ) {
        (frame.pace, frame.stage, frame.claims) = (pace, Stage::Take, Claims::Own);
        if pace == Pace::Full {
            if let Some(reuse) = &plan.reuse {
                reuse.note(store, nodes);
            }
            if store.is_alone() {
                store.claim_unknown_memos(nodes, &mut frame.wanted);
            } else {
                frame.claims = Claims::Open;
                store.list_without_memos(nodes, &mut frame.wanted);
                if self.is_hungry {
                    self.turn_to_seat(&mut frame.wanted);
                }
            }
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

    /// Opens a frame for the parts that were left to other threads, and are still not done. Only if
    /// all of them are in hand does it adopt them.
    #[cold]
    fn want_again(&mut self, store: &Access<'_>, parts: &[Node], frame: &mut StackFrame) {
        store.list_without_memos(parts, &mut frame.wanted);
        let is_adopted = frame.wanted.iter().all(|&node| store.memo(node) != Node::UNKNOWN);
        if is_adopted {
            frame.wanted.sort_unstable();
            frame.wanted.dedup();
        }
        self.turn_to_seat(&mut frame.wanted);
        let claims = if is_adopted { Claims::Others } else { Claims::Open };
        (frame.pace, frame.stage, frame.claims) = (Pace::Full, Stage::Take, claims);
        self.depth += 1;
    }

    fn turn_to_seat(&self, wanted: &mut [Node]) {
        wanted.rotate_left(wanted.len() * self.seat / 256);
    }

    pub(super) fn result(&self, store: &Store, node: Node, pace: Pace) -> Node {
        match pace {
            Pace::Still => node,
            Pace::Partial => self.partial_result(node),
            Pace::Full => store.memo(node),
        }
    }

    fn partial_result(&self, node: Node) -> Node {
        self.partial_results.get(&node).copied().unwrap_or(Node::EMPTY)
    }

    /// Puts the results of a frame's parts in `nodes`, and says whether all of them are known.
    #[inline(always)]
    fn gather_results(&mut self, store: &Access<'_>, frame: &StackFrame) -> bool {
        let (mut nodes, parts) = (std::mem::take(&mut self.nodes), frame.parts.iter());
        nodes.clear();
        match frame.parts_pace {
            Pace::Still => nodes.extend(parts),
            Pace::Partial => nodes.extend(parts.map(|&part| self.partial_result(part))),
            Pace::Full => store.append_memos(&frame.parts, &mut nodes),
        }
        let are_known = nodes.iter().fold(true, |all, node| all & node.is_known());
        self.nodes = nodes;
        are_known
    }

    /// Records `nodes` as the results of a frame's batch.
    #[inline(always)]
    fn finish_batch(&mut self, store: &Access<'_>, frame: &mut StackFrame) {
        let results = frame.batch.drain(..).zip(self.nodes.iter().copied());
        if frame.pace == Pace::Full {
            self.work.full += results.len() as u64;
            self.gauge.note_batch(results.len() as u64, store.is_alone(), store.branch_count());
            results.for_each(|(node, result)| store.set_memo(node, result));
        } else {
            self.work.partial += results.len() as u64;
            self.partial_results.extend(results);
        }
        frame.stage = Stage::Take;
    }
}
