//! Unpacks a `.zip` in memory, one file at a time. The limits are checked against the sizes that the
//! archive declares, and no file is unpacked past its own, so they hold however it is compressed.

use std::io::{Cursor, Read};

use zip::{ZipArchive, result::ZipError};

/// As many as a folder may hold.
pub const MAX_FILES: usize = 10_000;
/// The largest replay.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
/// It bounds the time that one archive takes.
pub const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// The records of the directory, among them folders and hidden files. Each takes memory once it is parsed.
const MAX_RECORDS: usize = 5 * MAX_FILES;
const RECORD_SIGNATURE: &[u8] = b"PK\x01\x02";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(
        "the .zip is over the limit of {MAX_FILES} files, of {} MiB each and {} MiB in all",
        MAX_FILE_BYTES >> 20,
        MAX_TOTAL_BYTES >> 20
    )]
    TooLarge,
    #[error(
        "the .zip has a password, or a compression other than Deflate: unpack it, and import the folder"
    )]
    Unsupported,
    #[error("the .zip is damaged: {0}")]
    Damaged(String),
}

impl Error {
    /// The name of the page's sentence for this error.
    pub fn reason(&self) -> &'static str {
        match self {
            Error::TooLarge => "archive_too_large",
            Error::Unsupported => "archive_unsupported",
            Error::Damaged(_) => "archive_damaged",
        }
    }
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Error {
        match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Error::Unsupported
            }
            error => Error::Damaged(error.to_string()),
        }
    }
}

/// Whether a file starts as a `.zip` does, with or without files in it.
pub fn is_archive(file: &[u8]) -> bool {
    matches!(file, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// With its folders. It may be any text, and is no path to write to.
    pub name: String,
    pub size: u64,
    /// What [`Archive::read`] takes.
    pub index: usize,
}

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    entries: Vec<Entry>,
}

impl Archive {
    pub fn open(file: Vec<u8>) -> Result<Archive, Error> {
        if file.windows(RECORD_SIGNATURE.len()).filter(|bytes| *bytes == RECORD_SIGNATURE).count()
            > MAX_RECORDS
        {
            return Err(Error::TooLarge);
        }
        let mut zip = ZipArchive::new(Cursor::new(file))?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            if file.is_file() && !is_hidden(file.name()) {
                entries.push(Entry { name: file.name().into(), size: file.size(), index });
            }
        }
        let sizes = || entries.iter().map(|entry| entry.size);
        if entries.len() > MAX_FILES
            || sizes().any(|size| size > MAX_FILE_BYTES)
            || sizes().sum::<u64>() > MAX_TOTAL_BYTES
        {
            return Err(Error::TooLarge);
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Archive { zip, entries })
    }

    /// The files by name, without links and hidden files.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>, Error> {
        let file = self.zip.by_index(index)?;
        let (size, mut bytes) = (file.size().min(MAX_FILE_BYTES), Vec::new());
        file.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|why| Error::Damaged(why.to_string()))?;
        if bytes.len() as u64 != size {
            return Err(Error::Damaged("a file in it has another size than it declares".into()));
        }
        Ok(bytes)
    }
}

/// macOS adds a folder of hidden twins to the archives that it makes.
fn is_hidden(name: &str) -> bool {
    name.split(['/', '\\'])
        .any(|part| part == "__MACOSX" || (part.starts_with('.') && !matches!(part, "." | "..")))
}
