//! The colours of a picture, and how its dots become pixels.

use std::iter::repeat_n;

use super::camera::Camera;
use super::style::{Style, Theme};
use crate::error::Result;

type Colour = [u8; 3];

struct Colours {
    /// The background, and then the places from [`GRID_SHADE`] to [`FAINT_INK`].
    fixed: [u32; 6],
    sparse: u32,
    live: u32,
}

const DARK: Colours = Colours {
    fixed: [0x0E141B, 0x1B2530, 0xE0A04A, 0x1B2530, 0xF0F5FA, 0xA9B8C8],
    sparse: 0x246BA8,
    live: 0xB8FFE0,
};

const LIGHT: Colours = Colours {
    fixed: [0xFFFFFF, 0xE4E9EF, 0xC2571A, 0xE9EEF3, 0x0E141B, 0x465566],
    sparse: 0x6FA3D4,
    live: 0x0B2A4A,
};

// Places in the palette where no shade falls.
pub(super) const GRID_SHADE: u8 = 1;
pub(super) const EDGE: u8 = 2;
pub(super) const STRIP: u8 = 3;
pub(super) const INK: u8 = 4;
pub(super) const FAINT_INK: u8 = 5;

/// Cells smaller than this many pixels have no room for grid lines.
const SMALLEST_GRID: u32 = 5;

pub(super) fn colour(style: &Style, shade: u8) -> Colour {
    let colours = match style.theme {
        Theme::Dark => &DARK,
        Theme::Light => &LIGHT,
    };
    let channels = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
    // A plain picture's palette has only the colours that it can use.
    let last_fixed = if style.caption || style.edge { FAINT_INK } else { GRID_SHADE };
    if shade <= last_fixed {
        return channels(colours.fixed[usize::from(shade)]);
    }
    let [sparse, live] = [colours.sparse, colours.live].map(|it| channels(it).map(f32::from));
    let brightness = f32::from(shade.saturating_sub(96)) / 159.0;
    std::array::from_fn(|i| (sparse[i] + brightness * (live[i] - sparse[i])) as u8)
}

pub(super) fn palette(style: &Style) -> Vec<u8> {
    (0..=u8::MAX).flat_map(|shade| colour(style, shade)).collect()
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
        let (mut pixels, line) = (Vec::new(), vec![GRID_SHADE; camera.view_size().0 as usize]);
        self.for_each_row(&mut |shades| {
            pixels.clear();
            for &shade in shades {
                pixels.extend(repeat_n(shade, filled).chain(repeat_n(GRID_SHADE, lines)));
            }
            repeat_n(&pixels, filled).chain(repeat_n(&line, lines)).try_for_each(|row| visit(row))
        })
    }
}
