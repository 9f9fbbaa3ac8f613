//! A player's library: lists, bests, progress, and how a game ranks.

mod bests;
pub mod index;
pub mod indexes;
mod list;
mod progress;
mod rank;
pub mod row;
mod splits;
mod state;

pub use state::Library;
