//! Room for a copy of the database. Opening one changes it, and erases whatever follows damage in
//! its log, so a database that is in doubt is only ever opened as a copy.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::folder::{self, LockedFolder};

const PREFIX: &str = "tilefold-scratch-";

pub struct Scratch(TempDir);

/// Where a scratch folder may go, the best first. A full disk often holds the system's temporary
/// folder too, so the last is Linux's folder in memory.
pub fn places(folder: Option<&LockedFolder>) -> Vec<PathBuf> {
    let memory = cfg!(target_os = "linux").then(|| "/dev/shm".into());
    let own = folder.map(|folder| folder.path.clone());
    [own, Some(std::env::temp_dir()), memory].into_iter().flatten().collect()
}

/// Removes what a killed process left in the data folder.
pub fn clear(folder: &LockedFolder) {
    for entry in fs::read_dir(&folder.path).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) {
            // In a read-only folder the copy stays, and does no harm.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Scratch {
    pub fn new(place: &Path) -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix(PREFIX).tempdir_in(place).map(Scratch)
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies those of a database's files that `wanted` names into a new folder, and returns that.
    pub fn copy(
        &self,
        database: &Path,
        name: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> io::Result<PathBuf> {
        let copy = self.join(name);
        for part in ["", "blobs"] {
            fs::create_dir(copy.join(part))?;
            for file in folder::files(&database.join(part))? {
                let name = file.file_name().unwrap_or_default();
                if wanted(&name.to_string_lossy()) {
                    // `fs::copy` would keep a read-only file read-only.
                    io::copy(
                        &mut File::open(&file)?,
                        &mut File::create(copy.join(part).join(name))?,
                    )?;
                }
            }
        }
        Ok(copy)
    }

    /// Takes away the names of files that are open, so that not even a kill leaves them behind.
    /// Windows does not allow that, so there the files are removed on drop.
    pub fn unlink(&self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
