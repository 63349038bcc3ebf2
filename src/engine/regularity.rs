//! Reading a period from evenly spaced populations. It is only ever a hint for a proof.

use std::num::Wrapping;

/// A population can repeat sooner than the cells, as a blinker's or a glider's does. So a proof tries
/// so many multiples of a hint.
pub(crate) const MOST_MULTIPLES: usize = 12;

/// Whether each population differs from the one `lag` before as that does from the one before it.
/// Periodic patterns and guns both behave so.
pub(crate) fn is_regular(populations: &[u64], lag: usize) -> bool {
    (2 * lag..populations.len())
        .rev()
        .all(|at| populations[at] + populations[at - 2 * lag] == 2 * populations[at - lag])
}

/// The least lag at which populations are regular, if they show it three times over.
///
/// Regularity is a linear relation between three stretches of the populations, so it holds
/// between their polynomial hashes too. That rules out each wrong lag in constant time.
pub(crate) fn period_of(populations: &[u64]) -> Option<u64> {
    const BASE: Wrapping<u64> = Wrapping(0x9e37_79b9_7f4a_7c15);
    let (mut sums, mut power) = (vec![Wrapping(0)], Wrapping(1));
    for (at, &population) in populations.iter().enumerate() {
        sums.push(sums[at] + power * Wrapping(population));
        power *= BASE;
    }
    let (all, mut shift) = (populations.len(), Wrapping(1));
    let lag = (1..=all.saturating_sub(16) / 3).find(|&lag| {
        shift *= BASE;
        let stretch = |from: usize| sums[from + all - 2 * lag] - sums[from];
        stretch(2 * lag) + shift * shift * stretch(0) == Wrapping(2) * shift * stretch(lag)
            && is_regular(populations, lag)
    });
    lag.map(|lag| lag as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_record_that_is_nearly_regular_at_every_lag_is_read_quickly() {
        let mut populations = vec![7; 1 << 20];
        populations[0] = 8;
        assert_eq!(period_of(&populations), None);
    }
}
