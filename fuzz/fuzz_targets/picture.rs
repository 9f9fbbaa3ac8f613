#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for seen in tilefold_picture::read(file).unwrap_or_default() {
        assert!(seen.unsure.iter().all(|&cell| cell < seen.board.size().cells()));
        assert!(seen.area.iter().all(|share| (0.0..=1.0).contains(share)));
    }
});
