//! The websockets.

pub mod channel;
pub mod game;
mod gate;
mod handshake;
mod wire;
