//! Which way a ship heads, on which lane, and when it passes.

use std::cmp::Ordering::{Equal, Greater, Less};

use num_bigint::BigInt;
use num_integer::Integer;

use crate::geometry::Vector;

/// The point of the compass for a displacement, with north at the top, unless it is none. Each of
/// the eight oblique directions has a point of its own.
pub(crate) fn compass((dx, dy): (i64, i64)) -> Option<&'static str> {
    const POINTS: [[[&str; 3]; 2]; 2] = [
        [
            ["north-north-west", "north-west", "west-north-west"],
            ["north-north-east", "north-east", "east-north-east"],
        ],
        [
            ["south-south-west", "south-west", "west-south-west"],
            ["south-south-east", "south-east", "east-south-east"],
        ],
    ];
    let [steep, diagonal, shallow] = POINTS[usize::from(dy > 0)][usize::from(dx > 0)];
    Some(match (dx.signum(), dy.signum(), dx.unsigned_abs().cmp(&dy.unsigned_abs())) {
        (0, 0, _) => return None,
        (0, ..) => ["north", "south"][usize::from(dy > 0)],
        (_, 0, _) => ["west", "east"][usize::from(dx > 0)],
        (.., Less) => steep,
        (.., Equal) => diagonal,
        (.., Greater) => shallow,
    })
}

/// `dy·x - dx·y` of a point, with the displacement in its lowest terms.
pub(crate) fn lane((x, y): Vector, (dx, dy): (i64, i64)) -> i128 {
    (i128::from(dy) * x - i128::from(dx) * y) / i128::from(dx.gcd(&dy))
}

/// The lane and time of a ship whose corner is at `(x, y)` in some generation. Both are the same
/// for each later period, and two corners get one lane only if whole periods lie between them.
pub(crate) fn lane_and_time(
    (x, y): (BigInt, BigInt),
    generation: BigInt,
    (dx, dy): (i64, i64),
    period: u64,
) -> (BigInt, BigInt) {
    // The same ship when it was within one period of the axis that it crosses most squarely.
    let (along, step) = if dx.abs() >= dy.abs() { (&x, dx) } else { (&y, dy) };
    let (periods, rest) = (along * step.signum()).div_mod_floor(&step.abs().into());
    // The first term is a multiple of this divisor, and the same for that many places in a period.
    let divisor = dx.gcd(&dy);
    let lane = x * dy - y * dx + rest / (step.abs() / divisor);
    (lane, generation - periods * period)
}
