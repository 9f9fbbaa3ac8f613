//! Why a file is not a replay, or a game does not fit a format.

use std::fmt::Display;

use tilefold_rules::{Board, MAX_MOVES, Position};

use crate::limits::MAX_FILE_BYTES;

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
    #[error("a .zip is not one replay: import it by itself, or unpack it")]
    Archive,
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
    /// Names the list that is too long, such as "6000000 moves".
    #[error("{0} are over the limit of {MAX_MOVES} moves in a game")]
    TooManyMoves(String),
    /// The move with this number cannot be read.
    #[error("{message}")]
    Move { number: usize, message: String },
    /// The move with this number follows other rules.
    #[error("{message}")]
    OtherRules { number: usize, message: String },
    /// So many cells make no square board.
    #[error("{message}")]
    NotSquare { cells: usize, message: String },
    /// This cell of a typed board, counted from 1, is missing or is no tile.
    #[error("{message}")]
    Tile { row: usize, column: usize, message: String },
    #[error(
        "this looks like a {size} board with f for its walls: write \"{size} {inner}\" for that, \
         or \"4x4 {cells}\" if each f is a 32768", size = inner.size()
    )]
    Walls { inner: Board, cells: String },
    /// This row of a typed board, counted from 1, may also be a caption or a rule.
    #[error(
        "row {row} may or may not belong to the board: take that line out, or write it like the \
         other rows, with 0 for an empty cell"
    )]
    UnclearRow { row: usize },
    /// `joined` is the rows of all the boards as one, if that is square.
    #[error("the text holds {} boards: give one at a time", each.len())]
    Boards { each: Vec<Board>, joined: Option<Box<Board>> },
    #[error(
        "move {number} does not follow from the moves before it. AndStatus leaves moves out of its \
         file when a move is retried twice or more, and they could not be worked out"
    )]
    LostMoves { number: usize },
    #[error("the file starts with a comment: take that line out")]
    Comment,
    #[error(
        ".vrs cannot hold this game: it holds one spawn a move, and the double rules make two. \
         Use .tfold or JSON"
    )]
    VerseRules,
    #[error(
        ".vrs cannot hold this game: it holds only games that start from two new tiles. \
         Use .tfold or JSON"
    )]
    VerseStart,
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

pub(crate) fn malformed<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Malformed(message.into()))
}

pub(crate) fn bad_move<T>(number: usize, message: String) -> Result<T, Error> {
    Err(Error::Move { number, message })
}

pub(crate) fn too_many<T>(what: impl Display) -> Result<T, Error> {
    Err(Error::TooManyMoves(what.to_string()))
}
