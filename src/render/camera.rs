//! Choosing what a picture shows.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::style::Style;
use crate::error::{Limit, Result};
use crate::geometry::BigRect;
use crate::quadtree::{FIRST_ROW, Level};
use crate::universe::Universe;

const LONGEST_SIDE: u32 = 16_384;

/// A lone block need not fill the screen.
const LARGEST_FITTED_CELL: u32 = 32;

/// The narrowest picture that has room for any caption.
const CAPTION_WIDTH: u32 = 480;

const CAPTION_HEIGHT: u32 = 54;

/// A window on the board, cut into a grid of *dots*.
///
/// Zoomed in, a dot is one cell and may be drawn many pixels wide. Zoomed out, it is one pixel
/// and covers a square of cells whose side is a power of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    /// The top left cell.
    pub(super) x: BigInt,
    pub(super) y: BigInt,
    pub(super) columns: u32,
    pub(super) rows: u32,
    /// A dot is 2^`scale` cells wide.
    pub(super) scale: u32,
    /// A dot is this many pixels wide.
    pub(super) magnification: u32,
    pub(super) style: Style,
}

impl Camera {
    /// A camera with one pixel for each dot, and 2^`scale` cells to a dot's side.
    ///
    /// Beyond scale 4, the corner `(x, y)` moves up and left by less than a dot, to line the dots
    /// up with the way in which large patterns are stored.
    ///
    /// # Errors
    ///
    /// [`Limit::PictureSize`], or [`Limit::Depth`] for a scale above 4,096.
    pub fn new(x: BigInt, y: BigInt, columns: u32, rows: u32, scale: u32) -> Result<Self> {
        if !(1..=LONGEST_SIDE).contains(&columns) || !(1..=LONGEST_SIDE).contains(&rows) {
            return Err(Limit::PictureSize.into());
        }
        if scale > Level::MAX.0 {
            return Err(Limit::Depth.into());
        }
        let (x, y) = aligned(x, y, scale);
        Ok(Self { x, y, columns, rows, scale, magnification: 1, style: Style::default() })
    }

    /// The closest view of `window` that has at most `size` pixels on its longer side.
    ///
    /// # Errors
    ///
    /// [`Limit::PictureSize`], also for an empty window.
    pub fn showing(window: &BigRect, size: u32) -> Result<Self> {
        if !(1..=LONGEST_SIDE).contains(&size) {
            return Err(Limit::PictureSize.into());
        }
        let too_close = window.width.bits().max(window.height.bits()).saturating_sub(16) as u32;
        for scale in too_close..=Level::MAX.0 {
            let (x, y) = aligned(window.x.clone(), window.y.clone(), scale);
            let dots = |corner: &BigInt, start: &BigInt, length: &BigUint| {
                let last: BigInt = start - corner + BigInt::from(length.clone()) - 1;
                ((last >> scale) + 1u8).to_u32().filter(|&dots| dots <= size)
            };
            let Some(columns) = dots(&x, &window.x, &window.width) else { continue };
            let Some(rows) = dots(&y, &window.y, &window.height) else { continue };
            let camera = Self::new(x, y, columns, rows, scale)?;
            let magnification = if scale == 0 { size / columns.max(rows) } else { 1 };
            return Ok(Self { magnification, ..camera });
        }
        Err(Limit::PictureSize.into())
    }

    /// Like [`showing`](Self::showing), with a margin round a pattern's `bounds`. With no bounds,
    /// it shows the empty board round the origin.
    ///
    /// # Errors
    ///
    /// [`Limit::PictureSize`].
    pub fn fitting(bounds: Option<BigRect>, size: u32) -> Result<Self> {
        let BigRect { x, y, width, height } =
            bounds.unwrap_or_else(|| BigRect::new(-8, -8, 16u8, 16u8));
        let margin = width.clone().max(height.clone()) / 32u8 + 2u8;
        let (shift, extra) = (BigInt::from(margin.clone()), margin * 2u8);
        let window =
            BigRect { x: x - &shift, y: y - shift, width: width + &extra, height: height + extra };
        let camera = Self::showing(&window, size)?;
        Ok(Self { magnification: camera.magnification.min(LARGEST_FITTED_CELL), ..camera })
    }

    /// The same view, drawn in another style.
    #[must_use]
    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The same, with the colours that a universe needs.
    pub(super) fn seeing(&self, universe: &Universe) -> Self {
        self.clone().styled(Style { has_history: universe.has_history(), ..self.style })
    }

    /// The cells that the camera sees.
    pub fn window(&self) -> BigRect {
        let cells = |dots: u32| BigUint::from(dots) << self.scale;
        BigRect::new(self.x.clone(), self.y.clone(), cells(self.columns), cells(self.rows))
    }

    /// The width and height of its pictures, in pixels, with any caption.
    pub fn size(&self) -> (u32, u32) {
        let (width, height) = self.view_size();
        if self.style.caption {
            (width.max(CAPTION_WIDTH), height + CAPTION_HEIGHT * self.text_zoom())
        } else {
            (width, height)
        }
    }

    /// The pixels to the left of the dots, where a caption is wider than they are.
    pub(super) fn indent(&self) -> u32 {
        (self.size().0 - self.view_size().0) / 2
    }

    /// Text grows with the picture, so that it can be read when that is shrunk to fit a screen.
    pub(super) fn text_zoom(&self) -> u32 {
        (self.view_size().0 / 560).max(1)
    }

    /// The pixels that the dots take.
    pub(super) fn view_size(&self) -> (u32, u32) {
        (self.columns * self.magnification, self.rows * self.magnification)
    }
}

fn aligned(x: BigInt, y: BigInt, scale: u32) -> (BigInt, BigInt) {
    if scale <= Level::LEAF.0 {
        return (x, y);
    }
    (x >> scale << scale, ((y - FIRST_ROW) >> scale << scale) + FIRST_ROW)
}
