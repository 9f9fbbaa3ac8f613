//! The file `last-commit`: what Tilefold knows of the database, outside it. sled takes damage in
//! its log for the end of the log, so only this shows that it has forgotten something.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::Path,
};

use parking_lot::Mutex;

use super::{
    folder::{self, LAST_COMMIT, LockedFolder},
    tree::is_unfinished,
};
use crate::codec::{seal, unseal};

#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    pub commit: u64,
    /// Of the database's files as a clean stop left them. `None` while it is open, or after a crash.
    pub checksum: Option<u32>,
}

/// Of one length whatever the numbers, so that the file can be overwritten in place.
type Stored = ([u8; 8], bool, [u8; 4]);

impl Mark {
    /// `None` if the file is missing or damaged, which calls for a close look at the database.
    pub fn read(folder: &LockedFolder) -> Option<Mark> {
        let stored =
            fs::read(folder.join(LAST_COMMIT)).ok().and_then(|bytes| unseal::<Stored>(&bytes));
        stored.map(|(commit, stopped, checksum)| Mark {
            commit: u64::from_le_bytes(commit),
            checksum: stopped.then(|| u32::from_le_bytes(checksum)),
        })
    }

    fn encode(self) -> Vec<u8> {
        let checksum = self.checksum.unwrap_or(0).to_le_bytes();
        seal(&((self.commit.to_le_bytes(), self.checksum.is_some(), checksum) as Stored))
    }
}

pub struct MarkFile(Mutex<File>);

impl MarkFile {
    /// Notes on disk that the database is about to change.
    pub fn open(folder: &LockedFolder, commit: u64) -> io::Result<MarkFile> {
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(LAST_COMMIT))?;
        file.set_len(Mark::default().encode().len() as u64)?;
        let file = MarkFile(file.into());
        file.write(Mark { commit, checksum: None })?;
        file.sync()?;
        Ok(file)
    }

    /// The mark is written after its commit is synced, so it is never ahead of the database. It is
    /// synced later, when the store is idle or is backed up, so a move waits for only one sync.
    pub fn write(&self, mark: Mark) -> io::Result<()> {
        let mut file = self.0.lock();
        file.rewind()?;
        file.write_all(&mark.encode())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.0.lock().sync_all()
    }
}

/// The CRC-32 of a closed database's files.
pub fn checksum(database: &Path) -> io::Result<u32> {
    let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), vec![0; 256 << 10]);
    // A file manager may leave files of its own here.
    let of_sled = |name: &str| name == "db" || name == "conf" || name.starts_with("snap.");
    for path in folder::files(database)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !of_sled(&name) || is_unfinished(&path) {
            continue;
        }
        hasher.update(name.as_bytes());
        let mut file = File::open(&path)?;
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
        }
    }
    Ok(hasher.finalize())
}
