//! A set of soup indices, which takes room only for its gaps.

use std::collections::BTreeMap;
use std::ops::Range;

/// From each start to its end. No two ranges touch, so equal sets are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    pub(super) fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    pub(super) fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    pub(super) fn contains(&self, index: u64) -> bool {
        self.0.range(..=index).next_back().is_some_and(|(_, &end)| index < end)
    }

    pub(super) fn insert(&mut self, mut new: Range<u64>) {
        if new.is_empty() {
            return;
        }
        while let Some((&start, &end)) = self.0.range(..=new.end).next_back()
            && end >= new.start
        {
            self.0.remove(&start);
            new = start.min(new.start)..end.max(new.end);
        }
        self.0.insert(new.start, new.end);
    }

    /// The parts of the set that lie in `window`, in order.
    pub(super) fn within(&self, window: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let before = self.0.range(..=window.start).next_back();
        let from = before.map_or(window.start, |(&start, _)| start);
        self.0
            .range(from..window.end.max(from))
            .map(move |(&start, &end)| start.max(window.start)..end.min(window.end))
            .filter(|part| !part.is_empty())
    }

    /// The parts of `window` that are not in the set, in order.
    pub(super) fn gaps(&self, window: Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), window.start);
        for part in self.within(window.clone()) {
            gaps.push(next..part.start);
            next = part.end;
        }
        gaps.push(next..window.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_a_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (mut set, mut plain) = (Ranges::default(), [false; 40]);
            for _ in 0..8 {
                let start = random.u64(..34);
                let new = start..start + random.u64(..6);
                new.clone().for_each(|index| plain[index as usize] = true);
                set.insert(new);
            }
            assert!(set.iter().zip(set.iter().skip(1)).all(|(a, b)| a.end < b.start));
            assert!((0..40).all(|index| set.contains(index) == plain[index as usize]));
            let window = random.u64(..40)..random.u64(..40);
            let (inside, outside): (Vec<_>, Vec<_>) =
                window.clone().partition(|&index| plain[index as usize]);
            assert!(set.within(window.clone()).flatten().eq(inside));
            assert!(set.gaps(window).into_iter().flatten().eq(outside));
        }
    }
}
