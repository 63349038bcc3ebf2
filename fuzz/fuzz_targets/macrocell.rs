//! Macrocell. The input is what follows `[M2]`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifeplane_fuzz::check(&[b"[M2]", bytes].concat()));
