//! What the replay targets check, besides that nothing panics.

use tilefold_replay::{Annotated, examine_annotated, json, read, tfold, verse};

/// Whatever is read can be written, and reads back the same.
pub fn replay(file: &[u8]) {
    match examine_annotated(file) {
        Err(error) => assert!(error.to_string().len() < 2000, "an error repeats the file"),
        Ok(whole) => {
            let Annotated { replay, annotations } = &whole;
            for write in [json::write_annotated, tfold::write_annotated] {
                assert_eq!(examine_annotated(&write(replay, annotations)).unwrap(), whole);
            }
            if let Ok(file) = verse::write(replay) {
                assert_eq!(read(&file).unwrap().game.moves(), replay.game.moves());
            }
        }
    }
}

/// `bytes` with a right checksum after them, which a fuzzer would never find.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()
}
