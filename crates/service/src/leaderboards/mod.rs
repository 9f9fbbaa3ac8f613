//! Leaderboards and players' pages. No leaderboard is stored: each follows from the ranked games.

mod index;
mod rankings;
mod reading;
pub mod records;
mod removing;
mod state;

pub use state::Leaderboards;
