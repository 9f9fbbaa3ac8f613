//! Why sled failed: its files are damaged, or the system would not do as it was asked.

use std::{
    io::{self, ErrorKind},
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::error::Error;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the database is damaged: {0}")]
    Damage(String),
    #[error(transparent)]
    System(#[from] io::Error),
}

pub type Attempt<T> = Result<T, Fault>;

impl From<sled::Error> for Fault {
    fn from(error: sled::Error) -> Fault {
        match error {
            // A read past the end, or at an impossible place, follows a pointer that is wrong.
            sled::Error::Io(error)
                if !matches!(
                    error.kind(),
                    ErrorKind::UnexpectedEof
                        | ErrorKind::InvalidInput
                        | ErrorKind::InvalidData
                        | ErrorKind::NotFound
                ) =>
            {
                Fault::System(error)
            }
            damage => Fault::Damage(damage.to_string()),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error::Failed(fault.to_string())
    }
}

impl From<sled::Error> for Error {
    fn from(error: sled::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

/// sled panics on some kinds of damage.
pub fn guarded<T>(work: impl FnOnce() -> Attempt<T>) -> Attempt<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Fault::Damage("sled could not make sense of it".into())))
}
