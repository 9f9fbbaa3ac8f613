//! How the server says no, over HTTP and on the websocket.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    BadMessage,
    BadReplay,
    NoKey,
    NotYours,
    /// The request's `Origin` or `Host` is not this server's.
    Forbidden,
    NotFound,
    /// The game's spawns are recorded, so it cannot be played on.
    Recorded,
    /// The game is over, so there is no move to advise.
    Over,
    CannotExport,
    TooLarge,
    TooFast,
    Busy,
    Timeout,
    TakenOver,
    OutOfOrder,
    Storage,
    Damaged,
    Internal,
    /// A code from a newer server.
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
}

impl Code {
    pub fn because(self, message: impl Display) -> Refusal {
        Refusal { code: self, message: message.to_string() }
    }
}

impl From<tilefold_rules::Error> for Refusal {
    fn from(error: tilefold_rules::Error) -> Refusal {
        Code::BadRequest.because(error)
    }
}
