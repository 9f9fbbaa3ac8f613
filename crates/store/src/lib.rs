//! Logs at rest. [`Store`] is all that the service knows of a database, and [`Sled`] is the default
//! one. A store moves bytes; [`StoredGame`] gives them their meaning, the same in every store.

pub mod backup;
mod codec;
mod head;
mod log;
mod record;
mod sled_store;

use async_trait::async_trait;
pub use codec::{seal, unseal};
pub use head::{Head, Summary};
pub use log::Log;
pub use record::{Change, Contents, Record, StoredGame, Write};
use serde::{Deserialize, Serialize};
pub use sled_store::Sled;
use tilefold_protocol::{Id, Owner};

/// The version of everything stored: sled's keys, and the bytes of heads and chunks.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("another process is using the library")]
    Locked,
    #[error("{0} was written by a newer Tilefold, so it is left untouched: upgrade to open it")]
    Newer(String),
    #[error("game {0} is damaged: {1}")]
    Damaged(Id, String),
    #[error("storage failed: {0}")]
    Failed(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A database of games. Each game has a *version*, which every write raises. A write names the
/// version that it follows, so of two servers that write one game, only one succeeds.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Applies the writes atomically and returns once they are on disk. No two are for one game.
    /// The result tells for each whether it was applied, or refused for its version.
    /// After an error, they may or may not have been applied.
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>>;

    /// Raises a game's version and nothing else, which stops whoever is writing it.
    async fn fence(&self, id: Id) -> Result<()>;

    async fn version(&self, id: Id) -> Result<Option<u64>>;

    async fn load(&self, id: Id) -> Result<Option<Record>>;

    /// The encoded [`Head`] of each of an owner's games. No log is read.
    async fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>>;

    /// Up to `limit` ids in order, from the one that follows `after`.
    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>>;

    /// The game that a channel follows.
    async fn current(&self, channel: Id) -> Result<Option<Id>>;

    /// Waits for what other servers have written. A store with one server never answers.
    async fn news(&self) -> News {
        std::future::pending().await
    }

    /// Publishes who is connected here, and returns the same from all other servers.
    async fn exchange(&self, _here: Vec<Attendance>) -> Result<Vec<Attendance>> {
        Ok(Vec::new())
    }
}

#[derive(Debug, Clone)]
pub enum News {
    Changes(Vec<Change>),
    /// Some changes may have been missed.
    Gap,
}

/// Who is connected to one game on one server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attendance {
    pub id: Id,
    pub watchers: u32,
    pub playing: bool,
    pub public: bool,
}
