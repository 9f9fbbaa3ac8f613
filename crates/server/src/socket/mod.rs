//! The websockets.

pub mod channel;
pub mod game;
mod gate;
mod handshake;
pub mod race;
mod wire;
