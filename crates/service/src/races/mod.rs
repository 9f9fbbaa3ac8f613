//! Races. The store has the truth: each write of an entrant's game carries its row, and a server
//! learns of its own writes as they are committed, and of other servers' by reading again.

mod bots;
mod clock;
mod daily;
mod entering;
pub mod entry;
mod hosting;
mod listed;
pub mod open;
mod pacer;
mod race;
mod ranked;
mod reading;
pub mod records;
mod scoreboard;
mod series;
mod spectators;
mod state;
mod view;

pub use listed::is_podium;
pub use reading::rows_of_page;
pub use spectators::Spectator;
pub use state::Races;
