#![no_main]

use tilefold_fuzz::sealed;
use tilefold_store::backup::{Entry, Reader, header};

fn resealed(bytes: &[u8]) -> Vec<u8> {
    sealed(&bytes[..bytes.len().saturating_sub(4)])
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // The same again as one entry, with every checksum put right.
    let entry = resealed(file.get(header().len() + 4..).unwrap_or_default());
    let mended = [&header()[..], &(entry.len() as u32).to_le_bytes(), &entry].concat();
    for mut reader in [file, &mended].into_iter().flat_map(Reader::new) {
        while let Ok(Some(entry)) = reader.entry() {
            if let Entry::Game { mut record, .. } = entry {
                record.head = resealed(&record.head);
                record.chunks.iter_mut().for_each(|chunk| *chunk = resealed(chunk));
                let _ = record.decode();
            }
        }
    }
});
