//! Sets of small numbers, as a bit each.

/// The places of the bits that are set, lowest first.
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| {
        let rest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&bits| bits != 0);
        std::iter::successors(Some(word).filter(|&bits| bits != 0), rest)
            .map(move |bits| at * 64 + bits.trailing_zeros() as usize)
    })
}
