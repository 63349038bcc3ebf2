//! The state that was identified, kept for the questions that a closed form cannot answer.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::body::FARTHEST;
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::BigRect;
use crate::rule::Rule;
use crate::stop::Stop;
use crate::universe::{Control, Universe};

/// Whether a pattern lies so far out that it is identified from its own corner.
pub(super) fn is_far(bounds: &BigRect) -> bool {
    bounds.x.abs().max(bounds.y.abs()) > (FARTHEST / 2).into()
}

/// It takes no part in comparing answers. The lock is only there so that they are `Sync`.
#[derive(Clone, Default)]
pub struct Start(Option<Arc<Mutex<Universe>>>);

impl Start {
    pub(super) fn of(universe: Universe) -> Self {
        Self(Some(Arc::new(Mutex::new(universe))))
    }

    fn read<T>(&self, read: impl FnOnce(&Universe) -> T) -> T {
        match &self.0 {
            Some(universe) => read(&universe.lock().unwrap_or_else(PoisonError::into_inner)),
            None => read(&Universe::default()),
        }
    }

    /// The rule, and where the proof had its origin.
    pub(super) fn frame(&self) -> (Rule, BigInt, BigInt) {
        self.read(|universe| {
            let corner = universe.bounds().filter(is_far).unwrap_or_default();
            (universe.present_rule(), corner.x, corner.y)
        })
    }

    pub(super) fn after(
        &self,
        generations: &BigUint,
        control: &mut Control<'_>,
    ) -> Result<Universe> {
        let mut universe = self.read(|universe| universe.restarted(None, universe.budget()))?;
        universe.set_engine(Engine::Auto)?;
        match universe.run_to(generations, control)? {
            Stop::Finished => Ok(universe),
            stop => Err(stop.into()),
        }
    }
}

impl PartialEq for Start {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Start {}

impl fmt::Debug for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Start").finish_non_exhaustive()
    }
}
