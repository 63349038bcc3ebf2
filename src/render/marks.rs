//! Bars and lines of text, and how they are painted on a row of pixels.

use std::ops::Range;

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};

use crate::text::SUPERSCRIPTS;

pub(super) const GLYPH_WIDTH: u32 = 8;

/// Each row of the font is drawn twice, which gives letters their usual proportions.
pub(super) const GLYPH_HEIGHT: u32 = 16;

/// A filled rectangle of pixels.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Bar {
    pub(super) x: Range<u32>,
    pub(super) y: Range<u32>,
    pub(super) shade: u8,
}

impl Bar {
    pub(super) fn paint(&self, y: u32, row: &mut [u8]) {
        if self.y.contains(&y) {
            fill(row, self.x.clone(), self.shade);
        }
    }
}

/// A line of text, placed by its top left pixel.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Lettering {
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) zoom: u32,
    pub(super) words: String,
    pub(super) shade: u8,
}

impl Lettering {
    pub(super) fn paint(&self, y: u32, row: &mut [u8]) {
        if !(self.y..self.y + GLYPH_HEIGHT * self.zoom).contains(&y) {
            return;
        }
        for (character, column) in self.words.chars().zip(0..) {
            let bits = glyph_row(character, ((y - self.y) / self.zoom) as usize);
            for bit in (0..GLYPH_WIDTH).filter(|bit| bits >> bit & 1 == 1) {
                let x = self.x + (column * GLYPH_WIDTH + bit) * self.zoom;
                fill(row, x..x + self.zoom, self.shade);
            }
        }
    }
}

/// The most room that text can take: in an SVG, East Asian letters are twice as wide.
pub(super) fn columns(words: &str) -> u32 {
    words.chars().map(|character| 1 + u32::from(character >= '\u{2E80}')).sum()
}

fn glyph_row(character: char, line: usize) -> u8 {
    if let Some(digit) = SUPERSCRIPTS.iter().position(|&raised| raised == character) {
        return BASIC_LEGACY[usize::from(b'0') + digit].get(line).copied().unwrap_or(0);
    }
    let glyph = match character as usize {
        code @ ..0x80 => BASIC_LEGACY[code],
        code @ 0xA0..0x100 => LATIN_LEGACY[code - 0xA0],
        _ => BASIC_LEGACY[usize::from(b'?')],
    };
    glyph[line / 2]
}

fn fill(row: &mut [u8], x: Range<u32>, shade: u8) {
    row.iter_mut().take(x.end as usize).skip(x.start as usize).for_each(|pixel| *pixel = shade);
}
