//! Patterns and short-hands that the tests share.

use lifeplane::{BigUint, Engine, Format, Options, Pattern, Rule, Universe, catalog};
use proptest::test_runner::{Config, RngSeed};

pub const ENGINES: [Engine; 5] =
    [Engine::Sparse, Engine::Tiles, Engine::HashLife, Engine::Signals, Engine::Auto];

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// A square of random cells at density one half, with its corner at the origin.
pub fn soup(seed: u64, side: i64) -> Pattern {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..side * side).filter(|_| rng.bool()).map(|i| (i % side, i / side)).collect()
}

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

pub fn load(text: &str) -> Universe {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

pub fn cells(text: &str) -> Pattern {
    load(text).to_pattern().unwrap()
}

pub fn built_in(name: &str) -> Pattern {
    cells(catalog::find(name).unwrap().rle())
}

pub fn moved(name: &str, dx: i64, dy: i64) -> Pattern {
    built_in(name).translated(dx, dy).unwrap()
}

pub fn on(engine: Engine, pattern: Pattern) -> Universe {
    Universe::new_with(pattern, Rule::LIFE, Options::new().engine(engine)).unwrap()
}

/// What the sparse engine makes of a pattern.
pub fn stepped(mut pattern: Pattern, rule: Rule, generations: u64) -> Pattern {
    (0..generations).for_each(|_| pattern.step_with(&rule).unwrap());
    pattern
}

pub fn ten_to(exponent: u32) -> BigUint {
    BigUint::from(10u8).pow(exponent)
}

pub fn written(universe: &Universe, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}
