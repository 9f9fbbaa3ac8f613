//! What can go wrong with a data folder.

use std::{io, net::SocketAddr, path::Path};

use tilefold_client::Url;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the data folder is in use by the app or a server, at {0}: stop that first")]
    Served(Url),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}: {1}")]
    File(String, io::Error),
    #[error(transparent)]
    Store(#[from] tilefold_store::Error),
    #[error(transparent)]
    Refused(#[from] tilefold_protocol::Refusal),
    #[error(transparent)]
    Client(#[from] tilefold_client::Error),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |error| Error::File(path.display().to_string(), error)
    }
}

pub type Result<T> = std::result::Result<T, Error>;
