#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mut archive) = tilefold_archive::Archive::open(file.into()) else { return };
    for entry in archive.entries().to_vec() {
        assert!(
            archive.read(entry.index).ok().is_none_or(|bytes| bytes.len() as u64 == entry.size)
        );
    }
});
