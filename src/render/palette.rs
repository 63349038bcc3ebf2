//! The colours of a picture, and how its dots become pixels.

use std::iter::repeat_n;

use super::camera::Camera;
use crate::error::Result;

type Colour = [u8; 3];

const BACKGROUND: Colour = [0x0E, 0x14, 0x1B];
const GRID: Colour = [0x1B, 0x25, 0x30];
const SPARSE: Colour = [0x24, 0x6B, 0xA8];
const LIVE: Colour = [0xB8, 0xFF, 0xE0];

/// The place of the grid's colour in the palette, where no shade falls.
pub(super) const GRID_SHADE: u8 = 1;

/// Cells smaller than this many pixels have no room for grid lines.
const SMALLEST_GRID: u32 = 5;

pub(super) fn colour(shade: u8) -> Colour {
    match shade {
        0 => BACKGROUND,
        GRID_SHADE => GRID,
        _ => {
            let brightness = f32::from(shade.saturating_sub(96)) / 159.0;
            std::array::from_fn(|i| {
                (f32::from(SPARSE[i]) + brightness * f32::from(LIVE[i] - SPARSE[i])) as u8
            })
        }
    }
}

pub(super) fn palette() -> Vec<u8> {
    (0..=u8::MAX).flat_map(colour).collect()
}

pub(super) fn has_grid(camera: &Camera) -> bool {
    camera.magnification >= SMALLEST_GRID
}

/// Takes the rows of a picture, from the top.
pub(super) type RowVisitor<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// The shades that a camera sees, whether they are stored or worked out on the way.
pub(super) trait Dots {
    fn camera(&self) -> &Camera;

    fn for_each_row(&mut self, visit: RowVisitor<'_>) -> Result<()>;

    /// Visits each row of pixels, as places in the palette.
    fn for_each_pixel_row(&mut self, visit: RowVisitor<'_>) -> Result<()> {
        let camera = self.camera();
        if camera.magnification == 1 {
            return self.for_each_row(visit);
        }
        let lines = usize::from(has_grid(camera));
        let filled = camera.magnification as usize - lines;
        let (mut pixels, line) = (Vec::new(), vec![GRID_SHADE; camera.size().0 as usize]);
        self.for_each_row(&mut |shades| {
            pixels.clear();
            for &shade in shades {
                pixels.extend(repeat_n(shade, filled).chain(repeat_n(GRID_SHADE, lines)));
            }
            repeat_n(&pixels, filled).chain(repeat_n(&line, lines)).try_for_each(|row| visit(row))
        })
    }
}
