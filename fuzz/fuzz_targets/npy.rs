//! `.npy`. The first line of the input is the header, whose length is filled in.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let length = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end as u16 + 1);
    lifeplane_fuzz::check(&[b"\x93NUMPY\x01\0", &length.to_le_bytes()[..], bytes].concat());
});
