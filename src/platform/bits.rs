//! Sets of small numbers, as a bit each.

/// The places of the bits that are set, lowest first.
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones_of(word).map(move |bit| at * 64 + bit))
}

/// The same, of one word.
#[inline]
pub(crate) fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Eight bytes that are each 0 or 1, as the bits of one, lowest first.
#[inline]
pub(crate) fn gathered(bytes: [u8; 8]) -> u8 {
    // The product has the low bit of each byte in its top byte.
    (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The reverse of [`gathered`].
#[inline]
pub(crate) fn spread(bits: u8) -> [u8; 8] {
    static TABLE: [[u8; 8]; 256] = {
        let (mut table, mut at) = ([[0; 8]; 256], 0);
        while at < 256 * 8 {
            table[at / 8][at % 8] = ((at / 8) >> (at % 8)) as u8 & 1;
            at += 1;
        }
        table
    };
    TABLE[usize::from(bits)]
}
