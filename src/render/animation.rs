//! A looping GIF.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::camera::Camera;
use super::palette::{Dots, palette};
use super::shading::Shading;
use crate::error::{Limit, Result};
use crate::geometry::BigRect;
use crate::stop::{Brake, Stop};
use crate::transfer::save;
use crate::universe::{Control, Universe};

/// How long each frame shows, in hundredths of a second.
const DELAY: u16 = 6;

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
        Self { brake: control.brake(), ..self }
    }

    /// A copy of the universe runs, in what the original and `bytes_per_visit` leave of the budget.
    fn for_each_frame(
        &self,
        bytes_per_visit: u64,
        mut visit: impl FnMut(&Universe) -> Result<()>,
    ) -> Result<()> {
        let room = self.start.working_room();
        room.check(bytes_per_visit)?;
        let mut universe = self.start.restarted(None, room.less(bytes_per_visit))?;
        for frame in 0..self.frames {
            let generation = &self.every * frame;
            match universe.run_to(&generation, &mut self.brake.into())? {
                Stop::Finished => visit(&universe)?,
                stop => return Err(stop.into()),
            }
        }
        Ok(())
    }

    /// The smallest rectangle that holds every frame: the bounds to fit a camera to.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn bounds(&self) -> Result<Option<BigRect>> {
        let mut all = None;
        self.for_each_frame(0, |universe| {
            all = all.take().into_iter().chain(universe.bounds()).reduce(union);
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
    pub fn write_gif(&self, camera: &Camera, output: impl Write) -> Result<()> {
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
        let mut encoder =
            gif::Encoder::new(BufWriter::new(output), width, height, &palette()).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        self.for_each_frame(pixels * BYTES_PER_PIXEL, |universe| {
            let mut buffer = Vec::with_capacity(pixels as usize);
            Shading::new(camera, universe.board(), self.brake).for_each_pixel_row(&mut |row| {
                buffer.extend_from_slice(row);
                Ok(())
            })?;
            let buffer = buffer.into();
            let frame = gif::Frame { width, height, delay: DELAY, buffer, ..gif::Frame::default() };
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
        save(path.as_ref(), self.brake, |file| self.write_gif(camera, file))
    }
}

fn union(a: BigRect, b: BigRect) -> BigRect {
    let span = |(a, a_length): (BigInt, BigUint), (b, b_length): (BigInt, BigUint)| {
        let end = (&a + BigInt::from(a_length)).max(&b + BigInt::from(b_length));
        let start = a.min(b);
        ((end - &start).into_parts().1, start)
    };
    let (width, x) = span((a.x, a.width), (b.x, b.width));
    let (height, y) = span((a.y, a.height), (b.y, b.height));
    BigRect { x, y, width, height }
}
