//! An impression of how a population grows, from evenly spaced samples.
//!
//! Samples are gathered into *octaves*, each twice as long as the one before. If the population
//! goes as a constant plus the time to the power k, the step from one octave's mean to the next
//! grows by 2^k each time.

use std::ops::RangeInclusive;

use crate::analysis::answers::undecided::Observed;

const LINEAR: RangeInclusive<f64> = 1.6..=2.5;
const QUADRATIC: RangeInclusive<f64> = 3.0..=5.0;

#[derive(Clone, Copy, Default)]
struct Octave {
    sum: f64,
    samples: u64,
    most: u64,
}

impl Octave {
    fn mean(self) -> f64 {
        self.sum / self.samples as f64
    }
}

#[derive(Default)]
pub(crate) struct Impression {
    octaves: Vec<Octave>,
    present: Octave,
    /// The least and greatest population of the rise under way.
    rise: Option<(u64, u64)>,
    /// The heights of the rises that fell back, each well above the last.
    teeth: Vec<u64>,
}

impl Impression {
    pub(crate) fn note(&mut self, time: u64, population: u64) {
        let Octave { sum, samples, most } = &mut self.present;
        (*sum, *samples, *most) = (*sum + population as f64, *samples + 1, population.max(*most));
        if time.is_power_of_two() {
            self.octaves.push(std::mem::take(&mut self.present));
        }

        let (low, high) = self.rise.unwrap_or((population, population));
        let (low, high) = (low.min(population), high.max(population));
        self.rise = Some((low, high));
        if population <= low + (high - low) / 4 && self.is_new_height(high) && high > low + low / 2
        {
            self.teeth.push(high);
            self.rise = None;
        }
    }

    fn is_new_height(&self, population: u64) -> bool {
        self.teeth.last().is_none_or(|&last| population > last + last / 2)
    }

    /// Whether the steps between octaves have grown by such factors, so many times running.
    fn has_grown_by(&self, factors: RangeInclusive<f64>, times: usize) -> bool {
        self.octaves.len().checked_sub(times + 2).is_some_and(|first| {
            self.octaves[first..].windows(3).all(|three| {
                let [a, b, c] = [0, 1, 2].map(|at| three[at].mean());
                b > a && factors.contains(&((c - b) / (b - a)))
            })
        })
    }

    /// Whether growth has looked quadratic over the last three doublings of the time.
    pub(crate) fn is_quadratic(&self) -> bool {
        self.has_grown_by(QUADRATIC, 2)
    }

    /// Whether the population is still going down steadily, as after one tooth of a sawtooth.
    fn is_falling(&self) -> bool {
        let Some(three) = self.octaves.last_chunk() else { return false };
        let [a, b, c] = three.map(Octave::mean);
        a > b && b - c >= (LINEAR.start() * (a - b)).max(b / 50.0)
    }

    pub(crate) fn observed(&self) -> Observed {
        let [earlier @ .., previous, last] = &self.octaves[..] else { return Observed::Unknown };
        let most = |octaves: &[Octave]| octaves.iter().map(|it| it.most).max().unwrap_or(0);
        let (formerly, ever) = (most(earlier), most(&self.octaves).max(self.present.most));
        let is_rising_again = self.rise.is_some_and(|(_, high)| self.is_new_height(high));
        let has_teeth = self.teeth.len() + usize::from(is_rising_again) >= 2;
        // A sawtooth may take many octaves to fall from a height, with no new one in sight.
        let is_level = (last.mean() - previous.mean()).abs() <= previous.mean() / 50.0;
        if earlier.len() < 2 {
            Observed::Unknown
        } else if self.is_quadratic() {
            Observed::Quadratic
        } else if self.is_falling() {
            if formerly > earlier[0].most * 2 { Observed::Sawtooth } else { Observed::Irregular }
        } else if ever <= formerly + formerly / 50 && (is_level || !has_teeth) {
            Observed::Bounded
        } else if self.has_grown_by(LINEAR, 3) {
            Observed::Linear
        } else if has_teeth {
            Observed::Sawtooth
        } else if self.has_grown_by(LINEAR, 1) {
            Observed::Linear
        } else if self.has_grown_by(QUADRATIC, 1) {
            Observed::Quadratic
        } else {
            Observed::Irregular
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observed(population: fn(u64) -> u64) -> Observed {
        let mut trend = Impression::default();
        (32..100_000).step_by(32).for_each(|time| trend.note(time, population(time)));
        trend.observed()
    }

    #[test]
    fn each_kind_of_growth_is_told_from_the_others() {
        assert_eq!(observed(|time| 500 + time % 77), Observed::Bounded);
        assert_eq!(observed(|time| 9000 + time / 6 + time % 77), Observed::Linear);
        assert_eq!(observed(|time| 9000 + time * time / 400), Observed::Quadratic);
        assert_eq!(observed(|time| 200 + time - 5u64.pow(time.ilog(5))), Observed::Sawtooth);
        assert_eq!(observed(|time| 200 + time.isqrt()), Observed::Irregular);
        assert_eq!(Impression::default().observed(), Observed::Unknown);
    }

    #[test]
    fn a_sawtooth_that_is_slow_to_fall_is_not_bounded_unless_it_stops() {
        fn teeth(time: u64) -> u64 {
            match time {
                ..1000 => 200 + time % 500,
                1000..6000 => time - 800,
                _ => 5300 - time / 40,
            }
        }
        assert_eq!(observed(teeth), Observed::Sawtooth);
        assert_eq!(observed(|time| teeth(time.min(9000))), Observed::Bounded);
        assert_eq!(observed(|time| 200 + time.min(5000) - time / 40), Observed::Sawtooth);
        assert_eq!(observed(|time| 5000 - time / 40), Observed::Irregular);
    }
}
