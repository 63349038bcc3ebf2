//! From the pixels of an image to cells.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::{ColorType, ImageDecoder, ImageError};

use super::PNG_MAGIC;
use crate::error::{Error, Result};
use crate::format::array::{Array, draw_cells};
use crate::format::dialect::Dialect;
use crate::format::reader::Reader;
use crate::format::source::Place;
use crate::format::warning::Warning;
use crate::quadtree::Canvas;

/// Reads an image. The lighter colour is live, but in PBM it is 1, which is black.
pub(in crate::format) fn read(
    reader: &mut Reader<'_>,
    file: &[u8],
    inverts: bool,
) -> Result<Array> {
    let decoder: Box<dyn ImageDecoder> = if file.starts_with(PNG_MAGIC) {
        Box::new(PngDecoder::new(Cursor::new(file)).map_err(damaged)?)
    } else {
        Box::new(PnmDecoder::new(file).map_err(damaged)?)
    };
    let ((width, height), kind) = (decoder.dimensions(), decoder.color_type());
    // A decoder may hold a second copy.
    let cost = decoder.total_bytes().saturating_mul(2).saturating_add(file.len() as u64);
    reader.budget.check(cost)?;
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    decoder.read_image_boxed(&mut bytes).map_err(damaged)?;

    let pixels = bytes.chunks(kind.bytes_per_pixel().into()).map(|pixel| Colour::of(pixel, kind));
    let lighter = lighter_colour(pixels.clone(), width)?;
    let is_dark_live = inverts != matches!(file, [b'P', b'1' | b'4', ..]);
    let mut cells = pixels.map(|colour| u8::from((Some(colour) == lighter) != is_dark_live));
    let (mut canvas, mut population) = (Canvas::new(reader.budget.less(cost / 2)), 0);
    for y in 0..height {
        let row: Vec<u8> = cells.by_ref().take(width as usize).collect();
        population += row.iter().map(|&cell| u64::from(cell)).sum::<u64>();
        draw_cells(&mut canvas, 0, y.into(), &row)?;
    }
    if 3 * population > 2 * u64::from(width) * u64::from(height) {
        reader.warn(Warning::MostlyAlive);
    }
    // An answer in PBM, read as the image was, gives the right cells.
    let dialect = Dialect {
        heading: format!("P1\n{width} {height}\n").into(),
        ..Dialect::lines(if inverts { *b"10" } else { *b"01" }, " ")
    };
    Ok(Array::new(canvas, width.into(), height.into(), dialect))
}

fn damaged(cause: ImageError) -> Error {
    Place::of_byte(0).error(b"", format!("the image is damaged or cut short: {cause}"))
}

/// Colours are ordered as they show on black: first by how opaque they are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Colour {
    alpha: u16,
    luma: u32,
    rgb: [u16; 3],
}

impl Colour {
    fn of(pixel: &[u8], kind: ColorType) -> Self {
        let count = usize::from(kind.channel_count());
        let channel = |at: usize| match pixel.len() / count {
            1 => u16::from(pixel[at]) * 257,
            _ => u16::from_ne_bytes([pixel[2 * at], pixel[2 * at + 1]]),
        };
        let rgb = if kind.has_color() { [0, 1, 2].map(channel) } else { [channel(0); 3] };
        let [red, green, blue] = rgb.map(u32::from);
        match if kind.has_alpha() { channel(count - 1) } else { u16::MAX } {
            0 => Self::default(),
            alpha => Self { alpha, luma: (299 * red + 587 * green + 114 * blue) / 1000, rgb },
        }
    }
}

/// The lighter of two colours, or the only one if that is light.
fn lighter_colour(pixels: impl Iterator<Item = Colour>, width: u32) -> Result<Option<Colour>> {
    let mut colours = Vec::new();
    for (at, colour) in (0u64..).zip(pixels) {
        if !colours.contains(&colour) {
            colours.push(colour);
        }
        if colours.len() > 2 {
            let (x, y) = (at % u64::from(width), at / u64::from(width));
            let fault = format!(
                "the image has a third colour at pixel ({x}, {y}): reduce it to two, with one \
                 pixel to a cell"
            );
            return Err(Place::of_byte(0).error(b"", fault));
        }
    }
    let is_light = |colour: &Colour| colours.len() == 2 || colour.luma > u32::from(u16::MAX / 2);
    Ok(colours.iter().copied().max().filter(is_light))
}
