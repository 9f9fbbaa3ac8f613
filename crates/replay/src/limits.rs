//! How much a replay file may hold.

use tilefold_rules::MAX_MOVES;

/// The largest replay file. An AndStatus file takes about 550 bytes a move.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// The double rules make two spawns a move.
pub const MAX_SPAWNS: usize = 2 * MAX_MOVES;
