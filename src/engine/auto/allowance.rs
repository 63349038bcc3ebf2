//! How much memory HashLife may take while it is slower than tiles.

/// It may take this many times what tiles would, and at least so many bytes, or half that on a soup.
const TIMES_TILES: f64 = 3.0;
const LEAST_BYTES: f64 = (48 << 20) as f64;

/// If tiles would need more than so much work, or some 10 s, the allowance grows as the square of the excess.
/// A run that tiles can hardly finish thus gets whatever warm-up it needs.
const SHORT_FUTURE: f64 = 4e8;

/// Above this share of the speed of tiles a turn shows promise, and the allowance grows in step.
const PROMISING_SPEED: f64 = 0.25;

/// The bytes for a turn that runs at `speed` times that of tiles, if they would need `future` more
/// work.
pub(super) fn allowance(bytes_on_tiles: f64, future: f64, speed: f64, is_soup: bool) -> f64 {
    let least = if is_soup { LEAST_BYTES / 2.0 } else { LEAST_BYTES };
    let stakes = (future / SHORT_FUTURE).max(1.0).powi(2);
    let promise = (speed / PROMISING_SPEED).max(1.0);
    (TIMES_TILES * bytes_on_tiles).max(least) * stakes * promise
}
