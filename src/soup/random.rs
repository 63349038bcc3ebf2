//! Random soups of any size and density. People keep their seeds, so the cells must never change.

use std::fmt;

use super::symmetry::SoupSymmetry;
use crate::error::Result;
use crate::geometry::Rect;
use crate::platform::{Brake, Budget};
use crate::quadtree::Canvas;

/// Densities are kept in billionths, so that no cell depends on floating point.
const WHOLE: u32 = 1_000_000_000;

/// Even the thinnest soup costs a number for each cell, and so many take minutes.
const MOST_CELLS: u64 = 1 << 36;

const BAD_SIZE: &str = "a side must be from 1 to 4,294,967,295 cells, with at most 2^36 in all";
const BAD_SEED: &str = "the seed must be a whole number from 0 to 2^64 - 1";
const BAD_DENSITY: &str = "the density must be from 0 to 1, or from 0% to 100%";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Random {
    width: u32,
    height: u32,
    seed: u64,
    billionths: u32,
}

impl Random {
    pub(super) fn new(
        width: u32,
        height: u32,
        seed: u64,
        density: f64,
    ) -> Result<Self, &'static str> {
        if !(1..=MOST_CELLS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(BAD_SIZE);
        }
        if !(0.0..=1.0).contains(&density) {
            return Err(BAD_DENSITY);
        }
        Ok(Self { width, height, seed, billionths: (density * f64::from(WHOLE)).round() as u32 })
    }

    /// Reads the two sides, and a seed that a colon and a density may follow.
    pub(super) fn parse(width: &str, height: &str, rest: &str) -> Result<Self, &'static str> {
        let (seed, density) = rest.split_once(':').unwrap_or((rest, "0.5"));
        let (density, whole) = density.strip_suffix('%').map_or((density, 1.0), |it| (it, 100.0));
        Self::new(
            width.parse().or(Err(BAD_SIZE))?,
            height.parse().or(Err(BAD_SIZE))?,
            seed.parse().or(Err(BAD_SEED))?,
            density.parse::<f64>().or(Err(BAD_DENSITY))? / whole,
        )
    }

    pub(super) fn frame(self) -> Rect {
        Rect::new(0, 0, self.width.into(), self.height.into())
    }

    pub(super) fn draw(self, budget: Budget, brake: Brake<'_>) -> Result<Canvas> {
        budget.check(self.least_bytes())?;
        let threshold = (u128::from(self.billionths) << 64) / u128::from(WHOLE);
        let (mut canvas, mut meter) = (Canvas::new(budget), brake.every(1 << 18));
        let mut generator = SplitMix64(self.seed);
        for y in 0..self.height {
            for x in (0..self.width).step_by(64) {
                let length = (self.width - x).min(64);
                let bits = (0..length).fold(0, |bits, at| {
                    bits | u64::from(u128::from(generator.next()) < threshold) << at
                });
                canvas.draw_bits(x.into(), y.into(), bits)?;
                meter.spend(length as usize)?;
            }
        }
        Ok(canvas)
    }

    /// Less than the canvas will take, so that a hopeless soup is refused before it is begun.
    fn least_bytes(self) -> u64 {
        const BYTES_PER_LEAF: f64 = 48.0;
        let [width, height] = [self.width, self.height].map(f64::from);
        let cells_per_leaf = width.min(16.0) * height.min(16.0);
        let dead = 1.0 - self.density();
        let leaves = width * height / cells_per_leaf * (1.0 - dead.powf(cells_per_leaf));
        (leaves * BYTES_PER_LEAF) as u64
    }

    fn density(self) -> f64 {
        f64::from(self.billionths) / f64::from(WHOLE)
    }
}

impl fmt::Display for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = format!("{}x{}", self.width, self.height);
        // A leading zero tells the size from Catagolue's oblong of the same name.
        let zero = if size.parse::<SoupSymmetry>().is_ok() { "0" } else { "" };
        write!(f, "{zero}{size}:{}", self.seed)?;
        if self.billionths == WHOLE / 2 { Ok(()) } else { write!(f, ":{}", self.density()) }
    }
}

struct SplitMix64(u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }
}
