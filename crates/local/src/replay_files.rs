//! Replay files on the disk: finding those in a folder, and reading one.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use tilefold_replay::MAX_FILE_BYTES;
use walkdir::{DirEntry, WalkDir};

/// More than this is rather a whole disk that was picked by mistake.
pub const MAX_FOLDER_FILES: usize = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("the folder holds more than {MAX_FOLDER_FILES} files: import its parts one at a time")]
pub struct TooManyFiles;

/// The files in a folder and below it, by name, or the path itself if it is no folder. Hidden files,
/// devices and links to folders are left out. What cannot be read is listed, so that it is reported.
pub fn replay_files(path: &Path) -> Result<Vec<PathBuf>, TooManyFiles> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => Some(entry.into_path()).filter(|path| path.is_file() || !path.exists()),
        Err(error) => Some(error.path().unwrap_or(path).into()),
    });
    let files = Vec::from_iter(files.take(MAX_FOLDER_FILES + 1));
    if files.len() > MAX_FOLDER_FILES { Err(TooManyFiles) } else { Ok(files) }
}

/// A replay file's bytes. It stops reading at the limit, since the file might have no end.
pub fn read_replay_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit, mut bytes) = (File::open(path)?, MAX_FILE_BYTES as u64, Vec::new());
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        return Err(io::Error::other(tilefold_replay::Error::TooLarge));
    }
    Ok(bytes)
}
