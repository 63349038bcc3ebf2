//! The states that the viewer can return to, and which edits each of them holds.

use std::collections::VecDeque;

use lifeplane::{BigUint, Universe};

const REMEMBERED_STATES: usize = 256;

/// The past may take one part in so many of the memory limit.
const PARTS: u64 = 16;

#[derive(Clone, Default)]
pub struct Moment {
    pub universe: Universe,
    /// The number of the last edit that led here, or 0. Stepping keeps it.
    pub edit: u64,
}

#[derive(Default)]
pub struct Timeline {
    pub start: Moment,
    recent: VecDeque<Moment>,
    /// The state that the latest edit left. It outlasts `recent`, so that a drawing can be
    /// returned to however long it has played.
    drawing: Option<Moment>,
}

impl Timeline {
    pub fn new(start: Moment) -> Self {
        Self { start, recent: VecDeque::new(), drawing: None }
    }

    pub fn last(&self) -> Option<&Moment> {
        self.recent.back()
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.recent.pop_back()
    }

    /// The state to run from to reach a generation before that of `now`.
    pub fn before(&self, generation: &BigUint, now: &Moment) -> &Moment {
        let drawing = self.drawing.iter().filter(|drawing| drawing.edit == now.edit);
        // Those with later edits were reset or undone.
        let recent = self.recent.iter().rev().filter(|moment| moment.edit <= now.edit);
        let found =
            recent.chain(drawing).find(|moment| moment.universe.generation() <= *generation);
        found.unwrap_or(&self.start)
    }

    pub fn remember(&mut self, now: &Moment) {
        if now.edit != 0 && self.drawing.as_ref().is_none_or(|drawing| drawing.edit != now.edit) {
            self.drawing = Some(now.clone());
        }
        self.recent.push_back(now.clone());
        let allowance = (now.universe.memory_limit() / PARTS).min(256 << 20);
        while self.recent.len() > REMEMBERED_STATES
            || (self.recent.len() > 1 && self.memory_used() > allowance)
        {
            self.recent.pop_front();
        }
    }

    fn memory_used(&self) -> u64 {
        self.recent.iter().map(|moment| moment.universe.memory_used()).sum()
    }
}
