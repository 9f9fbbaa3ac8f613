//! Logs at rest. [`Store`] is all that the service knows of a database, and [`Sled`] is the default
//! one. A store moves bytes; [`StoredGame`] gives them their meaning, the same in every store.

mod attachment;
pub mod backup;
mod cluster;
mod codec;
mod head;
mod listing;
mod log;
mod record;
mod sled_store;

use std::sync::Arc;

use async_trait::async_trait;
pub use attachment::{Attachment, Edit, Parent, Update};
pub use cluster::{
    ChangeFeed, GamePresence, GamePresence as Attendance, Notification, Notification as News,
    PresenceBoard,
};
pub use codec::{seal, unseal};
pub use head::{Head, Summary};
pub use listing::{Listing, Prefixes, Touch, TouchLog, Touched};
pub use log::Log;
pub use record::{Change, Contents, Record, StoredGame, Write};
pub use sled_store::{AutoBackups, Sled};
use tilefold_protocol::{Id, Owner, Repair};

/// The version of everything stored: the data folder, sled's keys, and backups.
pub const FORMAT: u32 = 2;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("another process is using the data folder")]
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

    /// [`Store::commit`], with attachments.
    async fn update(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        let plain = |update: Update| update.write.filter(|_| update.edits.is_empty());
        let writes = updates.into_iter().map(plain).collect::<Option<_>>();
        self.commit(writes.ok_or_else(|| Error::Failed("this store keeps only games".into()))?)
            .await
    }

    /// A game's owner and encoded [`Head`]. No log is read.
    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>> {
        Ok(self.load(id).await?.map(|record| (record.owner, record.head)))
    }

    /// Up to `limit` of a parent's attachments in order, from the first whose name is `from` or
    /// comes after it.
    async fn attachments(
        &self,
        _parent: Parent,
        _from: Vec<u8>,
        _limit: usize,
    ) -> Result<Vec<Attachment>> {
        Ok(Vec::new())
    }

    /// Like [`Store::ids`], for the groups that have attachments.
    async fn groups(&self, _after: Option<Id>, _limit: usize) -> Result<Vec<Id>> {
        Ok(Vec::new())
    }

    /// The ids of an owner's games.
    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        Ok(self.heads(owner).await?.into_iter().map(|(id, _)| id).collect())
    }

    /// Those of the games that are there and are the owner's, in the order of `ids`.
    async fn listings(
        &self,
        owner: Owner,
        ids: Vec<Id>,
        prefixes: Prefixes,
    ) -> Result<Vec<Listing>> {
        let mut listings = Vec::new();
        for id in ids {
            let Some((_, head)) = self.head(id).await?.filter(|it| it.0 == owner) else { continue };
            let mut listing = Listing::new(id, head);
            for one in self.attachments(Parent::Game(id), Vec::new(), usize::MAX).await? {
                listing.attach(one.name(), one.value(), prefixes);
            }
            listings.push(listing);
        }
        Ok(listings)
    }

    /// The games that any server has written, or edited attachments of, since an earlier call gave
    /// `cursor`. Every commit that has returned is covered.
    async fn touched_since(&self, _cursor: Option<u64>) -> Touched {
        Touched::default()
    }

    /// Whether writes are refused for now, as on a full disk.
    fn is_read_only(&self) -> bool {
        false
    }

    /// The last repair, until it is dismissed.
    fn repair(&self) -> Option<Repair> {
        None
    }

    fn dismiss_repair(&self) -> Result<()> {
        Ok(())
    }

    /// The store's own background work, which runs for as long as it is served.
    async fn maintain(&self) {
        std::future::pending().await
    }

    /// Ends the use of the store in good order.
    async fn close(&self) {}

    /// Where other servers' writes come from, if that is not [`Store::news`].
    fn change_feed(&self) -> Option<Arc<dyn ChangeFeed>> {
        None
    }

    /// Where servers publish who is connected, if that is not [`Store::exchange`].
    fn presence_board(&self) -> Option<Arc<dyn PresenceBoard>> {
        None
    }

    /// The older form of [`ChangeFeed::next`]. A store with one server never answers.
    async fn news(&self) -> Notification {
        match self.change_feed() {
            Some(feed) => feed.next().await,
            None => std::future::pending().await,
        }
    }

    /// The older form of [`PresenceBoard::publish`].
    async fn exchange(&self, here: Vec<GamePresence>) -> Result<Vec<GamePresence>> {
        match self.presence_board() {
            Some(board) => board.publish(here).await,
            None => Ok(Vec::new()),
        }
    }
}

impl dyn Store {
    /// The value of one attachment.
    pub async fn attachment(&self, parent: Parent, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let first = self.attachments(parent, name.to_vec(), 1).await?.pop();
        Ok(first.filter(|first| first.name() == name).map(|first| first.value().to_vec()))
    }

    /// The feed and the board of the servers that share this store.
    pub fn cluster(self: &Arc<Self>) -> (Arc<dyn ChangeFeed>, Arc<dyn PresenceBoard>) {
        let older = || Arc::new(cluster::ThroughStore(self.clone()));
        (
            self.change_feed().unwrap_or_else(|| older()),
            self.presence_board().unwrap_or_else(|| older()),
        )
    }
}
