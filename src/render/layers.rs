//! The dots of a universe, with any history under and over its live cells.

use std::borrow::BorrowMut;

use super::camera::Camera;
use super::palette::{Dots, FIRST_STATE, RowVisitor};
use super::shading::Shading;
use crate::engine::Board;
use crate::error::Result;
use crate::platform::Brake;
use crate::quadtree::Populations;
use crate::universe::Universe;

/// The states from 2 on, in the order in which one hides another in a dot of many cells.
const STATES: [u8; 5] = [2, 6, 4, 3, 5];

/// What is worked out once for any number of pictures of one universe.
#[derive(Default)]
pub(crate) struct Groundwork {
    census: Populations,
    states: Vec<(u8, Board, Populations)>,
}

impl Groundwork {
    pub(crate) fn new(universe: &Universe) -> Result<Self> {
        let Some(all) = universe.recorded_states()? else { return Ok(Self::default()) };
        let board = |state: u8| {
            let cells = all.each[usize::from(state - 1)].clone();
            (state, universe.simulation().with_other_cells(cells).board, Populations::default())
        };
        Ok(Self { states: STATES.map(board).into(), ..Self::default() })
    }
}

/// What a camera sees of a universe.
pub(super) struct Scene<'a, G = Groundwork> {
    camera: Camera,
    live: &'a Board,
    groundwork: G,
    brake: Brake<'a>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(camera: &Camera, universe: &'a Universe, brake: Brake<'a>) -> Result<Self> {
        Ok(Self::with(camera, universe, Groundwork::new(universe)?, brake))
    }
}

impl<'a, G> Scene<'a, G> {
    /// The groundwork must be that of the universe.
    pub(super) fn with(
        camera: &Camera,
        universe: &'a Universe,
        groundwork: G,
        brake: Brake<'a>,
    ) -> Self {
        Self { camera: camera.seeing(universe), live: universe.board(), groundwork, brake }
    }
}

impl<G: BorrowMut<Groundwork>> Dots for Scene<'_, G> {
    fn camera(&self) -> &Camera {
        &self.camera
    }

    fn for_each_row(&mut self, visit: RowVisitor<'_>) -> Result<()> {
        let shading = |board, census| Shading::new(&self.camera, board, census, self.brake);
        let Groundwork { census, states } = self.groundwork.borrow_mut();
        let mut states = Vec::from_iter(
            states.iter_mut().map(|(state, board, census)| (*state, shading(&*board, census))),
        );
        shading(self.live, census).for_each_band(|band, shades| {
            let mut layered = vec![0; if states.is_empty() { 0 } else { shades.len() }];
            for (state, shading) in &mut states {
                shading.fill(band, FIRST_STATE + *state - 2, &mut layered)?;
            }
            for (shade, layered) in shades.iter_mut().zip(layered) {
                // A live cell hides what lies beside it, but not its own mark.
                if *shade == 0 || (layered != 0 && self.camera.scale == 0) {
                    *shade = layered;
                }
            }
            shades.chunks(self.camera.columns as usize).try_for_each(&mut *visit)
        })
    }
}
