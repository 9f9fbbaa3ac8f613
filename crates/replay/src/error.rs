//! Why a file is not a replay, or a game does not fit a format.

use tilefold_rules::Position;

use crate::MAX_FILE_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file is empty")]
    Empty,
    #[error("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(
        "not a replay that Tilefold knows: it reads its own JSON and .tfold, 2048verse, \
         AndStatus 2048, the original game's saved state, and a board's cells"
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
        let message: Vec<char> = error.to_string().chars().collect();
        Error::Json(match message.len() {
            ..=240 => String::from_iter(message),
            n => message[..120].iter().chain(&['…']).chain(&message[n - 120..]).collect(),
        })
    }
}

pub(crate) fn malformed<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Malformed(message.into()))
}
