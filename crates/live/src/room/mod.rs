//! One game in memory, with everyone who is connected to it on this server.

mod audience;
mod save_state;
mod saving;
mod state;
mod thinking;
mod times;

pub use save_state::{Effects, Outcome};
pub use saving::SAVE_TIMEOUT;
pub use state::{Backlog, Loaded, Room, RoomState};
pub use thinking::LONGEST_PAUSE;
