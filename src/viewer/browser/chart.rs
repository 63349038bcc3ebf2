//! The populations that a run has been seen to have.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

const MOST_POINTS: usize = 400;

#[derive(Default)]
pub(super) struct Chart {
    /// Generations in order, each with its population. The last is the present.
    points: Vec<(BigUint, BigUint)>,
    /// Only one sample in 2^`thinnings` is kept for good.
    thinnings: u32,
    samples: u64,
}

impl Chart {
    /// Adds the present, and forgets what is no longer its past.
    pub(super) fn add(&mut self, generation: BigUint, population: BigUint) {
        let earlier = self.points.partition_point(|(at, _)| *at < generation);
        if earlier < self.points.len() {
            self.points.truncate(earlier);
            if earlier < MOST_POINTS / 4 {
                (self.thinnings, self.samples) = (0, 0);
            }
        } else if self.samples.trailing_zeros() < self.thinnings {
            self.points.pop();
        }
        if self.points.len() >= MOST_POINTS {
            self.points = std::mem::take(&mut self.points).into_iter().step_by(2).collect();
            self.thinnings += 1;
        }
        self.samples += 1;
        self.points.push((generation, population));
    }

    /// The points are logarithms, which no size overflows. Their generations count from the first.
    pub(super) fn to_json(&self) -> Value {
        let Some((first, _)) = self.points.first() else { return Value::Null };
        let point = |(at, population): &(BigUint, BigUint)| {
            json!([log2_of_next(at - first), log2_of_next(population.clone())])
        };
        let populations = || self.points.iter().map(|(_, population)| population);
        json!({
            "first": first.to_string(), "points": Value::from_iter(self.points.iter().map(point)),
            "least": populations().min().map(ToString::to_string),
            "most": populations().max().map(ToString::to_string),
        })
    }
}

fn log2_of_next(number: BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    ((number >> dropped).to_f64().unwrap_or_default() + 1.0).log2() + dropped as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_thinned_evenly_and_going_back_cuts_it() {
        let mut chart = Chart::default();
        (0..10_000u32).for_each(|at| chart.add(at.into(), (at % 7).into()));
        let at = Vec::from_iter(chart.points.iter().map(|(at, _)| at.to_u32().unwrap()));
        assert!((200..=400).contains(&at.len()) && at[0] == 0 && at[at.len() - 1] == 9_999);
        assert!(at.windows(2).all(|pair| pair[1] - pair[0] <= 64));
        chart.add(0u8.into(), BigUint::from(1u8) << 3_000);
        assert_eq!(chart.to_json()["points"], json!([[0.0, 3000.0]]));
    }
}
