//! Live games: one writer each, saving and broadcasting. This crate knows nothing of sockets, and
//! nothing of libraries, races or study.
//!
//! A game in memory is a [`Room`]. A command changes the room and sends its frame at once, and the
//! saver then writes all changed rooms in one commit. If a commit fails, its rooms are thrown away:
//! their players still hold every unsaved command, and send them again when they rejoin.

mod catching_up;
mod channels;
mod clock;
mod error;
mod health;
mod housekeeping;
mod live;
mod memory;
mod metrics;
mod offload;
mod outbox;
mod play;
mod player;
mod presence;
mod priority;
mod reading;
mod referee;
mod rights;
mod room;
mod rooms;
mod save_queue;
mod saver;
mod scrub;
mod session;

pub use channels::CurrentGame;
pub use error::{Result, game_deleted, no_such_move, not_found, position_at};
pub use health::Health;
pub use live::Live;
pub use memory::{DEFAULT_MEMORY_BYTES, Memory, discard};
pub use metrics::Metrics;
pub use offload::offload;
pub use outbox::Delivery;
pub use player::Player;
pub use reading::{Reading, Steps};
pub use referee::{Referee, Referees};
pub use rights::{Access, Act, Denial, Racing};
pub use room::{Room, RoomState, UndoneTiles};
pub use rooms::load_game;
pub use scrub::splits;
pub use session::Session;
