//! Writing a PNG image, a row at a time.

use std::cell::RefCell;
use std::io::{self, Write};

pub(super) use png::Compression;

use super::overlay::Overlay;
use super::palette::{Dots, palette};
use crate::error::Result;
use crate::platform::Brake;

const CHUNK: usize = 64 << 10;

pub(super) fn write(
    dots: &mut dyn Dots,
    overlay: &Overlay,
    compression: Compression,
    output: &mut dyn Write,
    brake: Brake<'_>,
) -> Result<()> {
    let (encoded, (width, height)) = (RefCell::new(Vec::new()), dots.camera().size());
    let mut pass_on = || output.write_all(&encoded.take());
    let mut encoder = png::Encoder::new(Spool(&encoded), width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_compression(compression);
    encoder.set_palette(palette(&dots.camera().style));
    let mut file = encoder.write_header().map_err(io::Error::other)?;
    let mut image = file.stream_writer_with_size(CHUNK).map_err(io::Error::other)?;
    overlay.for_each_row(dots, &mut |pixels| {
        brake.check()?;
        image.write_all(pixels)?;
        Ok(pass_on()?)
    })?;
    image.finish().map_err(io::Error::other)?;
    file.finish().map_err(io::Error::other)?;
    Ok(pass_on()?)
}

/// Stands between the encoder and the output, whose errors the encoder would reword or drop.
struct Spool<'a>(&'a RefCell<Vec<u8>>);

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
