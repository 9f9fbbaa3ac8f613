//! Games and records at rest. [`Store`] is all that the service knows of a database, and [`Sled`] is
//! the default one. A store moves bytes. [`StoredGame`] and [`Record`] give the bytes their meaning,
//! which is the same in every store.

pub mod backup;
mod chunks;
mod cluster;
mod codec;
mod error;
mod game;
mod head;
mod listing;
mod record;
mod sled_store;
mod store;
mod touches;
mod update;
pub mod version2;

pub use cluster::{ChangeFeed, Cluster, GamePresence, Notification, PresenceBoard};
pub use codec::{FORMAT, seal, unseal};
pub use error::{Error, Result};
pub use game::{Change, Command, GameBytes, GameWrite, StoredGame};
pub use head::{Head, Summary};
pub use listing::{Listing, Prefixes};
pub use record::{Parent, Place, RawRecord, Record, Versioned, revision};
pub use sled_store::{AutoBackups, Sled, create_private_folder, full_backup_for};
pub use store::{NameRange, RecordCount, Store};
pub use tilefold_sync::Log;
pub use touches::{Touch, TouchLog, Touched};
pub use update::{CommitPlan, Condition, Update, final_records};
