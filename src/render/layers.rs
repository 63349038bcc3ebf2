//! The dots of a universe, with any history under and over its live cells.

use super::camera::Camera;
use super::palette::{Dots, FIRST_STATE, RowVisitor};
use super::shading::Shading;
use crate::engine::Board;
use crate::error::Result;
use crate::platform::Brake;
use crate::universe::Universe;

/// The states from 2 on, in the order in which one hides another in a dot of many cells.
const STATES: [u8; 5] = [2, 6, 4, 3, 5];

/// What a camera sees of a universe.
pub(super) struct Scene<'a> {
    camera: Camera,
    live: &'a Board,
    states: Vec<(u8, Board)>,
    brake: Brake<'a>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(camera: &Camera, universe: &'a Universe, brake: Brake<'a>) -> Result<Self> {
        let mut states = Vec::new();
        if let Some(all) = universe.recorded_states()? {
            let cells = |state: u8| all.each[usize::from(state - 1)].clone();
            states.extend(
                STATES.map(|it| (it, universe.simulation().with_other_cells(cells(it)).board)),
            );
        }
        Ok(Self { camera: camera.seeing(universe), live: universe.board(), states, brake })
    }
}

impl Dots for Scene<'_> {
    fn camera(&self) -> &Camera {
        &self.camera
    }

    fn for_each_row(&mut self, visit: RowVisitor<'_>) -> Result<()> {
        let shading = |board| Shading::new(&self.camera, board, self.brake);
        let mut states =
            Vec::from_iter(self.states.iter().map(|(state, it)| (*state, shading(it))));
        shading(self.live).for_each_band(|band, shades| {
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
