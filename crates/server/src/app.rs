//! What every request can reach.

use std::sync::Arc;

use tilefold_protocol::{Id, Owner};
use tilefold_service::Service;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use crate::{
    bots::Bots,
    chores::Chores,
    limits::{Limits, Pools},
    share::Sharing,
};

#[derive(Debug, Clone, Default)]
pub struct Config {
    /// The address that people use, if a proxy stands in front.
    pub public_url: Option<Url>,
    /// The local key's owner, who may share on the network and take backups.
    pub local: Option<Owner>,
    pub limits: Limits,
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
