//! What every request can reach.

use std::sync::Arc;

use tilefold_protocol::{Id, Owner};
use tilefold_service::Service;
use tilefold_store::Sled;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use crate::{
    bots::Bots,
    chores::Chores,
    limits::{Limits, Pools},
    share::Sharing,
};

#[derive(Clone, Default)]
pub struct Config {
    /// The address that people use, if a proxy stands in front.
    pub public_url: Option<Url>,
    pub limits: Limits,
    pub service: tilefold_service::Config,
    /// The store again, if it is a data folder: the server backs that up, and tells of its repairs.
    pub data_folder: Option<Arc<Sled>>,
    /// The machine's name on the local network, such as `study.local`, in lower case.
    pub network_name: Option<String>,
    /// The port to try first for sharing on the network, in place of the usual one.
    pub share_port: Option<u16>,
}

impl Config {
    /// Whether this is the hash of the local key, which may share on the network and take backups.
    pub fn is_local(&self, key: Owner) -> bool {
        self.service.local_key == Some(key)
    }
}

pub struct App {
    pub service: Arc<Service>,
    pub config: Config,
    pub pools: Pools,
    pub chores: Chores,
    pub bots: Bots,
    pub sharing: Sharing,
    pub instance: Id,
    /// Where programs on this machine reach the server.
    pub local_url: Url,
    pub stopping: CancellationToken,
    pub tasks: TaskTracker,
}

/// A handler's way to the app.
pub type Shared = axum::extract::State<Arc<App>>;
