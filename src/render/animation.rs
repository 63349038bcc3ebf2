//! A looping GIF.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::{Camera, picture};
use crate::error::{Limit, Result};
use crate::format::save;
use crate::geometry::BigRect;
use crate::universe::Universe;

/// How long each frame shows, in hundredths of a second.
const DELAY: u16 = 6;

const MOST_PIXELS: u64 = 1 << 32;

/// Some evenly spaced generations of a universe, the present one first.
#[derive(Clone, Debug)]
pub struct Animation<'a> {
    start: &'a Universe,
    frames: u16,
    every: BigUint,
}

impl<'a> Animation<'a> {
    /// So many frames, `every` generations apart. The universe itself does not advance.
    pub fn new(start: &'a Universe, frames: u16, every: BigUint) -> Self {
        Self { start, frames, every }
    }

    fn for_each_frame(&self, mut visit: impl FnMut(&Universe) -> Result<()>) -> Result<()> {
        let mut universe = self.start.clone();
        for frame in 0..self.frames {
            if frame > 0 {
                universe.advance_big(&self.every)?;
            }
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
        let mut all = None;
        self.for_each_frame(|universe| {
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
    /// [`Universe::advance`].
    pub fn write_gif(&self, camera: &Camera, output: impl Write) -> Result<()> {
        let (width, height) = camera.size();
        if !(1..=MOST_PIXELS)
            .contains(&(u64::from(width) * u64::from(height) * u64::from(self.frames)))
        {
            return Err(Limit::AnimationSize.into());
        }
        let failed = |error| match error {
            gif::EncodingError::Io(cause) => cause,
            other => io::Error::other(other),
        };
        let (width, height) = (width as u16, height as u16);
        let mut encoder =
            gif::Encoder::new(BufWriter::new(output), width, height, &picture::palette())
                .map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        self.for_each_frame(|universe| {
            let buffer = camera.picture(universe)?.pixels().into();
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
        save(path.as_ref(), |file| self.write_gif(camera, file))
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
