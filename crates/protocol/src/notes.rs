//! HTTP bodies for notes and bookmarks.

use serde::{Deserialize, Serialize};

use crate::Id;

/// A text, a bookmark or both, on the position after `ply` moves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MoveNote {
    pub ply: usize,
    pub text: String,
    pub bookmark: bool,
}

impl From<tilefold_replay::Note> for MoveNote {
    fn from(note: tilefold_replay::Note) -> MoveNote {
        MoveNote { ply: note.ply, text: note.text, bookmark: note.bookmark }
    }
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
}

/// The first note in which a search found one of its words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FoundNote {
    pub game: Id,
    pub ply: usize,
    pub text: String,
}
