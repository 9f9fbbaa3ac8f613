//! Everything that a player has beside a live game. Each feature is a struct with its own state, on
//! top of [`tilefold_live`] and the store's records, and [`Service`] holds one of each.

mod config;
mod copies;
mod costs;
mod follow_links;
mod games;
mod import;
mod info;
mod kinship;
mod labels;
mod leaderboards;
mod library;
mod lobby;
mod notes;
mod players;
mod quota;
mod races;
mod restoring;
mod seats;
mod service;
mod study;
mod trash;

pub use config::{Clock, Config, DEFAULT_QUOTA_BYTES, Source, seeds_from};
pub use follow_links::Following;
pub use notes::NoteOutcome;
pub use players::{
    LOCAL_DEVICE_NAME, NamedKey, device_id, names::public_id, player_in_backup, player_of_key,
};
pub use races::{Spectator, records::RankedGame};
pub use restoring::restore_scope;
pub use service::Service;
pub use tilefold_live::{DEFAULT_MEMORY_BYTES, Delivery, Player, Result, Session};
