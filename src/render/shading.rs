//! The one routine that turns cells into dots.
//!
//! It works on a band of rows at a time, so its memory does not grow with the picture. Zoomed out,
//! a dot's shade depends on how full the others are, so a first pass over the bands finds that out.

use std::ops::Range;

use num_bigint::BigInt;

use super::camera::Camera;
use crate::engine::Board;
use crate::error::Result;
use crate::geometry::BigRect;
use crate::platform::Brake;
use crate::quadtree::{FIRST_ROW, Level, Patch, Populations};

/// The shade of a dot that holds anything at all, so that a lone glider shows at any scale.
const FAINTEST: f32 = 96.0;

/// Up to this scale, a window's size in cells fits in an `i128`.
const LARGEST_PATCH_SCALE: u32 = 64;

/// A band takes up to nine bytes a dot. A picture of the default size is a single band.
const DOTS_PER_BAND: u32 = 800 * 800;

/// Populations are ranked without these low bits of their floats, which is within 1%.
const UNRANKED_BITS: u32 = 16;

/// A shade for each dot: 0 if it is empty, and 255 if it is among the fullest.
pub(super) struct Shading<'a> {
    camera: &'a Camera,
    board: &'a Board,
    brake: Brake<'a>,
    census: &'a mut Populations,
    counted: Counts,
}

/// The populations of a band's dots. They can pass any float, so those of large dots are kept as
/// shares of a dot's side.
#[derive(Default)]
struct Counts {
    rows: Range<u32>,
    populations: Vec<f32>,
    /// The places in `populations` that are not 0.
    occupied: Vec<u32>,
}

impl Counts {
    fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        self.occupied.iter().map(|&dot| (dot as usize, self.populations[dot as usize]))
    }
}

impl<'a> Shading<'a> {
    /// The census may be one from an earlier picture of the same board.
    pub(super) fn new(
        camera: &'a Camera,
        board: &'a Board,
        census: &'a mut Populations,
        brake: Brake<'a>,
    ) -> Self {
        Self { camera, board, brake, census, counted: Counts::default() }
    }

    fn bands(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        let (rows, height) = (self.camera.rows, DOTS_PER_BAND / self.camera.columns);
        (0..rows).step_by(height as usize).map(move |top| top..rows.min(top + height))
    }

    /// The top row of cells in a band.
    fn top(&self, band: &Range<u32>) -> BigInt {
        &self.camera.y + (BigInt::from(band.start) << self.camera.scale)
    }

    fn cells_in(&self, band: &Range<u32>) -> BigRect {
        let Camera { x, columns, scale, .. } = self.camera;
        let [width, height] = [*columns as u128, band.len() as u128].map(|dots| dots << scale);
        BigRect::new(x.clone(), self.top(band), width, height)
    }

    /// Where a dot is among those of a band, if it is in it.
    fn placer(&self, band: &Range<u32>) -> impl Fn(i128, i128) -> Option<usize> + use<> {
        let (columns, rows) = (i128::from(self.camera.columns), band.len() as i128);
        move |x, y| {
            ((0..columns).contains(&x) && (0..rows).contains(&y))
                .then(|| (y * columns + x) as usize)
        }
    }

    /// At scale 0, a dot is a cell.
    fn light_cells(&self, band: &Range<u32>, shade: u8, shades: &mut [u8]) -> Result<()> {
        let place = self.placer(band);
        self.board.for_each_patch_in(&self.cells_in(band), &mut |patch| {
            patch.cells().filter_map(|(x, y)| place(x, y)).for_each(|dot| shades[dot] = shade);
            Ok(())
        })
    }

    fn count(&mut self, band: &Range<u32>) -> Result<&Counts> {
        if self.counted.rows == *band {
            return Ok(&self.counted);
        }
        let (Camera { x, columns, scale, .. }, place) = (self.camera, self.placer(band));
        let Counts { mut populations, mut occupied, .. } = std::mem::take(&mut self.counted);
        occupied.drain(..).for_each(|dot| populations[dot as usize] = 0.0);
        populations.resize(*columns as usize * band.len(), 0.0);
        let mut add = |x: i128, y: i128, population: f32| {
            if let Some(dot) = place(x, y) {
                if populations[dot] == 0.0 {
                    occupied.push(dot as u32);
                }
                populations[dot] += population.clamp(f32::MIN_POSITIVE, 1e30);
            }
        };
        let by_patch =
            if matches!(self.board, Board::Tree(_)) { Level::LEAF.0 } else { LARGEST_PATCH_SCALE };
        if *scale <= by_patch {
            self.board.for_each_patch_in(&self.cells_in(band), &mut |patch| {
                count_by_dot(patch, *scale, &mut add);
                Ok(())
            })?;
        } else {
            let tree = self.board.as_tree()?;
            if !matches!(self.board, Board::Tree(_)) {
                // This tree is a new one, whose nodes the census does not know.
                *self.census = Populations::default();
            }
            let (x, y) = (x >> scale, (self.top(band) - FIRST_ROW) >> scale);
            let nodes = BigRect::new(x, y, *columns, band.len());
            let per_side = 0.5f64.powi(*scale.min(&1000) as i32);
            tree.for_each_strip(Level(*scale), &nodes, &mut |y, strip| {
                for &(x, node) in strip {
                    add(x, y, (self.census.population(&tree.store, node) * per_side) as f32);
                }
                Ok(())
            })?;
        }
        self.counted = Counts { rows: band.clone(), populations, occupied };
        Ok(&self.counted)
    }

    /// The population that gets the brightest shade. One dot in fifty may be fuller, since a few
    /// dense spots must not make everything else dim.
    fn full_population(&mut self) -> Result<f32> {
        let mut dots_by_rank = vec![0u32; 1 << (31 - UNRANKED_BITS)];
        let mut dots = 0;
        for band in self.bands() {
            self.brake.check()?;
            for (_, population) in self.count(&band)?.iter() {
                dots_by_rank[(population.to_bits() >> UNRANKED_BITS) as usize] += 1;
                dots += 1u64;
            }
        }
        let mut so_far = 0;
        let rank = dots_by_rank.iter().position(|&count| {
            so_far += u64::from(count);
            so_far > dots * 49 / 50
        });
        Ok(rank.map_or(1.0, |rank| f32::from_bits((rank as u32) << UNRANKED_BITS)))
    }

    /// Gives one shade to each dot of a band that holds any cell.
    pub(super) fn fill(&mut self, band: &Range<u32>, shade: u8, shades: &mut [u8]) -> Result<()> {
        if self.camera.scale == 0 {
            return self.light_cells(band, shade, shades);
        }
        self.count(band).map(|counts| counts.iter().for_each(|(dot, _)| shades[dot] = shade))
    }

    /// Visits the rows of each band, and their shades.
    pub(super) fn for_each_band(
        &mut self,
        mut visit: impl FnMut(&Range<u32>, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let columns = self.camera.columns as usize;
        let full = if self.camera.scale == 0 { None } else { Some(self.full_population()?) };
        for band in self.bands() {
            self.brake.check()?;
            let mut shades = vec![0; columns * band.len()];
            match full {
                None => self.light_cells(&band, u8::MAX, &mut shades)?,
                Some(full) => self.count(&band)?.iter().for_each(|(dot, population)| {
                    shades[dot] = (FAINTEST + (255.0 - FAINTEST) * (population / full).sqrt()) as u8
                }),
            }
            visit(&band, &mut shades)?;
        }
        Ok(())
    }
}

fn count_by_dot(patch: Patch<'_>, scale: u32, add: &mut impl FnMut(i128, i128, f32)) {
    for (y, &row) in (patch.y..).zip(patch.rows) {
        let mut rest = u64::from(row);
        while rest != 0 {
            let column = (patch.x + i128::from(rest.trailing_zeros())) >> scale;
            let dot_ends = (((column + 1) << scale) - patch.x).min(32);
            let later = rest >> dot_ends << dot_ends;
            add(column, y >> scale, (rest ^ later).count_ones() as f32);
            rest = later;
        }
    }
}
