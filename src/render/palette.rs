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
    /// The same two with history, and then the states from 2 to 6. They have Golly's hues.
    history: ([u32; 2], [u32; 5]),
}

const DARK: Colours = Colours {
    fixed: [0x0E141B, 0x1B2530, 0xE0A04A, 0x1B2530, 0xF0F5FA, 0xA9B8C8],
    sparse: 0x246BA8,
    live: 0xB8FFE0,
    history: ([0x1FB82E, 0x3CFF4A], [0x2239B4, 0xE8FFE8, 0xF03A3A, 0xFFE83C, 0x7C828A]),
};

const LIGHT: Colours = Colours {
    fixed: [0xFFFFFF, 0xE4E9EF, 0xC2571A, 0xE9EEF3, 0x0E141B, 0x465566],
    sparse: 0x6FA3D4,
    live: 0x0B2A4A,
    history: ([0x2FA845, 0x087A22], [0xB4C8F8, 0x7FE08A, 0xE03434, 0xEDBE00, 0x5A6068]),
};

// Places in the palette where no shade falls.
pub(super) const GRID_SHADE: u8 = 1;
pub(super) const EDGE: u8 = 2;
pub(super) const STRIP: u8 = 3;
pub(super) const INK: u8 = 4;
pub(super) const FAINT_INK: u8 = 5;
/// That of state 2. The later states follow.
pub(super) const FIRST_STATE: u8 = 6;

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
    let (range, states) = match &colours.history {
        (range, states) if style.has_history => (*range, &states[..]),
        _ => ([colours.sparse, colours.live], &[][..]),
    };
    if let Some(&state) = states.get(usize::from(shade.wrapping_sub(FIRST_STATE))) {
        return channels(state);
    }
    let [sparse, live] = range.map(|it| channels(it).map(f32::from));
    let brightness = f32::from(shade.saturating_sub(96)) / 159.0;
    std::array::from_fn(|i| (sparse[i] + brightness * (live[i] - sparse[i])) as u8)
}

/// How full a dot with this place in the palette is of live cells.
pub(super) fn fullness(shade: u8) -> u8 {
    match shade.wrapping_sub(FIRST_STATE).saturating_add(2) {
        state @ 2..=6 => state % 2 * u8::MAX,
        _ => shade,
    }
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
