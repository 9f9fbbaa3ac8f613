//! Reading a backup from disk.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufReader},
    path::{Path, PathBuf},
};

use tilefold_protocol::Key;
use tilefold_store::{
    Parent, RawRecord,
    backup::{BadBackup, Item, Reader},
    full_backup_for,
};

use crate::error::{Error, Result};

fn bad(path: &Path) -> impl FnOnce(BadBackup) -> Error {
    |why| Error::file(path)(io::Error::other(why))
}

/// A backup's items. Those of an automatic backup of changes are followed by those of its full
/// backup, without the games and groups that have changed or gone since.
pub struct Items {
    /// The next to be read is the last.
    files: Vec<(PathBuf, Reader<BufReader<File>>)>,
    /// The games and groups that the backup of changes has.
    changed: BTreeSet<Parent>,
}

impl Items {
    pub fn open(path: &Path) -> Result<Items> {
        let open = |path: PathBuf| {
            let file = File::open(&path).map_err(Error::file(&path))?;
            let reader = Reader::new(BufReader::new(file)).map_err(bad(&path))?;
            Ok((path, reader))
        };
        let files = full_backup_for(path).into_iter().chain([path.into()]).map(open);
        Ok(Items { files: files.collect::<Result<_>>()?, changed: BTreeSet::new() })
    }

    pub fn next(&mut self) -> Result<Option<Item>> {
        while let [full @ .., (path, reader)] = &mut self.files[..] {
            let Some(item) = reader.item().map_err(bad(path))? else {
                self.files.pop();
                continue;
            };
            if !full.is_empty() {
                self.changed.extend(item.parent());
            } else if item.parent().is_some_and(|parent| self.changed.contains(&parent)) {
                continue;
            }
            return Ok(Some(item));
        }
        Ok(None)
    }
}

pub struct Survey {
    pub key: Option<Key>,
    pub games: usize,
}

/// Reads a backup to its end, so that nothing is written for one that is not sound.
pub fn survey(path: &Path) -> Result<Survey> {
    let (mut items, mut survey) = (Items::open(path)?, Survey { key: None, games: 0 });
    while let Some(item) = items.next()? {
        match item {
            Item::Key(key) => _ = survey.key.get_or_insert(key),
            Item::Game(_) => survey.games += 1,
            _ => {}
        }
    }
    Ok(survey)
}

/// The local key of the machine that made the backup. Only the start of the file is read.
pub fn key(path: &Path) -> Result<Option<Key>> {
    Ok(match Items::open(path)?.next()? {
        Some(Item::Key(key)) => Some(key),
        _ => None,
    })
}

pub fn records_of(path: &Path, wanted: Parent) -> Result<Vec<RawRecord>> {
    let (mut items, mut found) = (Items::open(path)?, Vec::new());
    while let Some(item) = items.next()? {
        if let Item::Records(parent, records) = item
            && parent == wanted
        {
            found.extend(records);
        }
    }
    Ok(found)
}
