//! A game as a file holds it: its moves, their times, and what its player wrote about it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Game, Name, Rules, Seed, Setup, Spawns};

use crate::{
    error::{Error, malformed},
    lists::Bounded,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replay {
    pub game: Game,
    /// For each move, the milliseconds before it, where they are known.
    pub ms: Vec<Option<u32>>,
    pub undos: u64,
    /// Whether the file says that a program helped the player.
    pub aided: bool,
    /// The player's name.
    pub name: Name,
    pub played_at: Option<Timestamp>,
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
    /// At four bytes a character, a note stays within 4 KiB.
    pub const MAX_CHARS: usize = 1000;

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.bookmark
    }
}

/// A file's list of notes, before it is checked.
pub(crate) type NoteList = Bounded<Note, { Replay::MAX_NOTES }>;

impl Replay {
    pub const MAX_TITLE_CHARS: usize = 80;

    /// A page loads all of a game's notes at once.
    pub const MAX_NOTES: usize = 1000;

    pub fn new(game: Game) -> Replay {
        Replay {
            ms: vec![None; game.ply()],
            game,
            undos: 0,
            aided: false,
            name: Name::default(),
            played_at: None,
            title: String::new(),
            notes: Vec::new(),
        }
    }

    pub fn has_times(&self) -> bool {
        self.ms.iter().any(Option::is_some)
    }

    /// Whether this is only a board, with no moves and no seed to go on with.
    pub fn is_position(&self) -> bool {
        self.game.ply() == 0 && self.game.setup().seed().is_none()
    }

    /// Gives a file that is only a position this `seed`, so that it can be played on.
    pub fn playable(mut self, seed: Seed) -> Result<Replay, tilefold_rules::Error> {
        if self.is_position() {
            let setup = Setup { spawns: Spawns::Seeded(seed), ..self.game.setup().clone() };
            self.game = Game::new(setup, vec![])?;
        }
        Ok(self)
    }

    /// A board with no moves.
    pub fn position(board: Board, score: u64) -> Result<Replay, Error> {
        Ok(Replay::new(Game::new(Setup::recorded(Rules::Classic, board, score, vec![]), vec![])?))
    }

    pub(crate) fn with_times(mut self, ms: Vec<Option<u32>>) -> Result<Replay, Error> {
        if ms.len() != self.game.ply() {
            return Err(Error::Times { times: ms.len(), moves: self.game.ply() });
        }
        self.ms = ms;
        Ok(self)
    }

    /// Checks that the fold ends where the file says that it does.
    pub(crate) fn ending_on(self, score: u64, cells: &str) -> Result<Replay, Error> {
        let end = self.game.position();
        if end.score == score && Board::parse(end.cells.size(), cells) == Ok(end.cells) {
            return Ok(self);
        }
        Err(Error::Final { score, cells: cells.chars().take(64).collect(), end: Box::new(end) })
    }

    /// Checks a file's title and notes, and puts the notes in order.
    pub(crate) fn with_notes(self, title: String, notes: NoteList) -> Result<Replay, Error> {
        let moves = self.game.ply();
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
        Ok(Replay { title, notes, ..self })
    }
}
