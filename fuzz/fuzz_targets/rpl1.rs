#![no_main]

use tilefold_fuzz::{replay, sealed};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    replay(file);
    // The same again, with its checksum put right.
    replay(&sealed(&file[..file.len().saturating_sub(4)]));
});
