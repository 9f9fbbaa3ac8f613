//! HTTP bodies for notes and bookmarks.

use serde::{Deserialize, Serialize};

use crate::error::Refusal;

use crate::Id;

/// A text, a bookmark or both, on the position after `ply` moves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MoveNote {
    pub ply: usize,
    pub text: String,
    pub bookmark: bool,
    /// It rises with each change, by any amount. It is 0 where there is no note.
    pub version: u64,
}

impl From<MoveNote> for tilefold_replay::Note {
    fn from(MoveNote { ply, text, bookmark, .. }: MoveNote) -> tilefold_replay::Note {
        tilefold_replay::Note { ply, text, bookmark }
    }
}

/// The answer to an edit that names another version than the stored note's.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NoteConflict {
    #[serde(flatten)]
    pub error: Refusal,
    pub note: MoveNote,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NoteList {
    /// In the order of their plies.
    pub notes: Vec<MoveNote>,
}

/// What is left out stays as it is. A note with no text and no bookmark is removed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NoteEdit {
    pub text: Option<String>,
    pub bookmark: Option<bool>,
    /// The edit is refused unless this is the version of the stored note.
    pub version: Option<u64>,
}

/// The first note in which a search found one of its words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FoundNote {
    pub game: Id,
    pub ply: usize,
    pub text: String,
}
