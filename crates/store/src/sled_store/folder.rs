//! The data folder: its format version, its lock, and making its entries durable.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use crate::{
    codec::FORMAT,
    error::{Error, Result},
};

/// The sled database, and the file that `mark.rs` keeps.
pub const DATABASE: &str = "games";
pub const LAST_COMMIT: &str = "last-commit";

/// sled takes up to a segment of 512 KiB at a time.
const ROOM_BYTES: usize = 1 << 20;

pub struct LockedFolder {
    pub path: PathBuf,
    /// sled has a lock too, but gives it up whenever it is opened anew. A read-only copy of a
    /// folder may lack the file.
    lock: Option<File>,
}

impl LockedFolder {
    /// Nothing is written before the version is known to be ours, or an older one.
    pub fn new(path: &Path) -> Result<LockedFolder> {
        let in_folder = |error: io::Error| Error::Failed(format!("{}: {error}", path.display()));
        let format = path.join("format");
        match fs::read(&format).map(|bytes| String::from_utf8_lossy(&bytes).trim().parse()) {
            Ok(Ok(0..=FORMAT)) => {}
            Ok(Ok(_)) => return Err(Error::Newer(format!("the data folder {}", path.display()))),
            // It is damaged. Any folder of this version has a mark, and the file is written anew.
            Ok(Err(_)) if path.join(LAST_COMMIT).exists() => {}
            Ok(Err(_)) => return Err(Error::Failed(format!("{} is no number", format.display()))),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(in_folder(error)),
        }
        create_private_folder(path).map_err(in_folder)?;
        let lock = match File::create(path.join("lock")) {
            Ok(lock) => Some(lock),
            Err(_) if format.exists() => File::open(path.join("lock")).ok(),
            Err(error) => return Err(in_folder(error)),
        };
        match lock.as_ref().map_or(Ok(()), File::try_lock) {
            Ok(()) => Ok(LockedFolder { path: path.to_owned(), lock }),
            Err(TryLockError::WouldBlock) => Err(Error::Locked),
            Err(TryLockError::Error(error)) => Err(in_folder(error)),
        }
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn unlock(&self) {
        // Otherwise it is unlocked when it is dropped.
        let _ = self.lock.as_ref().map(File::unlock);
    }

    /// Fails if the folder is read-only, or its disk is all but full.
    pub fn check_room(&self) -> io::Result<()> {
        tempfile::tempfile_in(&self.path)?.write_all(&vec![1; ROOM_BYTES])
    }

    /// From here on, an older Tilefold refuses the folder.
    pub fn write_format(&self) -> io::Result<()> {
        self.write_if_changed("format", format!("{FORMAT}\n").as_bytes())
    }

    /// Replaces a small file in one durable step.
    pub fn write_if_changed(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if fs::read(self.join(name)).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let draft = self.join(&format!("{name}.new"));
        fs::write(&draft, bytes)?;
        sync(&draft)?;
        fs::rename(draft, self.join(name))?;
        sync(&self.path)?;
        match sync(&self.join("..")) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
            synced => synced,
        }
    }
}

/// Makes a data folder if it is missing, and shuts other users out of it. On Windows, the usual
/// place for the folder is private already.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path)?.permissions().mode();
        // A read-only disk, or a folder of another user's, is still worth opening.
        if mode & 0o077 != 0
            && let Err(why) = fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077))
        {
            tracing::warn!("other users can read {}: {why}", path.display());
        }
    }
    Ok(())
}

/// The files in a folder, in order; none if there is no such folder.
pub fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let mut files: Vec<_> =
        entries.iter().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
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
