//! The axes of a chart, for numbers of any size.

use std::ops::Range;

use num_bigint::BigUint;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use super::points::log10;
use crate::text::{approximate, brief, grouped, power_of_ten};

#[derive(Debug)]
pub(super) struct Ruler {
    pub(super) title: String,
    range: Range<f64>,
    scale: Scale,
}

#[derive(Debug)]
enum Scale {
    /// From 0, in a unit that keeps its labels short and its values within a float.
    Linear { origin: BigUint, unit: BigUint, span: f64 },
    /// Zero has no logarithm, and so gets a place of its own below the `least` power of ten.
    Logarithmic { least: f64 },
}

impl Ruler {
    pub(super) fn linear(name: &str, values: &[BigUint], from_least: bool) -> Self {
        let origin = values.iter().min().filter(|_| from_least).cloned().unwrap_or_default();
        let span = values.iter().max().cloned().unwrap_or_default() - &origin;
        let digits = span.to_string().len() as u32;
        let exponent = if digits > 8 { (digits - 2) / 3 * 3 } else { 0 };
        let mut title = name.to_owned();
        if origin != BigUint::ZERO {
            title = format!("{name}s after {}", brief(&origin));
        }
        if exponent > 0 {
            title += &format!(" (× 10^{exponent})");
        }
        let unit = BigUint::from(10u8).pow(exponent);
        let span = in_units(span, &unit).max(1.0);
        Self { title, range: 0.0..span, scale: Scale::Linear { origin, unit, span } }
    }

    pub(super) fn logarithmic(name: &str, values: &[BigUint]) -> Self {
        let positive = values.iter().filter(|&value| *value != BigUint::ZERO);
        let least = positive.clone().min().map_or(0, |value| value.to_string().len() - 1) as f64;
        let end = positive.max().map_or(0.0, log10).max(least + 1.0);
        let has_zero = values.contains(&BigUint::ZERO);
        let start = if has_zero { least - (end - least) / 14.0 } else { least };
        let title = format!("{name} (log scale)");
        Self { title, range: start..end, scale: Scale::Logarithmic { least } }
    }

    /// Leaves room above the highest value.
    pub(super) fn with_headroom(self) -> Self {
        let Range { start, end } = self.range;
        Self { range: start..start + (end - start) * 1.05, ..self }
    }

    pub(super) fn place(&self, value: &BigUint) -> f64 {
        match &self.scale {
            Scale::Linear { origin, unit, .. } => in_units(value - origin, unit),
            Scale::Logarithmic { .. } => log10(value).max(self.range.start),
        }
    }

    /// No more labels than there are whole numbers.
    pub(super) fn label_count(&self, most: usize) -> usize {
        match self.scale {
            Scale::Linear { span, .. } => most.min(span as usize + 1),
            Scale::Logarithmic { .. } => most,
        }
    }

    pub(super) fn label(&self, at: f64) -> String {
        match self.scale {
            Scale::Linear { .. } => grouped(at.round() as u64),
            Scale::Logarithmic { least } if at < least => "0".into(),
            _ if self.has_short_labels() || at == 0.0 => grouped(10f64.powf(at).round() as u64),
            _ => power_of_ten(at as usize),
        }
    }

    fn has_short_labels(&self) -> bool {
        self.range.end < 7.0
    }

    /// Powers of ten, with 2 and 5 times each if they are few.
    fn logarithmic_ticks(&self, least: f64, most: usize) -> Vec<f64> {
        let Range { start, end } = self.range;
        let mut steps = [1, 2, 3, 5, 10, 20, 50, 100, 200].into_iter();
        let step = steps.find(|step| end - least <= (step * most) as f64).unwrap_or(500);
        let is_fine = end - least < 3.0 && self.has_short_labels();
        let factors: &[f64] = if is_fine { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = ((least as usize).next_multiple_of(step)..=end as usize).step_by(step);
        let ticks = powers.flat_map(|power| factors.iter().map(move |f| power as f64 + f.log10()));
        (start < least).then_some(start).into_iter().chain(ticks).filter(|&at| at <= end).collect()
    }
}

impl Ranged for &Ruler {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match (&self.scale, hint.max_num_points()) {
            (&Scale::Logarithmic { least }, most @ 1..) => self.logarithmic_ticks(least, most),
            _ => RangedCoordf64::from(self.range()).key_points(hint),
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

fn in_units(value: BigUint, unit: &BigUint) -> f64 {
    approximate(value * 1000u32 / unit) / 1000.0
}
