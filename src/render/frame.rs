//! Pictures that are wanted at once, many times a second.

use super::camera::Camera;
use super::layers::{Groundwork, Scene};
use super::overlay::Overlay;
use super::palette::{Dots, RowVisitor};
use super::png::{self, Compression};
use crate::error::Result;
use crate::platform::Brake;
use crate::universe::Universe;

impl Camera {
    /// A PNG that is quick to make, and whether it is empty. The groundwork is the universe's.
    pub(crate) fn frame(
        &self,
        universe: &Universe,
        groundwork: &mut Groundwork,
    ) -> Result<(Vec<u8>, bool)> {
        let scene = Scene::with(self, universe, groundwork, Brake::NONE);
        let (mut frame, mut file) = (Frame { scene, any: 0 }, Vec::new());
        png::write(&mut frame, &Overlay::default(), Compression::Fastest, &mut file, Brake::NONE)?;
        Ok((file, frame.any == 0))
    }
}

struct Frame<'a> {
    scene: Scene<'a, &'a mut Groundwork>,
    /// The bits of all the shades so far.
    any: u8,
}

impl Dots for Frame<'_> {
    fn camera(&self) -> &Camera {
        self.scene.camera()
    }

    fn for_each_row(&mut self, visit: RowVisitor<'_>) -> Result<()> {
        self.scene.for_each_row(&mut |row| {
            self.any = row.iter().fold(self.any, |any, shade| any | shade);
            visit(row)
        })
    }
}
