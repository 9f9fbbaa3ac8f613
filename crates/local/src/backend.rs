//! Finding a data folder's server, or becoming it.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use tilefold_client::{Api, Url};
use tilefold_protocol::{Key, Repair};
use tilefold_server::{Config, Server};
use tilefold_store::{Sled, Store};
use tokio::net::TcpListener;

use crate::{
    data_folder::DataFolder,
    error::{Error, Result},
    local_key::local_key,
    network_name::network_name,
};

/// The port that is tried first.
pub const USUAL_PORT: u16 = 2048;

/// The app has its computer to itself. Tables may take three quarters of this, which holds an endgame
/// of ten free cells.
const APP_MEMORY_BYTES: usize = 2560 << 20;

/// Any free port of this machine's own.
const PRIVATE_ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// A way to the data folder's games, through this process's server or another's.
pub struct Backend {
    pub api: Api,
    server: Option<Server>,
    /// The database that this process holds, and has to close.
    sled: Option<Arc<Sled>>,
}

impl Backend {
    /// For a command: the running server, or a brief one that nobody else is told of.
    pub async fn visit(folder: &DataFolder) -> Result<Backend> {
        match folder.lock().await {
            Ok(sled) => {
                Backend::serve_sled(folder, sled, &[PRIVATE_ADDRESS], Config::default()).await
            }
            Err(Error::Served(url)) => Backend::guest(folder, url),
            Err(error) => Err(error),
        }
    }

    /// For the app: the running server, or its own, on `port` if that is free.
    pub async fn open(folder: &DataFolder, port: u16) -> Result<Backend> {
        let addresses = [port, 0].map(|port| (Ipv4Addr::LOCALHOST, port).into());
        let mut config = Config::default();
        config.service.memory_bytes = APP_MEMORY_BYTES;
        match Backend::serve(folder, &addresses, config).await {
            Err(Error::Served(url)) => Backend::guest(folder, url),
            served => served,
        }
    }

    /// Serves the folder on the first of `addresses` that is free.
    pub async fn serve(
        folder: &DataFolder,
        addresses: &[SocketAddr],
        config: Config,
    ) -> Result<Backend> {
        let sled = folder.lock().await?;
        tilefold_coach::set_cache_folder(folder.cache());
        let read_only = sled.is_read_only();
        let config = Config { network_name: config.network_name.or_else(network_name), ..config };
        let backend = Backend::serve_sled(folder, sled, addresses, config).await?;
        if let Some(server) = &backend.server {
            server.resume_sharing().await;
        }
        match backend.server.iter().try_for_each(|server| folder.publish(server)) {
            // Its games can still be read, though commands will not find this server.
            Err(_) if read_only => Ok(backend),
            published => published.map(|()| backend),
        }
    }

    async fn serve_sled(
        folder: &DataFolder,
        sled: Sled,
        addresses: &[SocketAddr],
        config: Config,
    ) -> Result<Backend> {
        let (key, sled) = (local_key(folder, &sled).await?, Arc::new(sled));
        let config = Config { data_folder: Some(sled.clone()), ..config };
        let backend = Backend::serve_store(sled.clone(), addresses, key, config).await?;
        Ok(Backend { sled: Some(sled), ..backend })
    }

    /// A brief server over any store, for a command.
    pub async fn over(store: Arc<dyn Store>, key: Key) -> Result<Backend> {
        Backend::serve_store(store, &[PRIVATE_ADDRESS], key, Config::default()).await
    }

    /// Serves any store, with `key` as the local key.
    pub async fn serve_store(
        store: Arc<dyn Store>,
        addresses: &[SocketAddr],
        key: Key,
        mut config: Config,
    ) -> Result<Backend> {
        config.service.local_key = Some(key.owner());
        // The tests run the real programs, and must not depend on the deal. No release has this.
        #[cfg(debug_assertions)]
        if let Some(first) = std::env::var("TILEFOLD_TEST_DEALS").ok().and_then(|n| n.parse().ok())
        {
            config.service.seeds = tilefold_service::seeds_from(first);
        }
        let start =
            async { Server::start(TcpListener::bind(addresses).await?, store, config).await };
        let server = start.await.map_err(|error| Error::Listen(addresses[0], error))?;
        let api = Api::new(server.local_url().clone(), Some(key))?;
        Ok(Backend { api, server: Some(server), sled: None })
    }

    fn guest(folder: &DataFolder, url: Url) -> Result<Backend> {
        Ok(Backend { api: Api::new(url, Some(folder.key_or_new()?))?, server: None, sled: None })
    }

    /// This process's server, unless another process serves the folder.
    pub fn server(&self) -> Option<&Server> {
        self.server.as_ref()
    }

    /// Whether this process holds the data folder, and cannot write it.
    pub fn is_read_only(&self) -> bool {
        self.sled.as_ref().is_some_and(|sled| sled.is_read_only())
    }

    /// The last repair of the data folder that this process holds.
    pub fn repair(&self) -> Option<Repair> {
        self.sled.as_ref()?.repair()
    }

    /// Waits until this process's server can no longer do its work, and says why. The process
    /// should then end.
    pub fn failed(&self) -> impl Future<Output = String> + use<> {
        let health = self.server.as_ref().map(|server| server.service().live.health.clone());
        async move {
            match health {
                Some(health) => health.failed().await,
                None => std::future::pending().await,
            }
        }
    }

    /// Saves everything, makes an automatic backup, and gives up the lock.
    pub async fn close(self) {
        if let Some(server) = self.server {
            server.stop().await;
        }
        if let Some(sled) = self.sled {
            sled.close().await;
        }
    }
}
