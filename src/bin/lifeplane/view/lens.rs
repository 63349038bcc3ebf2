//! Which part of the board the screen shows, and how closely.

use lifeplane::render::Camera;
use lifeplane::viewer::internal::Brush;
use lifeplane::{BigInt, BigRect, BigUint, Cell};
use ratatui::layout::{Position, Size};

use crate::text::brief;

const CLOSEST: i32 = -2;
const FARTHEST: i32 = 4096;

/// The widest view in which the mouse can reach every cell, since a cell is a whole row high.
const FOR_DRAWING: i32 = -1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
        let Some(BigRect { x, y, width, height }) = bounds else {
            return Self { x: BigInt::ZERO, y: BigInt::ZERO, zoom: FOR_DRAWING, size };
        };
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

    /// Zooms so that what is under a character stays there.
    pub fn zoom_about(&mut self, place: Position, steps: i32) {
        self.pan(self.offset(place));
        self.zoom_by(steps);
        let (dx, dy) = self.offset(place);
        self.pan((-dx, -dy));
    }

    /// Moves what is under one character to another.
    pub fn drag(&mut self, from: Position, to: Position) {
        let (from, to) = (self.offset(from), self.offset(to));
        self.pan((from.0 - to.0, from.1 - to.1));
    }

    /// The cells under a character, or why they cannot be edited.
    pub fn brush_at(&self, place: Position) -> Result<Brush, &'static str> {
        let size = match self.zoom {
            ..0 => (1, 1),
            0 => (1, 2),
            1 => (2, 4),
            _ => return Err("zoom in to draw"),
        };
        Ok(Brush { corner: self.cell(self.offset(place))?, size })
    }

    /// The cell at the cursor, or why it cannot be edited.
    pub fn brush_at_cursor(&self) -> Result<Brush, &'static str> {
        Ok(Brush { corner: self.cell((0, 0))?, size: (1, 1) })
    }

    fn cell(&self, (dx, dy): (i32, i32)) -> Result<Cell, &'static str> {
        match ((&self.x + dx).try_into(), (&self.y + dy).try_into()) {
            (Ok(x), Ok(y)) => Ok(Cell::new(x, y)),
            _ => Err("only cells within 64-bit coordinates can be edited"),
        }
    }

    /// How many dots from the cursor the first dot of a character is.
    fn offset(&self, place: Position) -> (i32, i32) {
        let (columns, rows) = self.dots();
        let offset = |halves: u32, dots: u32| {
            (halves * self.dots_per_half() / self.magnification()) as i32 - (dots / 2) as i32
        };
        (offset(place.x.into(), columns), offset(2 * u32::from(place.y), rows))
    }

    fn dots_per_half(&self) -> u32 {
        if self.is_braille() { 2 } else { 1 }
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
        let dots =
            |halves: u32| (halves * self.dots_per_half()).div_ceil(self.magnification()).max(1);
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
