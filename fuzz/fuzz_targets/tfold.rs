#![no_main]

use tilefold_fuzz::{replay, sealed};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    replay(file);
    // The same again, with its length and checksum put right.
    if let Some(body) = file.get(11..file.len().saturating_sub(4)) {
        replay(&sealed(&[b"\x89TFOLD\x01", &(body.len() as u32).to_le_bytes()[..], body].concat()));
    }
});
