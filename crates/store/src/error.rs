//! How a store fails.

use tilefold_protocol::{Code, Id, Reason, Refusal};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("another process is using the data folder")]
    Locked,
    #[error("{0} was written by a newer Tilefold, so it is left untouched: upgrade to open it")]
    Newer(String),
    #[error("game {0} is damaged: {1}")]
    Damaged(Id, String),
    #[error("the record {0:?} is damaged: restore a backup to mend it")]
    DamagedRecord(String),
    /// Games can be read but not written, as on a full disk.
    #[error("storage failed: {0}")]
    ReadOnly(String),
    #[error("storage failed: {0}")]
    Failed(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

/// A client is told, and so is the log.
impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        tracing::error!("{error}");
        let (code, reason) = match error {
            Error::Damaged(..) => (Code::Damaged, Reason::GameDamaged),
            Error::DamagedRecord(_) => (Code::Damaged, Reason::RecordDamaged),
            Error::ReadOnly(_) => (Code::Storage, Reason::ReadOnly),
            Error::Locked | Error::Newer(_) | Error::Failed(_) => {
                (Code::Storage, Reason::StorageFailing)
            }
        };
        code.because(error).with(reason)
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
