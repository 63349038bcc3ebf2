//! When a moving box comes close to another.

use std::ops::RangeInclusive;

use crate::geometry::{Vector, Zone};

/// Generations after some agreed moment or, if negative, before it.
pub(crate) type Time = i128;

/// Later than any ship can fly within the range of `i64`.
pub(crate) const FOREVER: Time = 1 << 100;

/// Cells further apart than this share no neighbour, and so cannot affect each other.
pub(crate) const REACH: i128 = 2;

/// Divides by a positive number and rounds down, by a shift or in a machine word where it can.
#[inline]
pub(crate) fn floor_div(dividend: i128, divisor: i128) -> i128 {
    match (i64::try_from(dividend), i64::try_from(divisor)) {
        (_, Ok(divisor)) if divisor & (divisor - 1) == 0 => dividend >> divisor.trailing_zeros(),
        (Ok(dividend), Ok(divisor)) => dividend.div_euclid(divisor).into(),
        _ => dividend.div_euclid(divisor),
    }
}

impl Zone {
    /// When, among `times`, this box is within reach of `other`, if it moves smoothly by `travel`
    /// in each `period`.
    #[inline(always)]
    pub(crate) fn times_near(
        self,
        other: Self,
        travel: Vector,
        period: Time,
        times: RangeInclusive<Time>,
    ) -> Option<RangeInclusive<Time>> {
        let target = other.inflated(REACH);
        let (mut first, mut last) = times.into_inner();
        for (near, far, speed) in [
            (target.min.0 - self.max.0, target.max.0 - self.min.0, travel.0),
            (target.min.1 - self.max.1, target.max.1 - self.min.1, travel.1),
        ] {
            let (near, far) = if speed < 0 { (-far, -near) } else { (near, far) };
            if speed != 0 {
                first = first.max(-floor_div(-near * period, speed.abs()));
                last = last.min(floor_div(far * period, speed.abs()));
            } else if near > 0 || far < 0 {
                return None;
            }
        }
        (first <= last).then_some(first..=last)
    }
}
