//! Back up and restore, for the app and the command line alike.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
};

use tilefold_client::Api;
use tilefold_export::{Draft, Visibility};
use tilefold_protocol::{Id, Key};
use tilefold_store::{
    Parent, Store,
    backup::{self, BadBackup, Item, Reader, Restorer},
};

use crate::{Error, Folder, Result, lock, mended_key};

/// What a restore did with the games of a backup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Restored {
    /// Added or extended.
    pub restored: usize,
    /// Those of the restored that took the place of a shorter log.
    pub extended: usize,
    /// There already, with every move.
    pub kept: usize,
    /// Those of the restored that went another way here, so that both lines of play are now kept.
    pub forked: usize,
}

/// Writes every game of the server behind `api` to `out`, with the folder's key.
pub async fn copy_backup(
    api: &Api,
    folder: &Folder,
    out: &mut impl Write,
    name: &Path,
) -> Result<()> {
    let mut response = api.backup().await?;
    let mut write = |bytes: &[u8]| out.write_all(bytes).map_err(Error::file(name));
    let mut start = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|why| cut_off(name, why))? {
        let missing = backup::header().len() - start.len();
        let (of_header, rest) = chunk.split_at(chunk.len().min(missing));
        start.extend_from_slice(of_header);
        // The key goes right behind the header, which is the server's, whatever its version.
        if missing > 0 && of_header.len() == missing {
            write(&start)?;
            folder.key()?.into_iter().try_for_each(|key| write(&Item::Key(key).encode()))?;
        }
        write(rest)?;
    }
    Ok(())
}

fn cut_off(name: &Path, why: impl std::fmt::Display) -> Error {
    Error::file(name)(io::Error::other(format!("the games could not be read to their end: {why}")))
}

/// Writes a backup to `path`, whole or not at all, and returns its number of games.
pub async fn back_up(api: &Api, folder: &Folder, path: &Path, overwrite: bool) -> Result<usize> {
    // It holds the local key, and the seeds of games in play.
    let mut draft = Draft::new(path, overwrite, Visibility::Private).map_err(Error::file(path))?;
    copy_backup(api, folder, &mut draft, path).await?;
    draft.finish().map_err(Error::file(path))?;
    Ok(survey(path)?.games)
}

struct Survey {
    key: Option<Key>,
    games: usize,
}

fn bad(path: &Path) -> impl FnOnce(BadBackup) -> Error {
    |why| Error::file(path)(io::Error::other(why))
}

/// A backup's items. Those of an automatic backup of changes are followed by those of its full
/// backup, without the games that have changed or gone since.
struct Items {
    /// The next to be read is the last.
    files: Vec<(PathBuf, Reader<BufReader<File>>)>,
    /// The games that an earlier file has had the last word on, and those of the file being read.
    settled: BTreeSet<Id>,
    seen: BTreeSet<Id>,
}

impl Items {
    fn open(path: &Path) -> Result<Items> {
        let open = |path: PathBuf| {
            let file = File::open(&path).map_err(Error::file(&path))?;
            let reader = Reader::new(BufReader::new(file)).map_err(bad(&path))?;
            Ok((path, reader))
        };
        let files = backup::full_backup_for(path).into_iter().chain([path.into()]).map(open);
        Ok(Items {
            files: files.collect::<Result<_>>()?,
            settled: BTreeSet::new(),
            seen: BTreeSet::new(),
        })
    }

    fn next(&mut self) -> Result<Option<Item>> {
        while let [earlier @ .., (path, reader)] = &mut self.files[..] {
            let Some(item) = reader.item().map_err(bad(path))? else {
                self.files.pop();
                self.settled.append(&mut self.seen);
                continue;
            };
            let game = match &item {
                Item::Game { record, .. } => Some(record.id),
                Item::Deleted(id) | Item::Attachments(Parent::Game(id), _) => Some(*id),
                _ => None,
            };
            self.seen.extend(game.filter(|_| !earlier.is_empty()));
            if !game.is_some_and(|id| self.settled.contains(&id)) {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

/// Reads a backup to its end, so that nothing is written for one that is not sound.
fn survey(path: &Path) -> Result<Survey> {
    let (mut items, mut survey) = (Items::open(path)?, Survey { key: None, games: 0 });
    while let Some(item) = items.next()? {
        match item {
            Item::Key(key) => _ = survey.key.get_or_insert(key),
            Item::Game { .. } => survey.games += 1,
            _ => {}
        }
    }
    Ok(survey)
}

/// Restores a backup into the data folder, which nothing may be serving. The backup's key becomes
/// the local key. `progress` hears how many games of how many are done.
pub async fn restore(
    folder: &Folder,
    path: &Path,
    progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let survey = survey(path)?;
    let store = lock(folder).await?.on_one_thread();
    let restore = async {
        folder.begin_restore(path)?;
        // The key comes first, so that the games of a restore that is killed are seen. A key file
        // that cannot be read is one of the things that a restore mends.
        let old = mended_key(folder, &store).await?;
        if let Some(key) = survey.key.as_ref().filter(|&key| Some(key) != old.as_ref()) {
            // Games that were played here before stay this player's.
            if let Some(old) = old {
                backup::hand_over(&store, old.owner(), key.owner()).await?;
            }
            folder.set_key(key)?;
        }
        folder.key()?.inspect(|key| store.back_up_key(key));
        let restored = copy_games(&store, path, survey.games, progress).await?;
        folder.end_restore().map(|()| restored)
    };
    let result = restore.await;
    store.close().await;
    result
}

/// Restores a backup into another store. The folder gets the backup's key if it has none.
pub async fn restore_into(
    store: &dyn Store,
    folder: &Folder,
    path: &Path,
    progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let survey = survey(path)?;
    if let (Some(key), None) = (&survey.key, folder.key()?) {
        folder.set_key(key)?;
    }
    copy_games(store, path, survey.games, progress).await
}

async fn copy_games(
    store: &dyn Store,
    path: &Path,
    games: usize,
    mut progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let (mut items, mut restorer) = (Items::open(path)?, Restorer::new(store));
    while let Some(item) = items.next()? {
        restorer.add_item(item).await?;
        progress(restorer.restored + restorer.kept, games);
    }
    restorer.flush().await?;
    let Restorer { restored, extended, kept, forked, .. } = restorer;
    Ok(Restored { restored, extended, kept, forked })
}
