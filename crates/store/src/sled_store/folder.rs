//! The data folder: its format version, its lock, and making its entries durable.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Error, FORMAT, Result};

pub struct LockedFolder {
    pub path: PathBuf,
    /// sled has a lock too, but gives it up whenever it is opened anew.
    _lock: File,
}

impl LockedFolder {
    /// Nothing is written before the version is known to be ours.
    pub fn new(path: &Path) -> Result<LockedFolder> {
        let in_folder = |error: io::Error| Error::Failed(format!("{}: {error}", path.display()));
        let format = path.join("format");
        let known = match fs::read_to_string(&format).map(|text| text.trim().parse()) {
            Ok(Ok(FORMAT)) => true,
            Ok(Ok(_)) => return Err(Error::Newer(format!("the library in {}", path.display()))),
            Ok(Err(_)) => return Err(Error::Failed(format!("{} is no number", format.display()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(in_folder(error)),
        };
        fs::create_dir_all(path).map_err(in_folder)?;
        let lock = File::create(path.join("lock")).map_err(in_folder)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::Locked),
            Err(TryLockError::Error(error)) => return Err(in_folder(error)),
        }
        if !known {
            let draft = path.join("format.new");
            let mut file = File::create(&draft)?;
            writeln!(file, "{FORMAT}")?;
            file.sync_all()?;
            fs::rename(draft, format)?;
        }
        Ok(LockedFolder { path: path.to_owned(), _lock: lock })
    }
}

/// Makes a file, or a folder's list of names, survive a power cut.
pub fn sync(path: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(path)?.sync_all()
    } else if path.is_file() {
        File::options().write(true).open(path)?.sync_all()
    } else {
        // Windows cannot sync a folder, and journals its names anyway.
        Ok(())
    }
}
