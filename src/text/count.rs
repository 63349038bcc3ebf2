//! Exact counts, in the ways that people type them.

use num_bigint::{BigInt, BigUint};

/// Far enough past every limit for the library to name the one that applies.
const MOST_BITS: u64 = 16_384;

const MALFORMED: &str = "expected a whole number such as 1000, 1_000, 1,000, 1e6, 10^6 or 2^60";
const TOO_LARGE: &str = "this is past the limit of 10^1000";

/// A whole number, such as `1,000`, `1e6` or `2^60`.
pub fn parse(text: &str) -> Result<BigUint, &'static str> {
    let text = text.trim();
    if let Some((base, exponent)) = text.split_once('^') {
        return power(digits(base)?, &digits(exponent)?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return digits(text) };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
    if exponent < fraction.len().into() {
        return Err(MALFORMED);
    }
    Ok(digits(&format!("{whole}{fraction}"))? * power(10u8.into(), &(exponent - fraction.len()))?)
}

/// One that is not 0.
pub fn parse_positive(text: &str) -> Result<BigUint, &'static str> {
    Some(parse(text)?).filter(|count| *count != BigUint::ZERO).ok_or("it must be at least 1")
}

/// One that may be negative.
pub fn parse_signed(text: &str) -> Result<BigInt, &'static str> {
    match text.trim().strip_prefix('-') {
        Some(magnitude) => Ok(-BigInt::from(parse(magnitude)?)),
        None => Ok(parse(text)?.into()),
    }
}

/// Four of them: left, top, width and height.
#[cfg(feature = "cli")]
pub fn parse_window(text: &str) -> Result<crate::BigRect, &'static str> {
    let [x, y, width, height] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("expected four numbers: left, top, width and height");
    };
    let (x, y) = (parse_signed(x)?, parse_signed(y)?);
    Ok(crate::BigRect::new(x, y, parse_positive(width)?, parse_positive(height)?))
}

/// One that fits in 64 bits.
#[cfg(feature = "cli")]
pub fn parse_u64(text: &str) -> Result<u64, &'static str> {
    parse(text)?.try_into().map_err(|_| "this is past the limit of 2^64 - 1")
}

fn digits(text: &str) -> Result<BigUint, &'static str> {
    // Anything but groups of three might be a decimal comma.
    let grouped = !text.contains(',') || text.split(',').skip(1).all(|group| group.len() == 3);
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    text.replace(',', "").parse().ok().filter(|_| grouped && is_number).ok_or(MALFORMED)
}

fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint, &'static str> {
    let exponent = u32::try_from(exponent).map_err(|_| TOO_LARGE)?;
    if base.bits().saturating_sub(1) * u64::from(exponent) > MOST_BITS {
        return Err(TOO_LARGE);
    }
    Ok(base.pow(exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for million in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "10^6", "0.10e7"] {
            assert_eq!(parse(million), Ok(1_000_000u32.into()), "{million}");
        }
        assert_eq!(parse("2^60"), Ok((1u64 << 60).into()));
        assert_eq!(parse("1.25e30"), Ok((125 * 10u128.pow(28)).into()));
    }

    #[test]
    fn anything_else_is_refused() {
        for bad in ["", "-5", "1.5", "1,5", "1.25e1", "e6", "2^", "1e-3", "ten", "0x10"] {
            assert_eq!(parse(bad), Err(MALFORMED), "{bad}");
        }
        assert_eq!(parse("9^9999999999"), Err(TOO_LARGE));
    }
}
