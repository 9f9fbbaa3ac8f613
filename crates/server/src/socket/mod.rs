//! The websockets. `connection.rs` serves them all, and each kind supplies its `Topic`.

pub mod channel;
mod connection;
pub mod game;
mod handshake;
pub mod race;
mod topic;
