//! What the replay targets check, besides that nothing panics.

use tilefold_replay::{Replay, json, read, tfold, verse};

/// Whatever is read can be written, and reads back the same.
pub fn replay(file: &[u8]) {
    match read(file) {
        Err(error) => assert!(error.to_string().len() < 2000, "an error repeats the file"),
        Ok(replay) => {
            // Like the count of hints, that a program helped is not written to a file.
            let replay = &Replay { aided: false, ..replay };
            for write in [json::write, tfold::write] {
                assert_eq!(&read(&write(replay)).unwrap(), replay);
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
