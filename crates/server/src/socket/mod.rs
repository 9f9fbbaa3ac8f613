//! The websockets.

pub mod game;
mod gate;
mod handshake;
mod wire;
