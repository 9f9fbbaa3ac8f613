//! A note as it is stored. It remembers the board that it is about, so an undo only hides it: the
//! note is back whenever the game has that board at that ply again.

use serde::{Deserialize, Serialize};
use tilefold_protocol::Id;
use tilefold_replay::Note;
use tilefold_rules::Game;
use tilefold_store::{Parent, Place, Record, Update};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredNote {
    pub cells: String,
    pub note: Note,
}

impl Record for StoredNote {
    const PREFIX: &str = "note ";
}

impl StoredNote {
    /// The names sort as the plies do.
    pub fn place(id: Id, ply: usize) -> Place<StoredNote> {
        Place::new(Parent::Game(id), format_args!("{ply:07}"))
    }
}

/// Adds a file's notes to the update that stores the file as a new game.
pub fn add_to_new_game(id: Id, game: &Game, notes: &[Note], update: &mut Update) {
    for note in notes.iter().filter(|note| !note.is_empty()) {
        let cells = game.position_at(note.ply).cells.to_string();
        let place = StoredNote::place(id, note.ply);
        update.set(&place, Some(&StoredNote { cells, note: note.clone() }));
    }
}
