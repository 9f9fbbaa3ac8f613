#![no_main]

// The format is told by content, so it is the seeds that aim this target at its reader.
libfuzzer_sys::fuzz_target!(|file: &[u8]| tilefold_fuzz::replay(file));
