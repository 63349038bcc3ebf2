//! The states that a viewer can return to, and which edits each of them holds.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::universe::Universe;

const MOST_MOMENTS: usize = 256;

/// Each list of states may take one part in so many of the memory limit, up to so many bytes.
const PARTS: u64 = 16;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct State {
    pub(super) universe: Arc<Universe>,
    /// The number of the last edit that led here. Stepping keeps it.
    pub(super) edit: u64,
}

/// A state, with those that it can be run from again.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) state: State,
    /// The pattern as it was opened.
    pub(super) start: State,
    /// For each generation in which it was opened or edited, the state that was left. There is at
    /// least one, and they are in order.
    pub(super) drawings: Vec<State>,
}

impl Moment {
    pub(super) fn at_start(start: State) -> Self {
        Self { state: start.clone(), drawings: vec![start.clone()], start }
    }

    /// The last drawing that is not after a generation, or else the first.
    pub(super) fn at_drawing(mut self, generation: &BigUint) -> Self {
        let early = self.drawings.partition_point(|it| it.universe.generation() <= *generation);
        self.drawings.truncate(early.max(1));
        Self { state: self.drawings[self.drawings.len() - 1].clone(), ..self }
    }
}

/// Adds the state that an edit has left.
pub(super) fn add_drawing(drawings: &mut Vec<State>, state: State) {
    drawings.retain(|it| it.universe.generation() < state.universe.generation());
    drawings.push(state);
    drawings.drain(..excess(drawings.iter()));
}

/// How many of the oldest states must be forgotten. The latest never is.
fn excess<'a>(states: impl DoubleEndedIterator<Item = &'a State> + ExactSizeIterator) -> usize {
    let (count, mut bytes) = (states.len(), 0);
    let kept = states.rev().take(MOST_MOMENTS).take_while(|State { universe, .. }| {
        bytes += universe.memory_used();
        bytes <= (universe.memory_limit() / PARTS).min(MOST_BYTES)
    });
    count.saturating_sub(kept.count().max(1))
}

/// A stack that forgets its oldest moments.
#[derive(Default)]
pub(super) struct Moments(VecDeque<Moment>);

impl Moments {
    pub(super) fn last(&self) -> Option<&Moment> {
        self.0.back()
    }

    pub(super) fn pop(&mut self) -> Option<Moment> {
        self.0.pop_back()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn push(&mut self, moment: Moment) {
        self.0.push_back(moment);
        self.0.drain(..excess(self.0.iter().map(|moment| &moment.state)));
    }

    /// The moment to run from, to reach a generation before that of `now`.
    pub(super) fn before(&self, generation: &BigUint, now: Moment) -> Moment {
        let drawing = now.at_drawing(generation);
        let follows = |Moment { state, .. }: &&Moment| {
            state.edit == drawing.state.edit && state.universe.generation() <= *generation
        };
        self.0.iter().rev().find(follows).cloned().unwrap_or(drawing)
    }
}
