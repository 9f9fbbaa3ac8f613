//! Why some text, a setup or a log is not a game.

use crate::limits::{MAX_MOVES, MAX_NAME_CHARS, MAX_START_EXPONENT, MAX_START_SCORE};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("unknown rules {0:?}: use classic, sprint or double")]
    Rules(String),
    #[error("bad size {0:?}: use ROWSxCOLS, each from 2 to 8, such as 4x4")]
    Size(String),
    #[error("bad seed {0:?}: use a whole number from 0 to 18446744073709551615")]
    Seed(String),
    #[error("the name has {0} characters; the limit is {MAX_NAME_CHARS}")]
    Name(usize),
    #[error("{0:?} is not a move: use L, U, R or D")]
    Dir(String),
    #[error("move {number} is {found:?}, which is not L, U, R or D")]
    MoveLetter { number: usize, found: char },
    #[error("a {rows}x{cols} board has {} cells, but {found} were given", rows * cols)]
    CellCount { rows: usize, cols: usize, found: usize },
    #[error("cell {0} is not a base-36 digit (0 to 9, a to z)")]
    CellDigit(usize),
    #[error("the start position has no tile")]
    EmptyStart,
    #[error("the start position holds 2^{0}; the limit for a tile is 2^{MAX_START_EXPONENT}")]
    StartTile(u8),
    #[error("the start score is over the limit of {MAX_START_SCORE}")]
    StartScore,
    #[error("recorded spawns need a start position")]
    NoStart,
    #[error("{0} recorded spawns are left over after the last move")]
    SpareSpawns(usize),
    #[error("move {number} ({dir}) {why}")]
    Move { number: usize, dir: &'static str, why: Illegal },
}

/// Why one move cannot be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("moves no tile")]
    Blocked,
    #[error("comes after the game is over")]
    Over,
    #[error("is past the limit of {MAX_MOVES} moves in a game")]
    TooLong,
    #[error("has no recorded spawn")]
    NoSpawn,
    #[error("spawns on cell {0}, which is not an empty cell")]
    SpawnCell(u8),
    #[error("spawns 2^{0}, but a new tile is a 2 or a 4")]
    SpawnTile(u8),
}

/// The start of `text`, so that an error never repeats a whole file.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(32).collect()
}
