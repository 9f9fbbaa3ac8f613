//! One data folder on a desktop, which the app and the command line share with its key. Whoever
//! holds the folder's lock serves it and writes the address there; the others use that server.

mod backups;
mod folder;
mod replay_files;
mod signal;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

pub use backups::{Restored, back_up, copy_backup, restore, restore_into};
pub use folder::Folder;
pub use replay_files::{
    MAX_FOLDER_FILES, TooManyFiles, import_file, read_replay_file, replay_files,
};
pub use signal::stop_signal;
use tilefold_client::{Api, Url};
use tilefold_protocol::Key;
use tilefold_server::{Config, Server};
use tilefold_store::{Sled, Store};
use tokio::net::TcpListener;

/// The port that is tried first.
pub const USUAL_PORT: u16 = 2048;

/// How long to wait for a lock that a command, or a server that is starting or stopping, holds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the data folder is in use by the app or a server, at {0}: stop that first")]
    Served(Url),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}: {1}")]
    File(String, io::Error),
    #[error(transparent)]
    Store(#[from] tilefold_store::Error),
    #[error(transparent)]
    Client(#[from] tilefold_client::Error),
}

impl Error {
    fn file(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |error| Error::File(path.display().to_string(), error)
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// A way to the data folder's games, through this process's server or another's.
pub struct Backend {
    pub api: Api,
    server: Option<Server>,
}

impl Backend {
    /// For a command: the running server, or a brief one that nobody else is told of.
    pub async fn visit(folder: &Folder) -> Result<Backend> {
        match lock(folder).await {
            Ok(store) => {
                let key = local_key(folder, &store).await?;
                Backend::over(Arc::new(store), key).await
            }
            Err(Error::Served(url)) => Backend::guest(folder, url),
            Err(error) => Err(error),
        }
    }

    /// For the app: the running server, or its own, on `port` if that is free.
    pub async fn open(folder: &Folder, port: u16) -> Result<Backend> {
        let addresses = [port, 0].map(|port| (Ipv4Addr::LOCALHOST, port).into());
        match Backend::serve(folder, &addresses, Config::default()).await {
            Err(Error::Served(url)) => Backend::guest(folder, url),
            served => served,
        }
    }

    /// Serves the folder on the first of `addresses` that is free.
    pub async fn serve(
        folder: &Folder,
        addresses: &[SocketAddr],
        config: Config,
    ) -> Result<Backend> {
        let store = lock(folder).await?;
        tilefold_coach::set_cache_folder(folder.cache());
        let (key, read_only) = (local_key(folder, &store).await?, store.is_read_only());
        let backend = Backend::serve_store(Arc::new(store), addresses, key, config).await?;
        match backend.server.iter().try_for_each(|server| folder.publish(server)) {
            // Its games can still be read, though commands will not find this server.
            Err(_) if read_only => Ok(backend),
            published => published.map(|()| backend),
        }
    }

    /// A brief server over any store, for a command.
    pub async fn over(store: Arc<dyn Store>, key: Key) -> Result<Backend> {
        Backend::serve_store(store, &[(Ipv4Addr::LOCALHOST, 0).into()], key, Config::default())
            .await
    }

    /// Serves any store, with `key` as the local key.
    pub async fn serve_store(
        store: Arc<dyn Store>,
        addresses: &[SocketAddr],
        key: Key,
        config: Config,
    ) -> Result<Backend> {
        let config = Config { local: Some(key.owner()), ..config };
        let start =
            async { Server::start(TcpListener::bind(addresses).await?, store, config).await };
        let server = start.await.map_err(|error| Error::Listen(addresses[0], error))?;
        let api = Api::new(server.local_url().clone(), Some(key))?;
        Ok(Backend { api, server: Some(server) })
    }

    fn guest(folder: &Folder, url: Url) -> Result<Backend> {
        Ok(Backend { api: Api::new(url, Some(folder.key_or_new()?))?, server: None })
    }

    /// This process's server, unless another process serves the folder.
    pub fn server(&self) -> Option<&Server> {
        self.server.as_ref()
    }

    /// Waits until this process's server can no longer do its work, and says why. The process
    /// should then end.
    pub fn failed(&self) -> impl Future<Output = String> + use<> {
        let service = self.server.as_ref().map(|server| server.service().clone());
        async move {
            match service {
                Some(service) => service.failed().await,
                None => std::future::pending().await,
            }
        }
    }

    /// Saves everything, makes an automatic backup, and gives up the lock.
    pub async fn close(self) {
        if let Some(server) = self.server {
            let store = server.service().store().clone();
            server.stop().await;
            store.close().await;
        }
    }
}

async fn local_key(folder: &Folder, store: &Sled) -> Result<Key> {
    let key = mended_key(folder, store).await?.map_or_else(|| folder.key_or_new(), Ok)?;
    store.back_up_key(&key);
    Ok(key)
}

/// If the key file is missing or damaged, and so owns no game, the backups' key takes its place.
async fn mended_key(folder: &Folder, store: &Sled) -> Result<Option<Key>> {
    let in_file = folder.key().unwrap_or_default();
    let owns_games = async |key: Option<&Key>| match key {
        Some(key) => store.owned(key.owner()).await.map(|games| !games.is_empty()),
        None => Ok(false),
    };
    match store.backed_up_key().filter(|key| Some(key) != in_file.as_ref()) {
        Some(key) if !owns_games(in_file.as_ref()).await? && owns_games(Some(&key)).await? => {
            tracing::warn!("the local key was damaged, and has been taken from the newest backup");
            // On a full or read-only disk, the next start does this again.
            let _ = folder.replace_key(&key);
            Ok(Some(key))
        }
        _ => Ok(in_file),
    }
}

/// Takes the folder's lock, unless a running server has it.
pub async fn lock(folder: &Folder) -> Result<Sled> {
    let started = Instant::now();
    loop {
        match tokio::task::block_in_place(|| Sled::open_with(folder.path(), folder.auto_backups)) {
            Err(tilefold_store::Error::Locked) if started.elapsed() < LOCK_TIMEOUT => {}
            opened => return Ok(opened?),
        }
        if let Some(url) = folder.running_server().await {
            return Err(Error::Served(url));
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
