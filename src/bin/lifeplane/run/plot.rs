//! The points of `--plot`: a series thinned to a bounded size, with every peak and trough in it.

use anyhow::Result;
use lifeplane::BigUint;

use super::axis::log10;
use super::chart::{self, Log, Point};
use super::sampling::Sampling;
use crate::target::Target;

/// Up to twice this many buckets are kept: about one for each pixel.
pub const BUCKETS: usize = 1024;

/// The finest that a logarithmic axis is cut.
const SLOTS_PER_DECADE: f64 = 65_536.0;

/// The lowest and the highest point of some consecutive samples.
#[derive(Clone)]
pub struct PlotBucket {
    pub slot: u64,
    pub low: Point,
    pub high: Point,
}

impl PlotBucket {
    fn include(&mut self, point: &Point) {
        if point.1 < self.low.1 {
            self.low = point.clone();
        } else if point.1 > self.high.1 {
            self.high = point.clone();
        }
    }
}

#[derive(Clone, Default)]
pub struct Thinned {
    /// Whether a slot is a stretch of a logarithmic axis, and not a number of samples.
    pub is_logarithmic: bool,
    pub buckets: Vec<PlotBucket>,
    /// Each bucket holds 2^`halvings` of the first slots.
    pub halvings: u32,
    pub samples: u64,
    /// The first point and the last.
    pub ends: Option<[Point; 2]>,
}

impl Thinned {
    fn add(&mut self, point: Point) {
        let slot = if self.is_logarithmic {
            ((log10(&point.0) + 1.0) * SLOTS_PER_DECADE) as u64
        } else {
            self.samples
        };
        loop {
            let (slot, has_room) = (slot >> self.halvings, self.buckets.len() < 2 * BUCKETS);
            match self.buckets.last_mut() {
                Some(bucket) if bucket.slot >= slot => break bucket.include(&point),
                _ if has_room => {
                    break self.buckets.push(PlotBucket {
                        slot,
                        low: point.clone(),
                        high: point.clone(),
                    });
                }
                _ => self.halve(),
            }
        }
        self.samples = self.samples.saturating_add(1);
        match &mut self.ends {
            Some([_, last]) => *last = point,
            None => self.ends = Some([point.clone(), point]),
        }
    }

    fn halve(&mut self) {
        self.halvings += 1;
        self.buckets.iter_mut().for_each(|bucket| bucket.slot /= 2);
        self.buckets.dedup_by(|second, first| {
            let is_merged = first.slot == second.slot;
            if is_merged {
                first.include(&second.low);
                first.include(&second.high);
            }
            is_merged
        });
    }

    pub fn points(&self) -> Vec<Point> {
        let extremes = self.buckets.iter().flat_map(|bucket| [&bucket.low, &bucket.high]);
        let mut points: Vec<Point> = extremes.chain(self.ends.iter().flatten()).cloned().collect();
        points.sort();
        points.dedup();
        points
    }

    pub fn last_generation(&self) -> Option<&BigUint> {
        self.ends.as_ref().map(|[_, last]| &last.0)
    }
}

#[derive(Clone)]
pub struct Graph {
    pub sampling: Sampling,
    pub end: BigUint,
    pub thinned: Thinned,
    log: Option<Log>,
    /// A last sample that falls between the others. A run that is taken further does not have it.
    tail: Option<Point>,
}

impl Graph {
    pub fn new(sampling: Sampling, end: BigUint, log: Option<Log>) -> Self {
        let thinned = Thinned { is_logarithmic: log.is_some_and(Log::has_x), ..Thinned::default() };
        Self { sampling, end, thinned, log, tail: None }
    }

    /// Takes a sample, unless it has it already or an unbroken run would not have taken it.
    pub fn add(&mut self, generation: BigUint, population: BigUint) {
        match self.thinned.last_generation() {
            Some(last) if *last >= generation => {}
            Some(_) if !self.sampling.includes(&generation) => {
                self.tail = (generation == self.end).then_some((generation, population));
            }
            _ => self.thinned.add((generation, population)),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.tail.is_some() || self.thinned.last_generation() == Some(&self.end)
    }

    /// Takes the points of a plot that was sampled in another way.
    pub fn adopt(&mut self, other: &Thinned) {
        let points = other.points().into_iter();
        points.filter(|point| point.0 <= self.end).for_each(|point| self.thinned.add(point));
    }

    pub fn save(&self, target: &Target, name: Option<&str>) -> Result<()> {
        let mut all = self.thinned.clone();
        self.tail.iter().for_each(|point| all.add(point.clone()));
        let svg = chart::to_svg(&all.points(), self.log, name)?;
        target.write(|file| Ok(file.write_all(svg.as_bytes())?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_is_bounded_and_keeps_the_peaks() {
        let mut plot = Thinned::default();
        for generation in 0..100_000u32 {
            let population = match generation {
                31_337 => 9_000u32,
                77_777 => 1,
                _ => 500 + generation % 7,
            };
            plot.add((generation.into(), population.into()));
        }
        let points = plot.points();
        assert!(points.len() <= 4 * BUCKETS + 2);
        for (generation, population) in [(31_337u32, 9_000u32), (77_777, 1), (99_999, 504)] {
            assert!(points.contains(&(generation.into(), population.into())));
        }
    }

    #[test]
    fn thinning_for_a_logarithmic_axis_keeps_the_early_samples() {
        let mut plot = Thinned { is_logarithmic: true, ..Thinned::default() };
        (0..100_000u32).for_each(|generation| plot.add((generation.into(), 5u8.into())));
        let points = plot.points();
        assert!(points.len() <= 4 * BUCKETS + 2 && points[100].0 == 100u8.into());
    }
}
