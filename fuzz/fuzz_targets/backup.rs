#![no_main]

use tilefold_fuzz::sealed;
use tilefold_store::backup::{Item, Reader, header};

fn resealed(bytes: &[u8]) -> Vec<u8> {
    sealed(&bytes[..bytes.len().saturating_sub(4)])
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // The same again as one item, with every checksum put right.
    let item = resealed(file.get(header().len() + 4..).unwrap_or_default());
    let mended = [&header()[..], &(item.len() as u32).to_le_bytes(), &item].concat();
    // Format 2 has items of its own, which are upgraded as they are read.
    let old = [&mended[..9], &2u32.to_le_bytes(), &mended[13..]].concat();
    for mut reader in [file, &mended, &old].into_iter().flat_map(Reader::new) {
        while let Ok(Some(item)) = reader.item() {
            if let Item::Game(mut game) = item {
                game.head = resealed(&game.head);
                game.chunks.iter_mut().for_each(|chunk| *chunk = resealed(chunk));
                let _ = game.decode();
            }
        }
    }
});
