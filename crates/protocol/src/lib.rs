//! Every websocket message and API body. `/api/openapi.json`, and from it the
//! page's `ui/protocol.d.ts`, are made from these types.

mod api;
mod boards;
mod causes;
mod clips;
mod drills;
mod error;
mod ids;
mod library;
mod notes;
mod puzzles;
mod races;
mod reason;
mod repair;
mod replays;
#[cfg(feature = "schema")]
mod schema;
mod socket;

pub use api::*;
pub use boards::*;
pub use clips::*;
pub use drills::*;
pub use error::{Code, Refusal};
pub use ids::{ClientName, Id, Key, Owner, random_u64};
pub use library::*;
pub use notes::*;
pub use puzzles::*;
pub use races::*;
pub use reason::Reason;
pub use repair::Repair;
pub use replays::*;
pub use socket::*;

/// A position as it travels, with its cells as text.
pub type Position = tilefold_rules::Position<String>;

/// The longest title of a game or a race.
pub const MAX_TITLE_CHARS: usize = 80;

/// The largest websocket message from a client. A join, the longest, needs a tenth of it.
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// Commands a second on one connection, which is also the largest burst.
pub const COMMANDS_PER_SECOND: u32 = 1000;

/// How many commands a player keeps for resending before it waits for `saved`.
pub const MAX_UNSAVED: usize = 500;
