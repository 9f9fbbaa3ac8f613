//! A client for the command line, the bot, tests and load: [`Api`] for HTTP, and [`Live`] for a
//! websocket that reconnects and resends by itself. With the default feature `tls`, both speak TLS.
//!
//! ```
//! use tilefold_client::{Link, Target};
//!
//! let link: Link = "https://games.example/#/g/0123456789abcdefghjk".parse()?;
//! assert_eq!(link.server.as_str(), "https://games.example/");
//! assert_eq!(link.target, Target::Game("0123456789abcdefghjk".parse()?));
//! # Ok::<(), tilefold_client::Error>(())
//! ```

mod api;
mod follow;
mod ledger;
mod link;
mod live;
mod rejoin;
mod socket;
mod spectate;

pub use api::Api;
pub use follow::Follow;
pub use ledger::Ledger;
pub use link::{Link, RaceLink, Target};
pub use live::{Event, Live};
pub use rejoin::{Next, Rejoiner};
pub use spectate::Spectate;
use tilefold_protocol::{Code, Refusal};
pub use url::Url;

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
