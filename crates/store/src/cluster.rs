//! What servers that share a database tell each other: their changes, and who is connected.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tilefold_protocol::Id;

use crate::{Change, Result};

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

/// The feed and the board of a store that has only [`Store::news`](crate::Store::news) and
/// [`Store::exchange`](crate::Store::exchange).
pub(crate) struct ThroughStore<S: ?Sized>(pub std::sync::Arc<S>);

#[async_trait]
impl<S: crate::Store + ?Sized> ChangeFeed for ThroughStore<S> {
    async fn next(&self) -> Notification {
        self.0.news().await
    }
}

#[async_trait]
impl<S: crate::Store + ?Sized> PresenceBoard for ThroughStore<S> {
    async fn publish(&self, here: Vec<GamePresence>) -> Result<Vec<GamePresence>> {
        self.0.exchange(here).await
    }
}
