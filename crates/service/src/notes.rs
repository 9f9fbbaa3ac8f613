//! Notes and bookmarks. Each is an attachment of its game, and remembers the board that it is about.
//! So an undo only hides a note: it is back whenever the game has that board at that ply again.

use std::{collections::BTreeMap, sync::Arc};

use tilefold_protocol::{Code, Id, NoteEdit, Owner, Reason};
use tilefold_replay::{Note, Replay};
use tilefold_store::{Attachment, Edit, Parent, seal, unseal};

use crate::{
    Result, Service,
    games::no_such_move,
    reading::{Reading, Steps},
    rights::Act,
    room::Room,
};

pub const PREFIX: &str = "note ";

const PAGE: usize = 200;

/// A game's stored notes by ply, hidden ones too, each with the cells that it is about.
type Stored = BTreeMap<usize, (String, Note)>;

/// A game's length, and its cells at some plies, as of one moment.
struct Boards {
    moves: usize,
    cells: BTreeMap<usize, String>,
}

/// The names sort as the plies do.
fn name(ply: usize) -> String {
    format!("{PREFIX}{ply:07}")
}

/// A game's attachment, if that is a note.
pub fn note_of(attachment: &Attachment) -> Option<Note> {
    read(attachment).map(|(_, note)| note)
}

fn read(attachment: &Attachment) -> Option<(String, Note)> {
    attachment.name().starts_with(PREFIX.as_bytes()).then(|| unseal(attachment.value()))?
}

/// Their share of the quota, in a game whose boards are as long as `cells`.
pub fn bytes_of(notes: &[Note], cells: &str) -> i64 {
    bytes(&notes.iter().map(|note| (note.ply, (cells.into(), note.clone()))).collect())
}

fn bytes(stored: &Stored) -> i64 {
    stored.iter().map(|(&ply, one)| (name(ply).len() + seal(one).len()) as i64).sum()
}

fn is_shown(game: &Boards, (cells, note): &(String, Note)) -> bool {
    game.cells.get(&note.ply) == Some(cells)
}

fn put(game: &Boards, stored: &mut Stored, note: Note) -> Result<()> {
    let cells =
        game.cells.get(&note.ply).ok_or_else(|| no_such_move(note.ply, game.moves))?.clone();
    if note.text.chars().count() > Note::MAX_CHARS {
        let limit = Note::MAX_CHARS;
        let why = format!("a note has at most {limit} characters");
        return Err(Code::BadRequest.because(why).with(Reason::NoteTooLong { limit }));
    }
    if note.is_empty() {
        stored.remove(&note.ply);
    } else {
        stored.insert(note.ply, (cells, note));
    }
    Ok(())
}

impl Service {
    /// The notes on the game as it stands, in order.
    pub async fn notes(&self, id: Id) -> Result<Vec<Note>> {
        let room = self.room(id).await?;
        let stored = self.stored_notes(id).await?;
        if stored.is_empty() {
            return Ok(Vec::new());
        }
        let game = self.boards(&room, stored.keys().copied().collect()).await;
        let shown = stored.into_values().filter(|one| is_shown(&game, one));
        Ok(shown.map(|(_, note)| note).take(Replay::MAX_NOTES).collect())
    }

    /// The game as `viewer` may export it, with its title and notes.
    pub async fn export(&self, id: Id, viewer: Option<Owner>) -> Result<Replay> {
        let mut replay = self.replay(id, viewer).await?;
        (replay.title, replay.notes) = (self.labels(id).await?.title, self.notes(id).await?);
        // The game may have been played on since it was copied.
        replay.notes.retain(|note| note.ply <= replay.game.ply());
        Ok(replay)
    }

    /// Returns the note as it now is.
    pub async fn edit_note(
        &self,
        id: Id,
        owner: Owner,
        ply: usize,
        edit: NoteEdit,
    ) -> Result<Note> {
        let change = move |game: &Boards, stored: &mut Stored| {
            let old = stored.get(&ply).filter(|one| is_shown(game, one));
            let old = old.map(|(_, note)| note.clone()).unwrap_or_default();
            let text = edit.text.map_or(old.text, |text| text.trim().to_owned());
            let note = Note { ply, text, bookmark: edit.bookmark.unwrap_or(old.bookmark) };
            put(game, stored, note.clone()).map(|()| note)
        };
        self.change_notes(id, owner, vec![ply], change).await
    }

    /// Adds a file's notes to a game. A text that the game has already stays.
    pub async fn add_notes(&self, id: Id, owner: Owner, notes: Vec<Note>) -> Result<()> {
        if notes.is_empty() {
            return Ok(());
        }
        let plies = notes.iter().map(|note| note.ply).collect();
        let change = move |game: &Boards, stored: &mut Stored| {
            for mut note in notes {
                if let Some((_, old)) = stored.get(&note.ply).filter(|one| is_shown(game, one)) {
                    note.bookmark |= old.bookmark;
                    if !old.text.is_empty() {
                        note.text.clone_from(&old.text);
                    }
                }
                put(game, stored, note)?;
            }
            Ok(())
        };
        self.change_notes(id, owner, plies, change).await
    }

    async fn boards(&self, room: &Arc<Room>, plies: Vec<usize>) -> Boards {
        let seek = move |reading: &mut Reading| {
            let moves = reading.ply();
            let cells = plies
                .iter()
                .filter(|&&ply| ply <= moves)
                .map(|&ply| Some((ply, reading.step()?.game.position_at(ply).cells.to_string())));
            Some(Boards { moves, cells: cells.collect::<Option<_>>()? })
        };
        self.read(room, seek).await
    }

    /// `change` may touch the notes at `plies`.
    async fn change_notes<T>(
        &self,
        id: Id,
        owner: Owner,
        mut plies: Vec<usize>,
        change: impl FnOnce(&Boards, &mut Stored) -> Result<T>,
    ) -> Result<T> {
        let room = self.room(id).await?;
        room.lock().access(Some(owner)).require(Act::Edit)?;
        let _turn = room.noting.lock().await;
        let before = self.stored_notes(id).await?;
        if before.len() + plies.len() > Replay::MAX_NOTES {
            plies.extend(before.keys());
        }
        let (game, mut after) = (self.boards(&room, plies).await, before.clone());
        let result = change(&game, &mut after)?;
        if after.len() > Replay::MAX_NOTES {
            after.retain(|_, one| is_shown(&game, one));
        }
        if after.len() > Replay::MAX_NOTES {
            let limit = Replay::MAX_NOTES;
            let why = format!("a game has at most {limit} notes and bookmarks");
            return Err(Code::TooLarge.because(why).with(Reason::TooManyNotes { limit }));
        }
        if after != before {
            self.write_notes(id, owner, &before, &after).await?;
        }
        Ok(result)
    }

    async fn write_notes(
        &self,
        id: Id,
        owner: Owner,
        before: &Stored,
        after: &Stored,
    ) -> Result<()> {
        let gone = before.keys().filter(|ply| !after.contains_key(ply));
        let mut edits: Vec<_> =
            gone.map(|&ply| Edit::Remove(Parent::Game(id), name(ply).into())).collect();
        for (&ply, one) in after.iter().filter(|&(ply, one)| before.get(ply) != Some(one)) {
            let note = Attachment::new(name(ply), seal(one)).map_err(|why| self.refusal(why))?;
            edits.push(Edit::Put(Parent::Game(id), note));
        }
        let more = bytes(after) - bytes(before);
        if more > 0 {
            self.charge(owner, more).await?;
        }
        let written = self.saver.write(edits).await;
        let freed = if written.is_ok() { more.min(0) } else { -more.max(0) };
        let _ = self.quota.lock().adjust(owner, freed);
        written.map(drop)
    }

    async fn stored_notes(&self, id: Id) -> Result<Stored> {
        let (mut stored, mut from) = (Stored::new(), Vec::from(PREFIX));
        loop {
            let page = self.store.attachments(Parent::Game(id), from, PAGE).await;
            let page = page.map_err(|why| self.refusal(why))?;
            stored.extend(page.iter().filter_map(read).map(|one| (one.1.ply, one)));
            match page.get(PAGE - 1).filter(|last| last.name().starts_with(PREFIX.as_bytes())) {
                Some(last) => from = [last.name(), &[0]].concat(),
                None => return Ok(stored),
            }
        }
    }
}
