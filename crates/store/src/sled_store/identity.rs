//! Telling this database's automatic backups from others that someone has put into `backups/`.
//! Another database's backup is never used in a repair, and never removed.

use std::{fs, io};

use tilefold_protocol::{Id, Key};

use super::{
    auto_backup::{self, BackupFile},
    folder::LockedFolder,
};
use crate::codec::{seal, unseal};

const FILE: &str = "database-id";

#[derive(Clone)]
pub struct Identity {
    pub database: Id,
    /// The local key. A backup of format 2 names no database, so its key has to tell.
    key: Option<Key>,
}

impl Identity {
    /// If the file is missing or damaged, the newest backup with the local key gives the id.
    pub fn read(folder: &LockedFolder) -> io::Result<Identity> {
        let key = fs::read_to_string(folder.join("key")).ok();
        let key = key.and_then(|text| text.trim().parse().ok());
        let mut identity = Identity { database: Id::random(), key };
        let stored = fs::read(folder.join(FILE)).ok().and_then(|bytes| unseal(&bytes));
        let backups = auto_backup::list(folder)?;
        let mut with_key = backups.iter().filter(|backup| identity.has_key_of(backup));
        if let Some(id) = stored.or_else(|| with_key.find_map(|backup| backup.database)) {
            identity.database = id;
        }
        Ok(identity)
    }

    pub fn write(&self, folder: &LockedFolder) -> io::Result<()> {
        folder.write_if_changed(FILE, &seal(&self.database))
    }

    /// This database's backups up to its commit number `commit`, the newest first.
    pub fn backups(&self, folder: &LockedFolder, commit: u64) -> io::Result<Vec<BackupFile>> {
        let mut backups = auto_backup::list(folder)?;
        backups.retain(|backup| {
            let is_own = backup.database.map_or(self.has_key_of(backup), |id| id == self.database);
            is_own && backup.commit <= commit
        });
        Ok(backups)
    }

    /// A backup with this id and a commit that was never made here is from a copy of the folder, which
    /// has gone its own way. A new id keeps the two apart from now on.
    pub fn part_from_copies(&mut self, folder: &LockedFolder, commit: u64) -> io::Result<()> {
        let is_of_copy =
            |backup: &BackupFile| backup.database == Some(self.database) && backup.commit > commit;
        if auto_backup::list(folder)?.iter().any(is_of_copy) {
            tracing::warn!(
                "backups/ has a backup of another copy of this folder: restore it by hand"
            );
            self.database = Id::random();
        }
        Ok(())
    }

    fn has_key_of(&self, backup: &BackupFile) -> bool {
        self.key.is_none() || backup.key.is_none() || backup.key == self.key
    }
}
