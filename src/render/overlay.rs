//! All that a picture shows besides its cells, in terms that every format can draw.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::camera::Camera;
use super::caption::caption;
use super::marks::{Bar, Lettering};
use super::palette::{Dots, EDGE, RowVisitor, has_grid};
use crate::error::Result;
use crate::universe::Universe;

/// A place, in pixels, that is well outside any picture.
const FAR: i64 = 1 << 20;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Overlay {
    pub(super) bars: Vec<Bar>,
    pub(super) texts: Vec<Lettering>,
}

impl Overlay {
    /// `start` is that of the animation, if this is for one of its frames.
    pub(super) fn new(camera: &Camera, universe: &Universe, start: Option<&Universe>) -> Self {
        let (mut bars, texts) = if camera.style.caption {
            caption(camera, universe, start)
        } else {
            Default::default()
        };
        if camera.style.edge {
            bars.extend(edge(camera, universe));
        }
        Self { bars, texts }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bars.is_empty() && self.texts.is_empty()
    }

    /// Visits each row of the whole picture, as places in the palette.
    pub(super) fn for_each_row(&self, dots: &mut dyn Dots, visit: RowVisitor<'_>) -> Result<()> {
        if self.is_empty() {
            return dots.for_each_pixel_row(visit);
        }
        let camera = dots.camera();
        let ((width, height), left) = (camera.size(), camera.indent() as usize);
        let strip = camera.view_size().1..height;
        let (mut row, mut y) = (vec![0; width as usize], 0);
        let mut finish = |cells: &[u8]| {
            row.fill(0);
            row[left..][..cells.len()].copy_from_slice(cells);
            self.bars.iter().for_each(|bar| bar.paint(y, &mut row));
            self.texts.iter().for_each(|text| text.paint(y, &mut row));
            y += 1;
            visit(&row)
        };
        dots.for_each_pixel_row(&mut finish)?;
        strip.into_iter().try_for_each(|_| finish(&[]))
    }
}

/// The sides of a bounded grid that are in view. They lie just outside it, and so hide no cell.
fn edge(camera: &Camera, universe: &Universe) -> Vec<Bar> {
    let (grid, (width, height)) = (universe.rule().topology(), camera.view_size());
    let thickness = i64::from(camera.text_zoom() + u32::from(has_grid(camera)));
    let pixels = |cells: Option<Range<i64>>, corner: &BigInt| {
        let Some(cells) = cells else { return -FAR..FAR };
        let [first, last] = [cells.start, cells.end - 1].map(|cell| {
            let dot = ((cell - corner) >> camera.scale).clamp((-FAR).into(), FAR.into());
            dot.to_i64().unwrap_or(FAR) * i64::from(camera.magnification)
        });
        first..last + i64::from(camera.magnification - u32::from(has_grid(camera)))
    };
    let (x, y) = (pixels(grid.x.range(), &camera.x), pixels(grid.y.range(), &camera.y));
    let [across, down] = [&x, &y].map(|span| span.start - thickness..span.end + thickness);
    let sides = [
        (across.start..x.start, down.clone()),
        (x.end..across.end, down.clone()),
        (across.clone(), down.start..y.start),
        (across, y.end..down.end),
    ];
    let clipped = |span: Range<i64>, length: u32, shift: u32| {
        let [start, end] = [span.start, span.end].map(|at| at.clamp(0, length.into()) as u32);
        start + shift..end + shift
    };
    let bars = sides.into_iter().map(|(x, y)| Bar {
        x: clipped(x, width, camera.indent()),
        y: clipped(y, height, 0),
        shade: EDGE,
    });
    bars.filter(|bar| !bar.x.is_empty() && !bar.y.is_empty()).collect()
}
