//! The websockets.

pub mod channel;
pub mod game;
mod handshake;
mod output;
pub mod race;
mod send_all;
mod wire;
