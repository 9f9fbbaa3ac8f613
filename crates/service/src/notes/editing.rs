//! Reading and changing a game's notes.

use std::{collections::BTreeMap, sync::Arc};

use tilefold_live::{Access, Act, Live, Player, Reading, Result, Room, Steps, no_such_move};
use tilefold_protocol::{Code, Id, MoveNote, NoteEdit, Reason};
use tilefold_replay::{Note, Replay};
use tilefold_store::{Condition, Parent, RawRecord, Record, Update, Versioned, revision};

use super::record::StoredNote;
use crate::{
    labels::Labels,
    quota::{Quota, Reserved},
};

pub struct Notes {
    live: Arc<Live>,
    quota: Arc<Quota>,
}

pub enum NoteOutcome {
    /// The note as the edit left it.
    Saved(MoveNote),
    /// The edit named another version than that of this note, so nothing has changed.
    Conflict(MoveNote),
}

/// A game's notes by ply, hidden and removed ones too, and its boards at those plies.
struct Sheet {
    id: Id,
    notes: BTreeMap<usize, Versioned<StoredNote>>,
    cells: BTreeMap<usize, String>,
    moves: usize,
}

impl Sheet {
    fn is_shown(&self, stored: &StoredNote) -> bool {
        self.cells.get(&stored.note.ply) == Some(&stored.cells)
    }

    /// An empty note with the version 0, unless one is shown at that ply.
    fn shown(&self, ply: usize) -> MoveNote {
        match self.notes.get(&ply) {
            Some(Versioned { version, value: Some(stored), .. }) if self.is_shown(stored) => {
                let Note { text, bookmark, .. } = stored.note.clone();
                MoveNote { ply, text, bookmark, version: *version }
            }
            _ => MoveNote { ply, text: String::new(), bookmark: false, version: 0 },
        }
    }

    fn put(&mut self, note: Note, update: &mut Update) -> Result<()> {
        let ply = note.ply;
        let cells = self.cells.get(&ply).ok_or_else(|| no_such_move(ply, self.moves))?.clone();
        if note.text.chars().count() > Note::MAX_CHARS {
            let limit = Note::MAX_CHARS;
            let why = format!("a note has at most {limit} characters");
            return Err(Code::BadRequest.because(why).with(Reason::NoteTooLong { limit }));
        }
        self.write(ply, (!note.is_empty()).then_some(StoredNote { cells, note }), update);
        Ok(())
    }

    fn write(&mut self, ply: usize, value: Option<StoredNote>, update: &mut Update) {
        let found =
            self.notes.entry(ply).or_insert_with(|| StoredNote::place(self.id, ply).empty());
        if found.value != value {
            (found.version, found.value) = (update.replace(found, value.as_ref()), value);
        }
    }

    fn stored(&self) -> impl Iterator<Item = &StoredNote> {
        self.notes.values().flat_map(|found| &found.value)
    }

    /// Hidden notes make room first.
    fn keep_to_limit(&mut self, update: &mut Update) -> Result<()> {
        let limit = Replay::MAX_NOTES;
        if self.stored().count() > limit {
            let hidden = self.stored().filter(|stored| !self.is_shown(stored));
            for ply in Vec::from_iter(hidden.map(|stored| stored.note.ply)) {
                self.write(ply, None, update);
            }
        }
        if self.stored().count() > limit {
            let why = format!("a game has at most {limit} notes and bookmarks");
            return Err(Code::TooLarge.because(why).with(Reason::TooManyNotes { limit }));
        }
        Ok(())
    }
}

impl Notes {
    pub(crate) fn new(live: &Arc<Live>, quota: &Arc<Quota>) -> Notes {
        Notes { live: live.clone(), quota: quota.clone() }
    }

    /// The notes on the game as it stands, in order; none if `viewer` may not read them.
    pub async fn list(&self, id: Id, viewer: Option<&Player>) -> Result<Vec<MoveNote>> {
        let room = self.live.rooms.get(id).await?;
        let shares_notes = Labels::read(&*self.live.store, id).await?.shares_notes;
        if !(Access { shares_notes, ..room.lock().access(viewer) }).may(Act::ReadNotes) {
            return Ok(Vec::new());
        }
        let records = self.live.store.raw_records(Parent::Game(id), StoredNote::PREFIX).await?;
        let sheet = self.sheet(&room, &records, true, Vec::new()).await?;
        let shown = sheet.notes.keys().map(|&ply| sheet.shown(ply)).filter(|note| note.version > 0);
        Ok(shown.take(Replay::MAX_NOTES).collect())
    }

    pub async fn edit(
        &self,
        id: Id,
        player: &Player,
        ply: usize,
        edit: NoteEdit,
    ) -> Result<NoteOutcome> {
        let change = |sheet: &mut Sheet, update: &mut Update| {
            let old = sheet.shown(ply);
            if edit.version.is_some_and(|version| version != old.version) {
                return Ok(NoteOutcome::Conflict(old));
            }
            let text = edit.text.as_ref().map_or(old.text, |text| text.trim().to_owned());
            let bookmark = edit.bookmark.unwrap_or(old.bookmark);
            sheet.put(Note { ply, text, bookmark }, update)?;
            Ok(NoteOutcome::Saved(sheet.shown(ply)))
        };
        let (_reserved, outcome) =
            self.live.transact(|| self.plan(id, player, vec![ply], change)).await?;
        Ok(outcome)
    }

    /// The update that adds a file's notes to a game. A text that the game has already stays.
    pub(crate) async fn plan_merge(
        &self,
        id: Id,
        player: &Player,
        notes: &[Note],
    ) -> Result<(Update, Reserved)> {
        let change = |sheet: &mut Sheet, update: &mut Update| {
            notes.iter().try_for_each(|new| {
                let MoveNote { ply, text, bookmark, .. } = sheet.shown(new.ply);
                let text = if text.is_empty() { new.text.clone() } else { text };
                sheet.put(Note { ply, text, bookmark: bookmark || new.bookmark }, update)
            })
        };
        let plies = notes.iter().map(|note| note.ply).collect();
        let (update, (reserved, ())) = self.plan(id, player, plies, change).await?;
        Ok((update, reserved))
    }

    /// The update for a `change` to the notes at `plies`. It is refused if any record of the game
    /// changes first.
    async fn plan<T>(
        &self,
        id: Id,
        player: &Player,
        plies: Vec<usize>,
        change: impl FnOnce(&mut Sheet, &mut Update) -> Result<T>,
    ) -> Result<(Update, (Reserved, T))> {
        let (room, parent) = (self.live.rooms.get(id).await?, Parent::Game(id));
        room.lock().access(Some(player)).require(Act::Edit)?;
        let records = self.live.store.raw_records(parent, "").await?;
        // Only near the limit does it matter which of the other notes are shown.
        let is_near_limit = records.len() + plies.len() > Replay::MAX_NOTES;
        let mut sheet = self.sheet(&room, &records, is_near_limit, plies).await?;
        let mut update = Update::default();
        update.conditions.push(Condition::Revision(parent, revision(&records)));
        let result = change(&mut sheet, &mut update)?;
        sheet.keep_to_limit(&mut update)?;
        let is_replaced = |old: &&RawRecord| update.records.iter().any(|new| new.name == old.name);
        let freed = records.iter().filter(is_replaced).map(RawRecord::bytes).sum();
        let reserved =
            self.quota.reserve(player, update.record_bytes().saturating_sub(freed)).await?;
        Ok((update, (reserved, result)))
    }

    /// The notes among `records`, with the boards at `plies`, and at every note if `all_boards`.
    async fn sheet(
        &self,
        room: &Arc<Room>,
        records: &[RawRecord],
        all_boards: bool,
        mut plies: Vec<usize>,
    ) -> Result<Sheet> {
        let mut notes = BTreeMap::new();
        for record in records.iter().filter(|record| record.is::<StoredNote>()) {
            let found = record.decode::<StoredNote>()?;
            plies.extend(found.value.iter().filter(|_| all_boards).map(|stored| stored.note.ply));
            notes.extend(found.key().parse().ok().map(|ply| (ply, found)));
        }
        let mut sheet = Sheet { id: room.id, notes, cells: BTreeMap::new(), moves: 0 };
        if !plies.is_empty() {
            let seek = move |reading: &mut Reading| {
                let moves = reading.ply();
                let cells = plies.iter().filter(|&&ply| ply <= moves).map(|&ply| {
                    Some((ply, reading.step()?.game.position_at(ply).cells.to_string()))
                });
                Some((moves, cells.collect::<Option<_>>()?))
            };
            (sheet.moves, sheet.cells) = self.live.read(room, seek).await;
        }
        Ok(sheet)
    }
}
