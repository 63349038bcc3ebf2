//! One state of the universe, for any thread to draw and search.

use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::Board;
use crate::error::Result;
use crate::render::{Camera, Groundwork};
use crate::universe::Universe;
use crate::viewer::timeline::State;

pub(super) struct Snapshot {
    /// Later ones have higher numbers.
    pub(super) number: u64,
    pub(super) state: State,
    /// Both are made when first needed, so a state that is never shown costs nothing.
    tree: Mutex<Option<Arc<Universe>>>,
    groundwork: Mutex<Option<Groundwork>>,
}

impl Snapshot {
    pub(super) fn new(number: u64, state: State) -> Self {
        Self { number, state, tree: Mutex::default(), groundwork: Mutex::default() }
    }

    /// The universe with its cells in a tree, where the cost of a picture follows its dots.
    pub(super) fn universe(&self) -> Result<Arc<Universe>> {
        let (own, mut tree) =
            (&self.state.universe, self.tree.lock().unwrap_or_else(PoisonError::into_inner));
        match (&*tree, own.board()) {
            (Some(universe), _) => Ok(Arc::clone(universe)),
            (None, Board::Tree(_)) => Ok(Arc::clone(own)),
            (None, _) => {
                Ok(Arc::clone(tree.insert(own.with_cells_of(own, own.generation())?.into())))
            }
        }
    }

    /// What a camera sees, as a PNG that is quick to make, and whether that is nothing.
    pub(super) fn frame(&self, camera: &Camera) -> Result<(Vec<u8>, bool)> {
        let universe = self.universe()?;
        let mut kept = self.groundwork.lock().unwrap_or_else(PoisonError::into_inner);
        let groundwork = kept.take().map_or_else(|| Groundwork::new(&universe), Ok)?;
        camera.frame(&universe, kept.insert(groundwork))
    }
}
