//! Why a request or a connection failed.

use tilefold_protocol::{Code, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("cannot reach the server: {0}")]
    Unreachable(String),
    #[error("not a Tilefold link: it should look like http://HOST:PORT/#/g/ID")]
    Link,
}

impl Error {
    /// The server's code, if it answered.
    pub fn code(&self) -> Option<Code> {
        match self {
            Error::Refused(refusal) => Some(refusal.code),
            _ => None,
        }
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Error {
        // The outer errors only say that a request failed.
        let mut cause: &dyn std::error::Error = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        Error::Unreachable(cause.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;
