//! The name that a game is played under.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{Error, limits::MAX_NAME_CHARS};

/// A player's display name; empty if they gave none. It may hold any character, so whatever shows
/// it must keep it text.
#[derive(Debug, Clone, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Name(String);

impl Name {
    pub const MAX_CHARS: usize = MAX_NAME_CHARS;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Name, Error> {
        match text.chars().count() {
            ..=Name::MAX_CHARS => Ok(Name(text.to_owned())),
            length => Err(Error::Name(length)),
        }
    }
}
