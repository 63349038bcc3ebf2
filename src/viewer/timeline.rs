//! The states that a viewer can return to, and which edits each of them holds.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::universe::Universe;

const MOST_MOMENTS: usize = 256;

/// Each list of moments may take one part in so many of the memory limit, up to so many bytes.
const PARTS: u64 = 16;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct State {
    pub(super) universe: Arc<Universe>,
    /// The number of the last edit that led here. Stepping keeps it.
    pub(super) edit: u64,
}

/// A state, with the two that it can always be run from again.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) state: State,
    /// The pattern as it was opened.
    pub(super) start: State,
    /// As the last edit left it.
    pub(super) drawing: State,
}

impl Moment {
    pub(super) fn at_start(start: State) -> Self {
        Self { state: start.clone(), drawing: start.clone(), start }
    }

    pub(super) fn at_drawing(&self) -> Self {
        Self { state: self.drawing.clone(), ..self.clone() }
    }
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
        let allowance = (moment.state.universe.memory_limit() / PARTS).min(MOST_BYTES);
        self.0.push_back(moment);
        while self.0.len() > MOST_MOMENTS || (self.0.len() > 1 && self.memory_used() > allowance) {
            self.0.pop_front();
        }
    }

    fn memory_used(&self) -> u64 {
        self.0.iter().map(|moment| moment.state.universe.memory_used()).sum()
    }

    /// The moment to run from, to reach a generation before that of `now`.
    pub(super) fn before(&self, generation: &BigUint, now: &Moment) -> Moment {
        let is_early = |state: &State| state.universe.generation() <= *generation;
        let latest = |has_edit: &dyn Fn(u64) -> bool| {
            let mut moments = self.0.iter().rev();
            moments.find(|it| has_edit(it.state.edit) && is_early(&it.state)).cloned()
        };
        if is_early(&now.drawing) {
            latest(&|edit| edit == now.state.edit).unwrap_or_else(|| now.at_drawing())
        } else {
            latest(&|edit| edit < now.state.edit)
                .unwrap_or_else(|| Moment::at_start(now.start.clone()))
        }
    }
}
