//! HTTP and the websocket over the service. It carries the page inside the binary.

mod app;
mod body;
mod bots;
mod chores;
mod extract;
mod guard;
mod layers;
mod limits;
mod listener;
mod peer;
mod permits;
mod qr;
mod refused;
mod routes;
mod share;
mod socket;
mod stream;
mod ui;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

pub use app::Config;
pub use limits::Limits;
use tilefold_protocol::Id;
use tilefold_service::Service;
use tilefold_store::Store;
use tokio::{net::TcpListener, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
pub use ui::Page;
use url::Url;

use crate::{
    app::App, bots::Bots, chores::Chores, limits::Pools, listener::Acceptor, share::Sharing,
};

/// How long connections get to finish when the server stops.
const GRACE: Duration = Duration::from_secs(5);

pub struct Server {
    app: Arc<App>,
    acceptor: Acceptor,
    address: SocketAddr,
}

impl Server {
    pub async fn start(
        listener: TcpListener,
        store: Arc<dyn Store>,
        config: Config,
    ) -> io::Result<Server> {
        let address = listener.local_addr()?;
        let mut listeners = vec![listener];
        // The desktop window may connect only to 127.0.0.1, so the server always listens there too.
        if address.ip() != Ipv4Addr::LOCALHOST && address.ip() != Ipv4Addr::UNSPECIFIED {
            listeners.push(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?);
        }
        let local_port = listeners[listeners.len() - 1].local_addr()?.port();
        let service = Service::start(store, config.service.clone());
        tilefold_coach::set_memory_account(service.live.rooms.memory.account());
        if let Some(sled) = config.data_folder.clone() {
            service.live.health.supervise("backs up", async move { sled.keep_backing_up().await });
        }
        let app = Arc::new(App {
            sharing: Sharing::new(service.clone(), config.network_name.clone(), config.share_port),
            service,
            pools: Pools::new(&config.limits),
            chores: Chores::default(),
            config,
            bots: Bots::default(),
            instance: Id::random(),
            local_url: Url::parse(&format!("http://127.0.0.1:{local_port}/"))
                .map_err(io::Error::other)?,
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        let acceptor = Acceptor::new(app.clone(), routes::router(&app));
        for listener in listeners {
            acceptor.spawn(listener, false, app.stopping.clone())?;
        }
        Ok(Server { app, acceptor, address })
    }

    /// Shares on the local network again, if the player has asked for that to outlast a restart.
    pub async fn resume_sharing(&self) {
        let serve = |listener, stopping| self.acceptor.spawn(listener, true, stopping);
        if let Err(why) = self.app.sharing.resume(&self.app.stopping, serve).await {
            tracing::warn!("cannot share on the network again: {why}");
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn local_url(&self) -> &Url {
        &self.app.local_url
    }

    pub fn service(&self) -> &Arc<Service> {
        &self.app.service
    }

    /// What `/healthz` answers with.
    pub fn instance(&self) -> Id {
        self.app.instance
    }

    /// Takes the commands that have arrived, saves everything, and closes every connection.
    pub async fn stop(self) {
        self.app.stopping.cancel();
        self.app.tasks.close();
        let _ = timeout(GRACE, self.app.tasks.wait()).await;
        self.app.service.live.flush().await;
        self.app.service.live.stop().await;
    }
}
