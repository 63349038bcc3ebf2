//! A looping GIF.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use num_bigint::BigUint;

use super::camera::Camera;
use super::layers::Scene;
use super::overlay::Overlay;
use super::palette::palette;
use super::style::Style;
use crate::error::{Limit, Result};
use crate::geometry::BigRect;
use crate::platform::Brake;
use crate::platform::transfer::save;
use crate::universe::{Control, Universe};

const MOST_PIXELS: u64 = 1 << 32;

/// A frame is held whole, and beside it its compressed form, which at worst is larger.
const BYTES_PER_PIXEL: u64 = 3;

/// Some evenly spaced generations of a universe, the present one first.
#[derive(Clone, Debug)]
pub struct Animation<'a> {
    start: &'a Universe,
    frames: u16,
    every: BigUint,
    brake: Brake<'a>,
}

impl<'a> Animation<'a> {
    /// So many frames, `every` generations apart. The universe itself does not advance.
    pub fn new(start: &'a Universe, frames: u16, every: BigUint) -> Self {
        Self { start, frames, every, brake: Brake::NONE }
    }

    /// Lets the deadline and the cancel flag of `control` stop any work on this animation, with
    /// [`Error::Stopped`](crate::Error::Stopped).
    #[must_use]
    pub fn controlled(self, control: &Control<'a>) -> Self {
        Self { brake: control.brake, ..self }
    }

    /// A copy of the universe runs, in what the original and `bytes_per_visit` leave of the budget.
    fn for_each_frame(
        &self,
        bytes_per_visit: u64,
        mut visit: impl FnMut(&Universe) -> Result<()>,
    ) -> Result<()> {
        let room = self.start.working_room();
        room.check(bytes_per_visit)?;
        let mut universe = self.start.restarted_with_layers(room.less(bytes_per_visit));
        universe.plan_to_reach(&(&self.every * self.frames.saturating_sub(1)));
        for frame in 0..self.frames {
            universe.reach(&(&self.every * frame), &mut self.brake.into())?;
            visit(&universe)?;
        }
        Ok(())
    }

    /// The smallest rectangle that holds every frame: the bounds to fit a camera to.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn bounds(&self) -> Result<Option<BigRect>> {
        self.bounds_for(&Style::default())
    }

    /// The smallest rectangle that holds the [bounds](Style::bounds) of every frame in a style.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn bounds_for(&self, style: &Style) -> Result<Option<BigRect>> {
        let mut all = None;
        self.for_each_frame(0, |universe| {
            let bounds = style.bounds(universe, &self.brake.into())?;
            all = all.take().into_iter().chain(bounds).reduce(BigRect::union);
            Ok(())
        })?;
        Ok(all)
    }

    /// Writes a looping GIF, with the camera held still.
    ///
    /// # Errors
    ///
    /// [`Limit::AnimationSize`], [`Error::Io`](crate::Error::Io), or as for
    /// [`Universe::advance`]. A frame counts towards the memory budget, at three bytes a pixel.
    pub fn write_gif(&self, camera: &Camera, mut output: impl Write) -> Result<()> {
        self.encode(camera, &mut output)
    }

    fn encode(&self, camera: &Camera, output: &mut dyn Write) -> Result<()> {
        let (width, height) = camera.size();
        let pixels = u64::from(width) * u64::from(height);
        if !(1..=MOST_PIXELS).contains(&(pixels * u64::from(self.frames))) {
            return Err(Limit::AnimationSize.into());
        }
        let failed = |error| match error {
            gif::EncodingError::Io(cause) => cause,
            other => io::Error::other(other),
        };
        let (width, height) = (width as u16, height as u16);
        let delay = ((camera.style.delay.as_millis() + 5) / 10).clamp(2, u16::MAX.into()) as u16;
        let mut encoder = gif::Encoder::new(
            BufWriter::new(output),
            width,
            height,
            &palette(&camera.seeing(self.start).style),
        )
        .map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        self.for_each_frame(pixels * BYTES_PER_PIXEL, |universe| {
            let mut buffer = Vec::with_capacity(pixels as usize);
            let mut dots = Scene::new(camera, universe, self.brake)?;
            let overlay = Overlay::new(camera, universe, Some(self.start));
            overlay.for_each_row(&mut dots, &mut |row| {
                buffer.extend_from_slice(row);
                Ok(())
            })?;
            let buffer = buffer.into();
            let frame = gif::Frame { width, height, delay, buffer, ..gif::Frame::default() };
            Ok(encoder.write_frame(&frame).map_err(failed)?)
        })?;
        Ok(encoder.into_inner().map_err(failed)?.flush()?)
    }

    /// Saves a looping GIF. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// As for [`write_gif`](Self::write_gif).
    pub fn save_gif(&self, camera: &Camera, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), self.brake, |file| self.encode(camera, file))
    }
}
