//! The local key: finding it, mending it, and replacing it.

use std::sync::Arc;

use tilefold_protocol::Key;
use tilefold_service::{Config, LOCAL_DEVICE_NAME, NamedKey, Service, player_of_key};
use tilefold_store::{Sled, Store};

use crate::{data_folder::DataFolder, error::Result};

/// The folder's key, which is made if there is none. From here on, automatic backups carry it.
pub async fn local_key(folder: &DataFolder, store: &Sled) -> Result<Key> {
    let key = mended_key(folder, store).await?.map_or_else(|| folder.key_or_new(), Ok)?;
    store.back_up_key(&key);
    Ok(key)
}

async fn owns_games(store: &dyn Store, key: Option<&Key>) -> Result<bool> {
    let Some(key) = key else { return Ok(false) };
    for &owner in player_of_key(store, key.owner()).await?.owners.iter() {
        if !store.owned(owner).await?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// If the key file is missing or damaged, and so owns no game, the backups' key takes its place.
/// So does the new key of a replacement that was killed after its commit.
pub async fn mended_key(folder: &DataFolder, store: &Sled) -> Result<Option<Key>> {
    if let Some(next) = folder.next_key()
        && player_of_key(store, next.owner()).await?.id != next.owner()
    {
        // On a full or read-only disk, the next start does this again.
        let _ = folder.take_next_key();
        return Ok(Some(next));
    }
    let in_file = folder.key().unwrap_or_default();
    match store.backed_up_key().filter(|key| Some(key) != in_file.as_ref()) {
        Some(key)
            if !owns_games(store, in_file.as_ref()).await?
                && owns_games(store, Some(&key)).await? =>
        {
            tracing::warn!("the local key was damaged, and has been taken from the newest backup");
            // On a full or read-only disk, the next start does this again.
            let _ = folder.mend_key(&key);
            Ok(Some(key))
        }
        _ => Ok(in_file),
    }
}

/// Does `work` with a service of its own on a store that no server of this process has.
pub async fn with_service<T>(
    store: Arc<dyn Store>,
    work: impl AsyncFnOnce(&Service) -> Result<T>,
) -> Result<T> {
    let service = Service::start(store, Config::default());
    let result = work(&service).await;
    service.live.stop().await;
    result
}

/// Gives the folder a new local key, after which the old key owns nothing. Nothing may be serving
/// the folder. Returns how many other devices the player has.
pub async fn replace_key(folder: &DataFolder) -> Result<usize> {
    let store = Arc::new(folder.lock().await?);
    let replace = async |service: &Service| {
        let named = |key: &Key| NamedKey { key: key.owner(), name: LOCAL_DEVICE_NAME };
        let (old, new) = (local_key(folder, &store).await?, Key::random());
        // The commit decides. If a kill follows it, the next start finds the new key.
        folder.set_next_key(&new)?;
        service.players.replace_key(named(&old), new.owner()).await?;
        let key = local_key(folder, &store).await?;
        Ok(service.players.devices(named(&key)).await?.devices.len() - 1)
    };
    let result = with_service(store.clone(), replace).await;
    store.close().await;
    result
}
