//! What a player has written about a game: its title, and notes and bookmarks on its positions.

use serde::{Deserialize, Serialize};

use crate::{Fault, Replay, error::malformed, lists::Bounded};

/// A replay, with what was written about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Annotated {
    pub replay: Replay,
    pub annotations: Annotations,
}

impl From<Replay> for Annotated {
    fn from(replay: Replay) -> Annotated {
        Annotated { replay, annotations: Annotations::default() }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Annotations {
    /// Empty if the game has none.
    pub title: String,
    /// In the order of their plies, and at most one for each.
    pub notes: Vec<Note>,
}

/// A text, a bookmark or both, on the position after `ply` moves. The text may hold any character,
/// so whatever shows it must keep it text. The order of the fields is `.tfold`'s format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub ply: usize,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub bookmark: bool,
}

impl Note {
    /// At four bytes each, they still fit in one stored attachment.
    pub const MAX_CHARS: usize = 1000;

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.bookmark
    }
}

/// A file's list of notes, before it is checked.
pub(crate) type Listed = Bounded<Note, { Annotations::MAX_NOTES }>;

impl Annotations {
    pub const MAX_TITLE_CHARS: usize = 80;

    /// A page loads all of a game's notes at once.
    pub const MAX_NOTES: usize = 1000;

    pub fn is_empty(&self) -> bool {
        self.title.is_empty() && self.notes.is_empty()
    }

    /// Checks what a file says about a game of so many moves, and puts its notes in order.
    pub(crate) fn checked(title: String, notes: Listed, moves: usize) -> Result<Self, Fault> {
        let (most, longest) = (Self::MAX_NOTES, Self::MAX_TITLE_CHARS);
        if title.chars().count() > longest {
            return malformed(format!("the title is over the limit of {longest} characters"));
        }
        let mut notes = notes.whole().or_else(|count| {
            malformed(format!("{count} notes are over the limit of {most} in a game"))
        })?;
        notes.retain(|note| !note.is_empty());
        notes.sort_by_key(|note| note.ply);
        for (index, Note { ply, text, .. }) in notes.iter().enumerate() {
            let fault = if *ply > moves {
                format!("is past the end: the game has {moves} moves")
            } else if text.chars().count() > Note::MAX_CHARS {
                format!("is over the limit of {} characters", Note::MAX_CHARS)
            } else if index > 0 && notes[index - 1].ply == *ply {
                "is there twice".into()
            } else {
                continue;
            };
            return malformed(format!("the note on move {ply} {fault}"));
        }
        Ok(Annotations { title, notes })
    }
}
