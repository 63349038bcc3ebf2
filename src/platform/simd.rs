//! Choosing vector instructions at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best that the machine has. `LIFEPLANE_NO_AVX512` leaves that one out, for comparisons.
pub(crate) fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("LIFEPLANE_NO_AVX512").is_some_and(|value| !value.is_empty())
            && let Some(avx2) = Level::new().as_avx2()
        {
            return Level::Avx2(avx2);
        }
        Level::new()
    });
    *LEVEL
}

/// Compiles `$work` once for each instruction set, and runs the copy for `$level`.
///
/// It is `fearless_simd::dispatch!` without the x86 levels between SSE2 and AVX2, each of which
/// would cost another copy of every hot loop and gain little.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(proof), ..) => $crate::platform::dispatch!(@with proof, $simd => $work),
            (_, Some(proof), _) => $crate::platform::dispatch!(@with proof, $simd => $work),
            (.., Some(proof)) => $crate::platform::dispatch!(@with proof, $simd => $work),
            _ => unreachable!("SSE2 is part of x86-64"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $work);
        result
    }};
    (@with $proof:ident, $simd:pat => $work:expr) => {{
        let $simd = $proof;
        fearless_simd::Simd::vectorize($proof, #[inline(always)] || $work)
    }};
}
pub(crate) use dispatch;

/// The instruction sets that `dispatch!` can choose on this machine.
#[cfg(test)]
pub(crate) fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
        best.as_avx2().and(best.as_sse2()).map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [Some(Level::fallback())];
    lesser.into_iter().flatten().chain([best]).collect()
}
