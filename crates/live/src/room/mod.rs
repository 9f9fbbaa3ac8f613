//! One game in memory, with everyone who is connected to it on this server.

mod audience;
mod reached;
mod records;
mod save_state;
mod saving;
mod state;
mod thinking;
mod times;

pub use reached::UndoneTiles;
pub use records::RoomRecords;
pub use save_state::{Effects, Outcome};
pub use saving::SAVE_TIMEOUT;
pub use state::{Backlog, Loaded, Room, RoomState};
pub use thinking::LONGEST_PAUSE;
