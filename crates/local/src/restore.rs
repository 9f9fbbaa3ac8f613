//! Restoring a backup, for the app and the command line alike.

use std::{path::Path, sync::Arc};

use tilefold_protocol::Key;
use tilefold_service::{
    LOCAL_DEVICE_NAME, NamedKey, Service, player_in_backup, player_of_key, restore_scope,
};
use tilefold_store::{
    Store,
    backup::{Restored, Restorer},
};

use crate::{
    backup_file::{self, Items, Survey, survey},
    data_folder::DataFolder,
    error::Result,
    local_key::{mended_key, with_service},
};

/// What the backup's key is called among the player's devices.
const BACKUP_DEVICE_NAME: &str = "Key from a backup";

/// What to do with a backup whose key is not this folder's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OtherKey {
    /// It is my own: both keys become one player's, with all their races, links and studies.
    Join,
    /// It may be a friend's: its player's games become mine, and its key gains nothing.
    TakeGamesOnly,
}

/// Whether restoring this backup has to decide on an [`OtherKey`].
pub fn has_other_key(folder: &DataFolder, path: &Path) -> Result<bool> {
    let keys = backup_file::key(path)?.zip(folder.key().unwrap_or_default());
    Ok(keys.is_some_and(|(theirs, ours)| theirs != ours))
}

/// Restores a backup into the data folder, which nothing may be serving. `progress` hears how many
/// games of how many are done.
pub async fn restore(
    folder: &DataFolder,
    path: &Path,
    other_key: OtherKey,
    progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let survey = survey(path)?;
    let store = Arc::new(folder.lock().await?.on_one_thread());
    let restore = async {
        folder.begin_restore(path)?;
        // A key file that cannot be read is one of the things that a restore mends.
        let key = keep_or_take_key(folder, mended_key(folder, &store).await?, &survey, other_key)?;
        store.back_up_key(&key);
        let restored = copy(store.clone(), &key, path, &survey, other_key, progress).await?;
        folder.end_restore().map(|()| restored)
    };
    let result = restore.await;
    store.close().await;
    result
}

/// Restores a backup into another store. The folder only gives the key.
pub async fn restore_into(
    store: Arc<dyn Store>,
    folder: &DataFolder,
    path: &Path,
    other_key: OtherKey,
    progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let survey = survey(path)?;
    let key = keep_or_take_key(folder, folder.key()?, &survey, other_key)?;
    copy(store, &key, path, &survey, other_key, progress).await
}

/// A folder keeps its key. One that has none takes the backup's, unless that may be a friend's.
fn keep_or_take_key(
    folder: &DataFolder,
    own: Option<Key>,
    survey: &Survey,
    other_key: OtherKey,
) -> Result<Key> {
    if let Some(key) = own {
        return Ok(key);
    }
    let key =
        survey.key.clone().filter(|_| other_key == OtherKey::Join).unwrap_or_else(Key::random);
    folder.set_key(&key).map(|()| key)
}

async fn copy(
    store: Arc<dyn Store>,
    own: &Key,
    path: &Path,
    survey: &Survey,
    other_key: OtherKey,
    mut progress: impl FnMut(usize, usize),
) -> Result<Restored> {
    let read_player =
        |key: &Key| player_in_backup(key.owner(), |it| backup_file::records_of(path, it));
    let theirs = survey.key.as_ref().filter(|&key| key != own).map(read_player).transpose()?;
    let local = player_of_key(&*store, own.owner()).await?;
    let owners = theirs.as_ref().map_or(&[][..], |theirs| &theirs.owners);
    let scope =
        restore_scope(&local, owners, theirs.is_some() && other_key == OtherKey::TakeGamesOnly);
    let (mut items, mut restorer) = (Items::open(path)?, Restorer::new(&*store, scope));
    while let Some(item) = items.next()? {
        restorer.add(item).await?;
        progress(restorer.counts.restored + restorer.counts.kept, survey.games);
    }
    restorer.flush().await?;
    if let (Some(theirs), OtherKey::Join) = (theirs, other_key) {
        let host = NamedKey { key: own.owner(), name: LOCAL_DEVICE_NAME };
        let join = async |service: &Service| {
            for key in theirs.keys {
                // An old backup must not let in a key that has been replaced or removed since.
                if !service.players.was_removed(key).await? {
                    service.players.join(host, NamedKey { key, name: BACKUP_DEVICE_NAME }).await?;
                }
            }
            Ok(())
        };
        with_service(store.clone(), join).await?;
    }
    Ok(restorer.counts)
}
