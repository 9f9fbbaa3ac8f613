//! Limits that clients and the server both keep to.

/// The longest title of a game or a race.
pub const MAX_TITLE_CHARS: usize = 80;

/// The largest websocket message from a client. A join, the longest, needs a tenth of it.
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// Commands a second on one connection, which is also the largest burst.
pub const COMMANDS_PER_SECOND: u32 = 1000;

/// How many commands a player keeps for resending before it waits for `saved`.
pub const MAX_UNSAVED: usize = 500;
