//! The state that was identified, kept for the questions that a closed form cannot answer.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use num_bigint::BigUint;

use super::frame::Frame;
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::BigRect;
use crate::universe::{Control, Universe};

/// Advances a universe all the way to a generation, on whichever engine suits, or fails.
pub(crate) fn run_to(
    universe: &mut Universe,
    generation: &BigUint,
    control: &mut Control<'_>,
) -> Result<()> {
    universe.set_engine(Engine::Auto)?;
    universe.reach(generation, control)
}

/// It takes no part in comparing answers. The lock is only there so that they are `Sync`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    universe: OnceLock<Arc<Mutex<Universe>>>,
    pub(crate) envelope: OnceLock<BigRect>,
}

impl Start {
    pub(crate) fn keep(&self, universe: &Universe) {
        self.universe.get_or_init(|| Arc::new(Mutex::new(universe.clone())));
    }

    fn read<T>(&self, read: impl FnOnce(&Universe) -> T) -> T {
        match self.universe.get() {
            Some(universe) => read(&universe.lock().unwrap_or_else(PoisonError::into_inner)),
            None => read(&Universe::default()),
        }
    }

    /// The frame of the proof, and the state as it lies there.
    pub(crate) fn framed(&self) -> Result<(Frame, Universe)> {
        self.read(|universe| {
            let frame = Frame::of(universe)?.unwrap_or(Frame::Own);
            frame.view(universe, universe.budget()).map(|view| (frame, view))
        })
    }

    pub(crate) fn after(
        &self,
        generations: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<Universe> {
        let mut universe = self.read(|universe| universe.restarted(universe.budget()));
        run_to(&mut universe, generations, control).map(|()| universe)
    }
}

impl PartialEq for Start {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
