//! Still pictures: held in memory, or drawn straight into a file.

use std::fmt;
use std::io::Write;
use std::path::Path;

use super::camera::Camera;
use super::layers::Scene;
use super::overlay::Overlay;
use super::palette::{Dots, RowVisitor, fullness};
use super::png::Compression;
use super::{png, svg};
use crate::error::Result;
use crate::platform::Brake;
use crate::platform::transfer::save;
use crate::universe::{Control, Universe};

impl Camera {
    /// Takes a picture, which holds a byte for each dot.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory) if it does not fit in the universe's
    /// memory budget.
    pub fn picture(&self, universe: &Universe) -> Result<Picture> {
        let dots = self.columns as usize * self.rows as usize;
        universe.working_room().check(dots as u64)?;
        let mut shades = Vec::with_capacity(dots);
        Scene::new(self, universe, Brake::NONE)?.for_each_row(&mut |row| {
            shades.extend_from_slice(row);
            Ok(())
        })?;
        Ok(Picture {
            camera: self.seeing(universe),
            shades,
            overlay: Overlay::new(self, universe, None),
            title: universe.metadata().name.clone(),
        })
    }

    /// Draws straight into a PNG file, unless `control` stops it. A picture of any size takes only
    /// a few MiB on the way. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io) or [`Error::Stopped`](crate::Error::Stopped).
    pub fn save_png(
        &self,
        universe: &Universe,
        path: impl AsRef<Path>,
        control: &Control<'_>,
    ) -> Result<()> {
        let brake = control.brake;
        let mut dots = Scene::new(self, universe, brake)?;
        let overlay = Overlay::new(self, universe, None);
        save(path.as_ref(), brake, |file| {
            png::write(&mut dots, &overlay, Compression::default(), file, brake)
        })
    }

    /// Like [`save_png`](Self::save_png), as SVG with the pattern's name as its title.
    ///
    /// # Errors
    ///
    /// As for [`save_png`](Self::save_png).
    pub fn save_svg(
        &self,
        universe: &Universe,
        path: impl AsRef<Path>,
        control: &Control<'_>,
    ) -> Result<()> {
        let (brake, title) = (control.brake, universe.metadata().name.as_deref());
        let mut dots = Scene::new(self, universe, brake)?;
        let overlay = Overlay::new(self, universe, None);
        save(path.as_ref(), brake, |file| svg::write(&mut dots, &overlay, title, file, brake))
    }
}

/// What a [`Camera`] saw.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    camera: Camera,
    shades: Vec<u8>,
    overlay: Overlay,
    title: Option<String>,
}

impl Picture {
    /// How full a dot is: 0 if it has no live cell or is outside the picture, and otherwise up to
    /// 255, for the fullest dots in the picture.
    pub fn shade(&self, column: u32, row: u32) -> u8 {
        let Camera { columns, rows, .. } = self.camera;
        if column >= columns || row >= rows {
            return 0;
        }
        fullness(self.shades[row as usize * columns as usize + column as usize])
    }

    /// Writes a PNG image.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn write_png(&self, mut output: impl Write) -> Result<()> {
        png::write(&mut &*self, &self.overlay, Compression::default(), &mut output, Brake::NONE)
    }

    /// Writes an SVG image, with the pattern's name as its title.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn write_svg(&self, mut output: impl Write) -> Result<()> {
        svg::write(&mut &*self, &self.overlay, self.title.as_deref(), &mut output, Brake::NONE)
    }

    /// Saves a PNG image. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), Brake::NONE, |file| self.write_png(file))
    }

    /// Saves an SVG image. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn save_svg(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), Brake::NONE, |file| self.write_svg(file))
    }
}

impl Dots for &Picture {
    fn camera(&self) -> &Camera {
        &self.camera
    }

    fn for_each_row(&mut self, visit: RowVisitor<'_>) -> Result<()> {
        self.shades.chunks(self.camera.columns as usize).try_for_each(visit)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("camera", &self.camera).finish_non_exhaustive()
    }
}
