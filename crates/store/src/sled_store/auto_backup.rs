//! The automatic backups, in `backups/`. `full-N.backup` has every game as of commit N, and
//! `changes-M-N.backup` those that changed between the full backup M and commit N. So what a
//! backup costs follows how much was played, and not how many games there are.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use jiff::Timestamp;
use tilefold_protocol::Key;

use super::folder::{self, LockedFolder};
use crate::{
    Parent,
    backup::{BadBackup, Item, Reader, header},
};

const FOLDER: &str = "backups";

/// How many full backups are kept, each with its newest backup of changes.
const KEPT: usize = 3;

/// Below this a full backup takes only milliseconds, and has the merit of standing alone.
const SMALL_BYTES: u64 = 256 << 10;

/// A new full backup is due when the changes have grown to one part in this many of the last.
const FULL_TO_CHANGES: u64 = 4;

/// A backup is synced in steps of this size, since one large sync would hold up the database's.
const SYNC_BYTES: usize = 2 << 20;

pub struct BackupFile {
    path: PathBuf,
    pub commit: u64,
    /// The commit of the full backup that this one adds to; `None` if it is one.
    pub since: Option<u64>,
}

/// The newest first.
pub fn list(folder: &LockedFolder) -> io::Result<Vec<BackupFile>> {
    let mut backups: Vec<_> =
        folder::files(&folder.join(FOLDER))?.into_iter().filter_map(BackupFile::named).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.commit));
    Ok(backups)
}

/// For an automatic backup of changes, the full backup beside it that has the other games.
pub fn full_backup_for(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name(name(None, BackupFile::named(path.into())?.since?)))
}

fn name(since: Option<u64>, commit: u64) -> String {
    match since {
        None => format!("full-{commit:010}.backup"),
        Some(since) => format!("changes-{since:010}-{commit:010}.backup"),
    }
}

pub fn parent_of(item: &Item) -> Option<Parent> {
    match item {
        Item::Game { record, .. } => Some(Parent::Game(record.id)),
        Item::Deleted(id) => Some(Parent::Game(*id)),
        Item::Attachments(parent, _) => Some(*parent),
        Item::Key(_) | Item::End => None,
    }
}

impl BackupFile {
    fn named(path: PathBuf) -> Option<BackupFile> {
        let name = path.file_name()?.to_str()?.strip_suffix(".backup")?;
        let (since, commit) = match name.split('-').collect::<Vec<_>>()[..] {
            ["full", commit] => (None, commit.parse().ok()?),
            ["changes", since, commit] => (Some(since.parse().ok()?), commit.parse().ok()?),
            _ => return None,
        };
        Some(BackupFile { path, commit, since })
    }

    pub fn made_at(&self) -> Option<Timestamp> {
        self.path.metadata().ok()?.modified().ok()?.try_into().ok()
    }

    fn bytes(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Whether it can be read to its end.
    pub fn is_sound(&self) -> bool {
        self.items().all(|item| item.is_ok())
    }

    pub fn key(&self) -> Option<Key> {
        match self.items().next() {
            Some(Ok(Item::Key(key))) => Some(key),
            _ => None,
        }
    }

    /// An error is the last that it gives.
    pub fn items(&self) -> impl Iterator<Item = Result<Item, BadBackup>> + use<> {
        let file = File::open(&self.path).map_err(BadBackup::Io);
        let mut next = Some(file.and_then(|file| Reader::new(BufReader::new(file))));
        std::iter::from_fn(move || {
            let read = next.take()?.and_then(|mut reader| {
                let item = reader.item()?;
                next = item.is_some().then_some(Ok(reader));
                Ok(item)
            });
            read.transpose()
        })
    }
}

/// What a backup of changes on top of `backups` must hold besides the new changes, and the full
/// backup that it would add to. `None` if a full one is due.
pub fn earlier_changes(backups: &[BackupFile]) -> Option<(u64, BTreeSet<Parent>)> {
    let newest = backups.first()?;
    let since = newest.since.unwrap_or(newest.commit);
    let full = backups.iter().find(|full| full.since.is_none() && full.commit == since)?;
    if full.bytes() < SMALL_BYTES || !full.is_sound() {
        return None;
    }
    if newest.since.is_none() {
        return Some((since, BTreeSet::new()));
    }
    if newest.bytes() * FULL_TO_CHANGES >= full.bytes() {
        return None;
    }
    let parents = newest.items().filter_map(|item| item.map(|item| parent_of(&item)).transpose());
    Some((since, parents.collect::<Result<_, _>>().ok()?))
}

/// A backup that is being written. It has no name until it is finished.
pub struct Draft<'a> {
    folder: &'a LockedFolder,
    file: BufWriter<AtomicWriteFile>,
    unsynced: usize,
}

impl<'a> Draft<'a> {
    pub fn new(
        folder: &'a LockedFolder,
        since: Option<u64>,
        commit: u64,
        key: Option<Key>,
    ) -> io::Result<Draft<'a>> {
        let name = name(since, commit);
        if !folder.join(FOLDER).exists() {
            fs::create_dir(folder.join(FOLDER))?;
        }
        let mut options = AtomicWriteFile::options();
        // It holds the local key, and the seeds of games in play.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file =
            BufWriter::with_capacity(256 << 10, options.open(folder.join(FOLDER).join(name))?);
        file.write_all(&header())?;
        let mut draft = Draft { folder, file, unsynced: 0 };
        key.into_iter().try_for_each(|key| draft.add(&Item::Key(key)))?;
        Ok(draft)
    }

    pub fn add(&mut self, item: &Item) -> io::Result<()> {
        for part in item.encode().chunks(SYNC_BYTES) {
            self.file.write_all(part)?;
            self.unsynced += part.len();
            if self.unsynced >= SYNC_BYTES {
                self.unsynced = 0;
                self.file.get_ref().sync_data()?;
            }
        }
        Ok(())
    }

    /// Names the file, and then removes the backups that it makes needless.
    pub fn finish(mut self) -> io::Result<()> {
        self.add(&Item::End)?;
        self.file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
        let (mut fulls, mut has_changes) = (0, false);
        for backup in list(self.folder)? {
            let is_full = backup.since.is_none();
            if fulls >= KEPT || (has_changes && !is_full) {
                fs::remove_file(&backup.path)?;
            }
            (fulls, has_changes) = (fulls + usize::from(is_full), !is_full);
        }
        // Where files cannot be made without a name, a killed backup leaves a hidden one.
        let is_draft = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with('.') && name.contains(".backup.")
        };
        folder::files(&self.folder.join(FOLDER))?
            .into_iter()
            .filter(is_draft)
            .try_for_each(fs::remove_file)
    }
}
