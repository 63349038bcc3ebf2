//! The limit on time, which files and runs share.

use num_bigint::BigUint;

use crate::error::Limit;

/// No generation or coordinate within the limits takes more characters than this.
pub(crate) const MOST_DIGITS: usize = 1300;

pub(crate) fn check_generation(generation: &BigUint) -> Result<(), Limit> {
    // 10^1000 has 3,322 bits, so it is hardly ever worked out.
    let within = generation.bits() < 3322 || *generation <= BigUint::from(10u8).pow(1000);
    if within { Ok(()) } else { Err(Limit::Generations) }
}
