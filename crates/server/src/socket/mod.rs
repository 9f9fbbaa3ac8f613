//! The websockets.

pub mod channel;
pub mod game;
mod handshake;
pub mod race;
