//! Why a file is not a replay, or a game does not fit a format.

use std::fmt::Display;

use tilefold_rules::{Board, MAX_MOVES, Position};

use crate::MAX_FILE_BYTES;

/// How much of each end of a long message from the JSON parser is kept: about a line.
const QUOTED_BYTES: usize = 120;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file is empty")]
    Empty,
    #[error("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(
        "not a replay that Tilefold knows: it reads its own JSON and .tfold, 2048verse, RPL1, \
         AndStatus 2048, the original game's saved state, and a board's cells or values"
    )]
    Unknown,
    #[error("the file has format version {0}, which this Tilefold cannot read: try a newer one")]
    Version(u64),
    #[error("the file is cut off {0}")]
    CutOff(String),
    #[error("bad JSON: {0}")]
    Json(String),
    #[error("{0}")]
    Malformed(String),
    #[error(transparent)]
    Game(#[from] tilefold_rules::Error),
    #[error("there are {times} times (ms) for {moves} moves")]
    Times { times: usize, moves: usize },
    #[error(
        "the final position does not match: the file says {cells:?} with {score} points, but after \
         move {} the board is \"{}\" with {} points", end.ply, end.cells, end.score
    )]
    Final { score: u64, cells: String, end: Box<Position> },
    #[error(".vrs cannot hold this game: {0}. Use .tfold or JSON")]
    NotVerse(&'static str),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Error {
        if error.is_eof() {
            return Error::CutOff(format!("at line {}, column {}", error.line(), error.column()));
        }
        // serde quotes the value that it did not expect, which may be the whole file.
        let mut message = error.to_string();
        if message.len() > 2 * QUOTED_BYTES {
            let end = message.ceil_char_boundary(message.len() - QUOTED_BYTES);
            message.replace_range(message.floor_char_boundary(QUOTED_BYTES)..end, "…");
            message.shrink_to_fit();
        }
        Error::Json(message)
    }
}

/// An [`Error`], and what is known of it beyond its English text.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Fault {
    pub error: Error,
    pub flaw: Option<Flaw>,
}

/// The kinds of [`Error::Malformed`] that a player can do something about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// More moves, times or spawns than a game can have.
    TooManyMoves,
    /// The move with this number cannot be read.
    Move(usize),
    /// The move with this number follows other rules.
    OtherRules(usize),
    /// So many cells make no square board.
    NotSquare(usize),
    /// This cell of a typed board, counted from 1, is missing or is no tile.
    Tile { row: usize, column: usize },
    /// The cells look like this smaller board, with `f` for its walls.
    Walls(Board),
    /// The file starts with a comment.
    Comment,
}

impl<E: Into<Error>> From<E> for Fault {
    fn from(error: E) -> Fault {
        Fault { error: error.into(), flaw: None }
    }
}

pub(crate) fn malformed<T>(message: impl Into<String>) -> Result<T, Fault> {
    Err(Error::Malformed(message.into()).into())
}

pub(crate) fn flawed<T>(flaw: Flaw, message: String) -> Result<T, Fault> {
    Err(Fault { error: Error::Malformed(message), flaw: Some(flaw) })
}

/// `what` names the list that is too long, such as "6000000 moves".
pub(crate) fn too_many<T>(what: impl Display) -> Result<T, Fault> {
    flawed(Flaw::TooManyMoves, format!("{what} are over the limit of {MAX_MOVES} moves in a game"))
}
