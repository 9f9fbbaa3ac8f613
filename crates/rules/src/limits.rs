//! The numbers that bound a game.

/// The longest log. It bounds the memory and the time that one game can take.
pub const MAX_MOVES: usize = 5_000_000;

/// The largest exponent in a start position. No game from there outgrows one base-36 digit a cell.
pub const MAX_START_EXPONENT: u8 = 24;

/// The largest start score. Every later score is then still exact as a JavaScript number.
pub const MAX_START_SCORE: u64 = 1 << 50;

/// The exponent of 2048.
pub const WINNING_EXPONENT: u8 = 11;

pub(crate) const MAX_NAME_CHARS: usize = 40;
