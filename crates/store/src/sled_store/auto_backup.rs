//! The automatic backups, in `backups/`. `full-N-ID.backup` has everything as of commit N, and
//! `changes-M-N-ID.backup` the games and groups that changed between the full backup M and commit
//! N. So the cost of a backup follows how much was played, and not how many games there are.
//! ID is the start of the database's id. The names of format 2 lack it.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use atomic_write_file::AtomicWriteFile;
use jiff::Timestamp;
use tilefold_protocol::{Id, Key};

use super::folder::{self, LockedFolder};
use crate::{
    backup::{BadBackup, Item, Reader, header},
    record::Parent,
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

/// When backups are made in the data folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AutoBackups {
    Off,
    /// At a clean stop, and at most this often while the store is served.
    Every(Duration),
}

impl Default for AutoBackups {
    fn default() -> AutoBackups {
        AutoBackups::Every(Duration::from_secs(60))
    }
}

pub struct BackupFile {
    path: PathBuf,
    pub commit: u64,
    /// The commit of the full backup that this one adds to; `None` if this one is full.
    pub since: Option<u64>,
    /// The database that it is from. A backup of format 2 does not say.
    pub database: Option<Id>,
    pub key: Option<Key>,
}

/// The backups of any database, the newest first.
pub fn list(folder: &LockedFolder) -> io::Result<Vec<BackupFile>> {
    let mut backups: Vec<_> =
        folder::files(&folder.join(FOLDER))?.into_iter().filter_map(BackupFile::open).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.commit));
    Ok(backups)
}

/// For an automatic backup of changes, the full backup beside it that has the other games.
pub fn full_backup_for(path: &Path) -> Option<PathBuf> {
    let (since, _, tag) = parse_name(path)?;
    Some(path.with_file_name(name(None, since?, tag)))
}

/// `tag` is empty, or a hyphen and the start of the database's id.
fn name(since: Option<u64>, commit: u64, tag: &str) -> String {
    match since {
        None => format!("full-{commit:010}{tag}.backup"),
        Some(since) => format!("changes-{since:010}-{commit:010}{tag}.backup"),
    }
}

/// The arguments that [`name`] was given.
fn parse_name(path: &Path) -> Option<(Option<u64>, u64, &str)> {
    let (since, rest) =
        match path.file_name()?.to_str()?.strip_suffix(".backup")?.split_once('-')? {
            ("full", rest) => (None, rest),
            ("changes", rest) => {
                let (since, rest) = rest.split_once('-')?;
                (Some(since.parse().ok()?), rest)
            }
            _ => return None,
        };
    let (commit, tag) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    Some((since, commit.parse().ok()?, tag))
}

impl BackupFile {
    fn open(path: PathBuf) -> Option<BackupFile> {
        let (since, commit, _) = parse_name(&path)?;
        let mut backup = BackupFile { path, commit, since, database: None, key: None };
        for item in backup.items() {
            match item {
                Ok(Item::Key(key)) => backup.key = Some(key),
                Ok(Item::Database(id)) => backup.database = Some(id),
                _ => break,
            }
            if backup.database.is_some() {
                break;
            }
        }
        Some(backup)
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

    /// The items end with the first error.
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

/// The commit of the full backup that the next backup adds to, and the parents that had changed
/// since then by the time of the newest backup. `None` if a full backup is due.
pub fn earlier_changes(backups: &[BackupFile]) -> Option<(u64, BTreeSet<Parent>)> {
    let newest = backups.first()?;
    let since = newest.since.unwrap_or(newest.commit);
    let full = backups.iter().find(|full| full.since.is_none() && full.commit == since)?;
    if full.database.is_none() || full.bytes() < SMALL_BYTES || !full.is_sound() {
        return None;
    }
    if newest.since.is_none() {
        return Some((since, BTreeSet::new()));
    }
    if newest.bytes() * FULL_TO_CHANGES >= full.bytes() {
        return None;
    }
    let parents = newest.items().filter_map(|item| item.map(|item| item.parent()).transpose());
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
        database: Id,
        since: Option<u64>,
        commit: u64,
        key: Option<Key>,
    ) -> io::Result<Draft<'a>> {
        let name = name(since, commit, &format!("-{database:.6}"));
        if !folder.join(FOLDER).exists() {
            fs::create_dir(folder.join(FOLDER))?;
        }
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut options = AtomicWriteFile::options();
        // A backup holds the local key, and the seeds of games in play.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file =
            BufWriter::with_capacity(256 << 10, options.open(folder.join(FOLDER).join(name))?);
        file.write_all(&header())?;
        let mut draft = Draft { folder, file, unsynced: 0 };
        key.into_iter().try_for_each(|key| draft.add(&Item::Key(key)))?;
        draft.add(&Item::Database(database))?;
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

    /// Gives the file its name.
    pub fn finish(mut self) -> io::Result<()> {
        self.add(&Item::End)?;
        self.file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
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

/// Removes the backups that newer ones make needless. `backups` has the newest first.
pub fn prune(backups: &[BackupFile]) -> io::Result<()> {
    let (mut fulls, mut has_changes) = (0, false);
    for backup in backups {
        let is_full = backup.since.is_none();
        if fulls >= KEPT || (has_changes && !is_full) {
            fs::remove_file(&backup.path)?;
        }
        (fulls, has_changes) = (fulls + usize::from(is_full), !is_full);
    }
    Ok(())
}
