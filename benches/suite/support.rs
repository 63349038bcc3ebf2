//! The patterns that the benchmarks share.

use lifeplane::{Format, Pattern, Universe, catalog};

pub fn built_in(name: &str) -> Pattern {
    let universe: Universe = catalog::find(name).expect("built in").rle().parse().unwrap();
    universe.to_pattern().unwrap()
}

/// A square of random cells at density one half.
pub fn soup(seed: u64, side: i64) -> Pattern {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..side * side).filter(|_| rng.bool()).map(|i| (i % side, i / side)).collect()
}

pub fn file(universe: &Universe, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    universe.write(&mut bytes, format).unwrap();
    bytes
}
