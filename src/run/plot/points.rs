//! The points of a plot: a series thinned to a bounded size, with every peak and trough in it.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::{Sample, Sampling};

/// A generation and its population.
pub(crate) type Point = (BigUint, BigUint);

/// Up to twice this many buckets are kept: about one for each pixel.
pub(crate) const BUCKETS: usize = 1024;

/// The finest that a logarithmic axis is cut.
const SLOTS_PER_DECADE: f64 = 65_536.0;

/// The lowest and the highest point of some consecutive samples.
#[derive(Clone)]
pub(crate) struct Bucket {
    pub(crate) slot: u64,
    pub(crate) low: Point,
    pub(crate) high: Point,
}

impl Bucket {
    fn include(&mut self, point: &Point) {
        if point.1 < self.low.1 {
            self.low = point.clone();
        } else if point.1 > self.high.1 {
            self.high = point.clone();
        }
    }
}

#[derive(Clone)]
pub(crate) struct Points {
    pub(crate) sampling: Sampling,
    pub(crate) end: BigUint,
    /// Whether a slot is a stretch of a logarithmic axis, and not a number of samples.
    pub(crate) is_logarithmic: bool,
    pub(crate) buckets: Vec<Bucket>,
    /// Each bucket holds 2^`halvings` of the first slots.
    pub(crate) halvings: u32,
    pub(crate) samples: u64,
    /// The first point and the last.
    pub(crate) ends: Option<[Point; 2]>,
    /// A last sample that falls between the others. A run that is taken further does not have it.
    pub(crate) tail: Option<Point>,
}

impl Points {
    pub(crate) fn new(sampling: Sampling, end: BigUint, is_logarithmic: bool) -> Self {
        let (buckets, ends, tail) = (Vec::new(), None, None);
        Self { sampling, end, is_logarithmic, buckets, halvings: 0, samples: 0, ends, tail }
    }

    /// Takes a sample, unless it has it already or an unbroken run would not have taken it.
    pub(crate) fn add(&mut self, Sample { generation, population }: &Sample) {
        let point = || (generation.clone(), population.clone());
        match self.last_generation() {
            Some(last) if last >= generation => {}
            Some(_) if !self.sampling.includes(generation) => {
                self.tail = (*generation == self.end).then(point)
            }
            _ => self.push(point()),
        }
    }

    /// Takes the points of a plot that was sampled in another way.
    pub(crate) fn adopt(&mut self, other: &Self) {
        let end = self.end.clone();
        other.all().into_iter().filter(|point| point.0 <= end).for_each(|point| self.push(point));
    }

    fn push(&mut self, point: Point) {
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
                    let (low, high) = (point.clone(), point.clone());
                    break self.buckets.push(Bucket { slot, low, high });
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

    pub(crate) fn all(&self) -> Vec<Point> {
        let mut all = self.clone();
        self.tail.iter().for_each(|point| all.push(point.clone()));
        let extremes = all.buckets.into_iter().flat_map(|bucket| [bucket.low, bucket.high]);
        let mut points: Vec<Point> = extremes.chain(all.ends.into_iter().flatten()).collect();
        points.sort();
        points.dedup();
        points
    }

    pub(crate) fn last_generation(&self) -> Option<&BigUint> {
        self.ends.as_ref().map(|[_, last]| &last.0)
    }
}

/// Also of a number that is beyond a float. An exact power of ten never falls short of its tick.
pub(crate) fn log10(value: &BigUint) -> f64 {
    if let Some(word) = value.to_u64() {
        return (word as f64).log10();
    }
    let dropped = value.bits() - 64;
    let leading = (value >> dropped).to_f64().unwrap_or(1.0);
    leading.log10() + dropped as f64 * std::f64::consts::LOG10_2 + 1e-9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_is_bounded_and_keeps_the_peaks() {
        let mut plot = Points::new(Sampling::Every(1u8.into()), 99_999u32.into(), false);
        for generation in 0..100_000u32 {
            let population = match generation {
                31_337 => 9_000u32,
                77_777 => 1,
                _ => 500 + generation % 7,
            };
            plot.push((generation.into(), population.into()));
        }
        let points = plot.all();
        assert!(points.len() <= 4 * BUCKETS + 2);
        for (generation, population) in [(31_337u32, 9_000u32), (77_777, 1), (99_999, 504)] {
            assert!(points.contains(&(generation.into(), population.into())));
        }
    }

    #[test]
    fn thinning_for_a_logarithmic_axis_keeps_the_early_samples() {
        let mut plot = Points::new(Sampling::Every(1u8.into()), 99_999u32.into(), true);
        (0..100_000u32).for_each(|generation| plot.push((generation.into(), 5u8.into())));
        let points = plot.all();
        assert!(points.len() <= 4 * BUCKETS + 2 && points[100].0 == 100u8.into());
    }
}
