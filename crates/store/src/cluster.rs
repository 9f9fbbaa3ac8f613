//! What servers that share a database tell each other: their changes, and who is connected.

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tilefold_protocol::Id;

use crate::{error::Result, game::Change};

pub struct Cluster {
    pub feed: Arc<dyn ChangeFeed>,
    pub board: Arc<dyn PresenceBoard>,
}

/// The writes of other servers.
#[async_trait]
pub trait ChangeFeed: Send + Sync + 'static {
    /// Waits for the next notification.
    async fn next(&self) -> Notification;
}

#[derive(Debug, Clone)]
pub enum Notification {
    Changes(Vec<Change>),
    /// Some changes may have been missed.
    Gap,
}

/// Who is connected to which game on the other servers.
#[async_trait]
pub trait PresenceBoard: Send + Sync + 'static {
    /// Publishes this server's presence, and returns that of all the others.
    async fn publish(&self, here: Vec<GamePresence>) -> Result<Vec<GamePresence>>;
}

/// Who is connected to one game on one server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GamePresence {
    pub id: Id,
    pub watchers: u32,
    pub playing: bool,
    pub public: bool,
}
