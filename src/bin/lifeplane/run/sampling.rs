//! The generations at which a run takes its samples.

use std::fmt;

use lifeplane::BigUint;

#[derive(Clone, PartialEq)]
pub enum Sampling {
    /// Each multiple of this.
    Every(BigUint),
    /// Each generation with at most this many significant bits: evenly along a logarithmic axis.
    Bits(u64),
}

impl Sampling {
    /// The interval from `now` on, and the generation at which it changes, if it does.
    pub fn stage(&self, now: &BigUint) -> (BigUint, Option<BigUint>) {
        match *self {
            Self::Every(ref every) => (every.clone(), None),
            Self::Bits(bits) => {
                let (length, one) = (now.bits().max(bits), BigUint::from(1u8));
                (&one << (length - bits), Some(one << length))
            }
        }
    }

    pub fn includes(&self, generation: &BigUint) -> bool {
        match self {
            Self::Every(every) => every.bits() == 1 || generation % every == BigUint::ZERO,
            Self::Bits(bits) => {
                generation.bits() - generation.trailing_zeros().unwrap_or(0) <= *bits
            }
        }
    }

    pub fn after(&self, generation: &BigUint) -> BigUint {
        let every = self.stage(generation).0;
        generation - generation % &every + every
    }

    /// Reads what it displays.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once(' ')? {
            ("every", count) => count.parse().ok().filter(|n| *n != BigUint::ZERO).map(Self::Every),
            ("bits", bits) => bits.parse().ok().filter(|n| (1..64).contains(n)).map(Self::Bits),
            _ => None,
        }
    }
}

impl fmt::Display for Sampling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every(every) => write!(f, "every {every}"),
            Self::Bits(bits) => write!(f, "bits {bits}"),
        }
    }
}
