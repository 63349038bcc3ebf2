//! Writing an SVG image, a row at a time.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};

use super::camera::Camera;
use super::marks::{Bar, Lettering};
use super::overlay::Overlay;
use super::palette::{Dots, GRID_SHADE, colour, has_grid};
use super::style::Style;
use crate::error::Result;
use crate::platform::Brake;
use crate::text::printable;

/// Paths are ended once they have about this many runs of dots, which bounds the memory.
const MOST_RUNS: usize = 100_000;

pub(super) fn write(
    dots: &mut dyn Dots,
    overlay: &Overlay,
    title: Option<&str>,
    output: &mut dyn Write,
    brake: Brake<'_>,
) -> Result<()> {
    let camera = dots.camera().clone();
    let (Camera { columns, rows, magnification, style, .. }, (width, height)) =
        (&camera, camera.size());
    let mut out = BufWriter::new(output);
    let (across, down) = if overlay.is_empty() { (*columns, *rows) } else { (width, height) };
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {across} {down}" shape-rendering="crispEdges">"#
    )?;
    if let Some(title) = title {
        writeln!(out, "<title>{}</title>", escaped(title))?;
    }
    writeln!(out, r#"<rect width="{across}" height="{down}" fill="{}"/>"#, hex(style, 0))?;
    if !overlay.is_empty() {
        writeln!(out, r#"<g transform="translate({}) scale({magnification})">"#, camera.indent())?;
    }
    let mut outlines = Outlines::default();
    dots.for_each_row(&mut |shades| {
        brake.check()?;
        outlines.add_row(shades);
        if outlines.runs >= MOST_RUNS {
            outlines.end(style, &mut out)?;
        }
        Ok(())
    })?;
    outlines.end(style, &mut out)?;
    if has_grid(&camera) {
        let across = (1..*rows).map(|y| format!("M0 {y}h{columns}"));
        let lines: String = across.chain((1..*columns).map(|x| format!("M{x} 0v{rows}"))).collect();
        let (stroke, thickness) = (hex(style, GRID_SHADE), 1.0 / f64::from(*magnification));
        writeln!(out, r#"<path stroke="{stroke}" stroke-width="{thickness:.5}" d="{lines}"/>"#)?;
    }
    if !overlay.is_empty() {
        writeln!(out, "</g>")?;
        write_overlay(overlay, style, &mut out)?;
    }
    writeln!(out, "</svg>")?;
    Ok(out.flush()?)
}

fn write_overlay(overlay: &Overlay, style: &Style, out: &mut impl Write) -> io::Result<()> {
    for Bar { x, y, shade } in &overlay.bars {
        let (width, height, x, y, fill) = (x.len(), y.len(), x.start, y.start, hex(style, *shade));
        writeln!(
            out,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#
        )?;
    }
    for Lettering { x, y, zoom, words, shade } in &overlay.texts {
        // At this size, a monospaced letter is no wider than one of the bitmap font.
        let (size, y, fill, words) = (13 * zoom, y + 12 * zoom, hex(style, *shade), escaped(words));
        writeln!(
            out,
            r#"<text x="{x}" y="{y}" font-family="monospace" font-size="{size}" fill="{fill}">{words}</text>"#
        )?;
    }
    Ok(())
}

/// For each shade, a path round its runs of dots.
#[derive(Default)]
struct Outlines {
    paths: BTreeMap<u8, String>,
    runs: usize,
    next_row: u32,
}

impl Outlines {
    fn add_row(&mut self, shades: &[u8]) {
        let (mut x, y) = (0, self.next_row);
        for run in shades.chunk_by(|a, b| a == b) {
            if run[0] != 0 {
                let path = self.paths.entry(run[0]).or_default();
                let _infallible = write!(path, "M{x} {y}h{0}v1h-{0}z", run.len());
                self.runs += 1;
            }
            x += run.len();
        }
        self.next_row += 1;
    }

    fn end(&mut self, style: &Style, out: &mut impl Write) -> io::Result<()> {
        self.runs = 0;
        std::mem::take(&mut self.paths).into_iter().try_for_each(|(shade, path)| {
            writeln!(out, r#"<path fill="{}" d="{path}"/>"#, hex(style, shade))
        })
    }
}

fn hex(style: &Style, shade: u8) -> String {
    let [red, green, blue] = colour(style, shade);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
