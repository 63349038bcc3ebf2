//! The generations at which a series takes its samples.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sampling {
    /// Each multiple of this.
    Every(BigUint),
    /// Each generation with at most this many significant bits: evenly along a logarithmic axis.
    Bits(u64),
}

impl Sampling {
    pub(crate) fn includes(&self, generation: &BigUint) -> bool {
        match self {
            Self::Every(every) => every.bits() == 1 || (generation % every).is_zero(),
            Self::Bits(bits) => {
                generation.bits() - generation.trailing_zeros().unwrap_or(0) <= *bits
            }
        }
    }

    /// The next one after a generation. It is inlined, since it runs for each row.
    #[inline(always)]
    pub(crate) fn after(&self, generation: &BigUint) -> BigUint {
        let every = match self {
            Self::Every(every) => every,
            Self::Bits(bits) => &(BigUint::from(1u8) << generation.bits().saturating_sub(*bits)),
        };
        // Machine words are several times as fast.
        let small = generation.to_u64().zip(every.to_u64());
        let small = small.and_then(|(now, every)| (now - now % every).checked_add(every));
        small.map_or_else(|| generation - generation % every + every, BigUint::from)
    }

    /// About how many lie after `first` and before `end`.
    pub(crate) fn count(&self, first: &BigUint, end: &BigUint) -> BigUint {
        match self {
            _ if end <= first => BigUint::ZERO,
            Self::Every(every) => (end - 1u8) / every - first / every,
            Self::Bits(bits) => BigUint::from(end.bits() - first.bits() + 1) << (bits - 1),
        }
    }
}
