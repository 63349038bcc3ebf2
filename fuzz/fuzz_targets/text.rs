//! Every reader behind detection: matrices, lists, pictures, RLE, Life 1.0x, MCell and apgcodes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifeplane_fuzz::check(bytes));
