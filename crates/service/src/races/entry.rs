//! A game's part in a race.

use std::sync::Arc;

use tilefold_protocol::{Action, Id, Origin, RaceState};
use tilefold_store::{Attachment, Edit, Head, Parent, StoredGame, unseal};

use super::{
    Race,
    records::{ENTRY, Exit, Fact, Row, Terms, entrant_of},
};
use crate::{Result, Service, rights::Racing};

pub struct Entry {
    pub race: Arc<Race>,
    /// `None` for a second line of play that a restore has put beside the entrant's game.
    entrant: Option<Id>,
    /// The row in the write that is under way.
    writing: Option<Row>,
}

impl Entry {
    /// What a command becomes in a race: a move timed by the server, or one that is blocked.
    /// Other servers play the same, so the one that is blocked is a redo, of which a race has none.
    pub fn rule(&self, stored: &mut StoredGame, action: Action) -> Action {
        let (Action::Move(dir, _), Some(entrant)) = (action, self.entrant) else {
            return Action::Redo;
        };
        let (now, row) = (self.race.now(), Row::of(stored.id, stored.version, &stored.head));
        let Some(clock) = self.race.table.lock().clock(entrant, &row, now) else {
            return Action::Redo;
        };
        if row.ply == 0 {
            stored.head.played_at = now;
        }
        Action::Move(dir, Some(u32::try_from(clock - row.time).unwrap_or(u32::MAX)))
    }

    pub fn status(&self, id: Id, head: &Head) -> Racing {
        let (now, row, table) = (self.race.now(), Row::of(id, 0, head), self.race.table.lock());
        Racing {
            race: self.race.id,
            done: self.entrant.is_none_or(|entrant| table.is_done(entrant, &row, now)),
            finished: table.state(now) == RaceState::Finished,
        }
    }

    /// The game's row, to be written with it.
    pub fn edit(&mut self, stored: &StoredGame) -> Option<Edit> {
        self.writing = self.entrant.map(|_| Row::of(stored.id, stored.version + 1, &stored.head));
        Some(Fact::Row(self.writing.clone()?).put(self.race.id))
    }

    pub fn committed(&mut self) {
        self.race.table.lock().learn(self.writing.take().map(Fact::Row));
    }

    /// What is written when the game is deleted.
    pub fn deletion(&self) -> Option<Edit> {
        Some(Fact::Exit(self.entrant?, Exit::Deleted).put(self.race.id))
    }

    pub fn deleted(&self) {
        self.race
            .table
            .lock()
            .learn(self.entrant.map(|entrant| Fact::Exit(entrant, Exit::Deleted)));
    }
}

/// Whether a game with these attachments is an entrant's in a race.
pub fn is_entrants_game(id: Id, attachments: &[Attachment]) -> bool {
    let entry = attachments.iter().find(|attachment| attachment.name() == ENTRY);
    entry.and_then(|entry| unseal::<(Id, Id)>(entry.value())).is_some_and(|(_, game)| game == id)
}

impl Service {
    /// The ids of a game's race and of the entrant's game. `head` is `None` if it is damaged.
    async fn entered(&self, id: Id, head: Option<&Head>) -> Result<Option<(Id, Id)>> {
        if head.is_some_and(|head| head.origin != Origin::ChosenSeed) {
            return Ok(None);
        }
        let value = self.store.attachment(Parent::Game(id), ENTRY).await;
        Ok(value.map_err(|why| self.refusal(why))?.and_then(|bytes| unseal(&bytes)))
    }

    /// [`Entry::status`] for a list of games. A past daily, which may be large, is not loaded.
    pub(crate) async fn racing(&self, id: Id, head: &Head) -> Result<Option<Racing>> {
        let Some((race, _)) = self.entered(id, Some(head)).await? else { return Ok(None) };
        let ends_at = Terms::daily(race).and_then(|day| day.ends_at);
        if ends_at.is_some_and(|end| self.now().as_millisecond() >= end) {
            return Ok(Some(Racing { race, done: true, finished: true }));
        }
        Ok(self.entry(id, Some(head)).await?.map(|entry| entry.status(id, head)))
    }

    pub(crate) async fn entry(&self, id: Id, head: Option<&Head>) -> Result<Option<Entry>> {
        let Some((race, game)) = self.entered(id, head).await? else { return Ok(None) };
        // A repair may bring a game back without its race. It is an ordinary game then.
        let Some(race) = self.find_race(race).await? else { return Ok(None) };
        Ok(Some(Entry { race, entrant: (game == id).then(|| entrant_of(id)), writing: None }))
    }
}
