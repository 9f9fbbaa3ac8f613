//! How a command fails: in the shape of the server's errors, so that the page can translate it.

use std::{fmt::Display, io};

use serde::Serialize;
use serde_json::{Value, json};
use tilefold_local::{Error, MAX_FOLDER_FILES, TooManyFiles};

pub type Answer<T> = Result<T, Trouble>;

#[derive(Debug, Serialize)]
pub struct Trouble {
    code: &'static str,
    message: String,
    /// `ui/strings` has a `reason_…` for each.
    reason: Option<&'static str>,
    params: Value,
}

impl Trouble {
    pub fn new(reason: Option<&'static str>, why: impl Display) -> Trouble {
        let message = why.to_string();
        Trouble { code: "app", params: json!({"detail": message}), message, reason }
    }

    /// Something that a player cannot bring about.
    pub fn other(why: impl Display) -> Trouble {
        Trouble::new(None, why)
    }

    pub fn reading(why: io::Error) -> Trouble {
        if why.get_ref().is_some_and(|cause| cause.is::<tilefold_replay::Error>()) {
            let params = json!({"mib": tilefold_replay::MAX_FILE_BYTES >> 20});
            return Trouble { params, ..Trouble::new(Some("file_too_large"), why) };
        }
        Trouble::new(Some("cannot_read"), why)
    }

    pub fn too_many(why: TooManyFiles) -> Trouble {
        let params = json!({"limit": MAX_FOLDER_FILES});
        Trouble { params, ..Trouble::new(Some("too_many_files"), why) }
    }

    pub fn writing(why: io::Error) -> Trouble {
        let full = why.kind() == io::ErrorKind::StorageFull;
        Trouble::new(Some(if full { "disk_full" } else { "cannot_write" }), why)
    }

    pub fn backing_up(why: Error) -> Trouble {
        match why {
            Error::File(_, why) => Trouble::writing(why),
            why => Trouble::other(why),
        }
    }

    pub fn restoring(why: Error) -> Trouble {
        match why {
            Error::Served(ref url) => {
                Trouble { params: json!({"url": url}), ..Trouble::new(Some("served"), &why) }
            }
            Error::File(_, why) => match why.kind() {
                io::ErrorKind::Other => Trouble::new(Some("bad_backup"), why),
                io::ErrorKind::StorageFull => Trouble::writing(why),
                _ => Trouble::reading(why),
            },
            why => Trouble::new(Some("storage_failing"), why),
        }
    }
}
