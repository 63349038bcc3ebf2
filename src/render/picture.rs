//! A picture, its colours, and its two still formats.

use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Camera;
use crate::error::Result;
use crate::format::save;

type Colour = [u8; 3];

const BACKGROUND: Colour = [0x0E, 0x14, 0x1B];
const GRID: Colour = [0x1B, 0x25, 0x30];
const SPARSE: Colour = [0x24, 0x6B, 0xA8];
const LIVE: Colour = [0xB8, 0xFF, 0xE0];

/// The place of the grid's colour in the palette, where no shade falls.
const GRID_SHADE: u8 = 1;

/// Cells smaller than this many pixels have no room for grid lines.
const SMALLEST_GRID: u32 = 5;

fn colour(shade: u8) -> Colour {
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

/// What a [`Camera`] saw.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(super) camera: Camera,
    pub(super) shades: Vec<u8>,
    pub(super) title: Option<String>,
}

impl Picture {
    /// How full a dot is: 0 if it has no live cell or is outside the picture, and otherwise up to
    /// 255, for the fullest dots in the picture.
    pub fn shade(&self, column: u32, row: u32) -> u8 {
        let inside = column < self.camera.columns && row < self.camera.rows;
        if inside {
            self.shades[row as usize * self.camera.columns as usize + column as usize]
        } else {
            0
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.shades.chunks(self.camera.columns as usize)
    }

    fn has_grid(&self) -> bool {
        self.camera.magnification >= SMALLEST_GRID
    }

    /// Every pixel, row by row, as a place in the palette.
    pub(super) fn pixels(&self) -> Vec<u8> {
        let (lines, (width, height)) = (usize::from(self.has_grid()), self.camera.size());
        let filled = self.camera.magnification as usize - lines;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for row in self.rows() {
            let start = pixels.len();
            for &shade in row {
                pixels.extend(
                    std::iter::repeat_n(shade, filled)
                        .chain(std::iter::repeat_n(GRID_SHADE, lines)),
                );
            }
            (1..filled).for_each(|_| pixels.extend_from_within(start..start + width as usize));
            pixels.extend(std::iter::repeat_n(GRID_SHADE, lines * width as usize));
        }
        pixels
    }

    /// Writes a PNG image.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn write_png(&self, mut output: impl Write) -> Result<()> {
        let (mut file, (width, height)) = (Vec::new(), self.camera.size());
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let encoded =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels()));
        encoded.map_err(io::Error::other)?;
        Ok(output.write_all(&file)?)
    }

    /// Writes an SVG image, with the pattern's name as its title.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn write_svg(&self, output: impl Write) -> Result<()> {
        let hex = |[red, green, blue]: Colour| format!("#{red:02x}{green:02x}{blue:02x}");
        let (Camera { columns, rows, magnification, .. }, (width, height)) =
            (&self.camera, self.camera.size());
        let mut out = BufWriter::new(output);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {columns} {rows}" shape-rendering="crispEdges">"#
        )?;
        if let Some(title) = &self.title {
            writeln!(out, "<title>{}</title>", escaped(title))?;
        }
        writeln!(out, r#"<rect width="{columns}" height="{rows}" fill="{}"/>"#, hex(BACKGROUND))?;
        for (shade, outline) in self.outlines() {
            writeln!(out, r#"<path fill="{}" d="{outline}"/>"#, hex(colour(shade)))?;
        }
        if self.has_grid() {
            let across = (1..*rows).map(|y| format!("M0 {y}h{columns}"));
            let lines: String =
                across.chain((1..*columns).map(|x| format!("M{x} 0v{rows}"))).collect();
            let thickness = 1.0 / f64::from(*magnification);
            writeln!(
                out,
                r#"<path stroke="{}" stroke-width="{thickness:.5}" d="{lines}"/>"#,
                hex(GRID)
            )?;
        }
        writeln!(out, "</svg>")?;
        Ok(out.flush()?)
    }

    /// For each shade, an SVG path round its runs of dots.
    fn outlines(&self) -> BTreeMap<u8, String> {
        let mut outlines = BTreeMap::<u8, String>::new();
        for (y, row) in self.rows().enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] != 0 {
                    let _infallible = write!(
                        outlines.entry(run[0]).or_default(),
                        "M{x} {y}h{0}v1h-{0}z",
                        run.len()
                    );
                }
                x += run.len();
            }
        }
        outlines
    }

    /// Saves a PNG image. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |file| self.write_png(file))
    }

    /// Saves an SVG image. An existing file survives any failure.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io).
    pub fn save_svg(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |file| self.write_svg(file))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("camera", &self.camera).finish_non_exhaustive()
    }
}

fn escaped(text: &str) -> String {
    let allowed_in_xml =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    allowed_in_xml.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
