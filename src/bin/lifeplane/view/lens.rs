//! Which part of the board the screen shows, and how closely.

use lifeplane::render::Camera;
use lifeplane::{BigInt, BigRect, BigUint};
use ratatui::layout::Size;

use crate::text::brief;

const CLOSEST: i32 = -2;
const FARTHEST: i32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    /// The cell in the middle of the screen, which is also the cursor.
    pub x: BigInt,
    pub y: BigInt,
    /// A character is 2^`zoom` cells wide, and twice that high. Up to 0 it is drawn as two half
    /// blocks, and beyond as eight braille dots.
    pub zoom: i32,
    /// The characters available.
    pub size: Size,
}

impl Lens {
    /// The closest view that shows all of `bounds`.
    pub fn fitting(bounds: Option<BigRect>, size: Size) -> Self {
        let BigRect { x, y, width, height } = bounds.unwrap_or_default();
        let fits = |zoom: &i32| {
            let room = |halves: u16| {
                BigUint::from(halves.saturating_sub(2).max(1)) << (zoom - CLOSEST) >> -CLOSEST
            };
            width <= room(size.width) && height <= room(size.height.saturating_mul(2))
        };
        let zoom = (0..FARTHEST).find(fits).unwrap_or(FARTHEST);
        Self { x: x + BigInt::from(width / 2u8), y: y + BigInt::from(height / 2u8), zoom, size }
    }

    pub fn zoom_by(&mut self, steps: i32) {
        self.zoom = (self.zoom + steps).clamp(CLOSEST, FARTHEST);
    }

    /// Moves by so many dots.
    pub fn pan(&mut self, (dx, dy): (i32, i32)) {
        self.x += BigInt::from(dx) << self.scale();
        self.y += BigInt::from(dy) << self.scale();
    }

    pub fn is_braille(&self) -> bool {
        self.zoom > 0
    }

    /// A dot is 2^`scale` cells wide.
    fn scale(&self) -> u32 {
        (self.zoom - 1).max(0) as u32
    }

    /// How many half blocks wide and high a dot is.
    pub fn magnification(&self) -> u32 {
        1 << (-self.zoom).max(0)
    }

    /// The dots across and down the screen.
    pub fn dots(&self) -> (u32, u32) {
        let per_character = if self.is_braille() { 2 } else { 1 };
        let dots = |halves: u32| (halves * per_character).div_ceil(self.magnification()).max(1);
        (dots(self.size.width.into()), dots(2 * u32::from(self.size.height)))
    }

    pub fn camera(&self) -> Result<Camera, lifeplane::Error> {
        let (columns, rows) = self.dots();
        let corner = |middle: &BigInt, dots: u32| middle - (BigInt::from(dots / 2) << self.scale());
        Camera::new(corner(&self.x, columns), corner(&self.y, rows), columns, rows, self.scale())
    }

    /// Dots to cells, such as `1:64`.
    pub fn describe_scale(&self) -> String {
        format!("{}:{}", self.magnification(), brief(BigUint::from(1u8) << self.scale()))
    }
}
