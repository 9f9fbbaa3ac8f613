//! A game's part in a race.

use std::sync::Arc;

use tilefold_live::{Player, Racing, Referee};
use tilefold_protocol::{Action, Id, RaceState};
use tilefold_store::{Command, Head, StoredGame, Update};

use super::{
    race::Race,
    records::{Exit, Fact, Row, entrant_of},
};

pub struct Entry {
    race: Arc<Race>,
    game: Id,
    /// `None` for a second line of play that a restore has put beside the entrant's game.
    entrant: Option<Id>,
    /// The row in the write that is under way.
    writing: Option<Row>,
}

impl Entry {
    pub fn new(race: Arc<Race>, game: Id, is_entrants_game: bool) -> Entry {
        Entry { race, game, entrant: is_entrants_game.then(|| entrant_of(game)), writing: None }
    }

    pub fn is_ranked(&self) -> bool {
        self.race.scoreboard.lock().terms.is_ranked()
    }

    /// Adds what is written when the game is deleted.
    pub fn add_deletion(&self, update: &mut Update) {
        self.deletion().iter().for_each(|fact| fact.write(self.race.id, update));
    }

    pub fn deleted(&self) {
        let exit = self.deletion();
        self.race.scoreboard.lock().learn(exit);
    }

    fn deletion(&self) -> Option<Fact> {
        // A ranked game has nobody to hold up, so one that is brought back can be played on.
        self.entrant.filter(|_| !self.is_ranked()).map(|entrant| Fact::Exit(entrant, Exit::Deleted))
    }
}

impl Referee for Entry {
    /// A move is timed by the server. Undo and redo are blocked.
    fn judge(&self, stored: &mut StoredGame, action: Action) -> Command {
        if self.race.is_deleted() {
            return Command::Play(action);
        }
        let (Action::Move(dir, _), Some(entrant)) = (action, self.entrant) else {
            return Command::Blocked;
        };
        let (now, row) = (self.race.now(), Row::of(stored.id, stored.version, &stored.head));
        let Some(clock) = self.race.scoreboard.lock().clock(entrant, &row, now) else {
            return Command::Blocked;
        };
        if row.ply == 0 {
            stored.head.played_at = now;
        }
        Command::Play(Action::Move(dir, Some(u32::try_from(clock - row.time).unwrap_or(u32::MAX))))
    }

    fn status(&self, head: &Head) -> Option<Racing> {
        let (now, row) = (self.race.now(), Row::of(self.game, 0, head));
        let scoreboard = self.race.scoreboard.lock();
        (!scoreboard.is_deleted).then(|| Racing {
            race: self.race.id,
            done: self.entrant.is_none_or(|entrant| scoreboard.is_done(entrant, &row, now)),
            finished: scoreboard.state(now) == RaceState::Finished,
            ranked: scoreboard.terms.is_ranked(),
        })
    }

    fn shows_board(&self, viewer: Option<&Player>) -> bool {
        self.race.shows_boards(viewer)
    }

    fn add_records(&mut self, stored: &StoredGame, update: &mut Update) {
        let has_row = self.entrant.is_some() && !self.race.is_deleted();
        self.writing = has_row.then(|| Row::of(stored.id, stored.version + 1, &stored.head));
        self.writing.iter().for_each(|row| Fact::Row(row.clone()).write(self.race.id, update));
    }

    fn committed(&mut self) {
        self.race.scoreboard.lock().learn(self.writing.take().map(Fact::Row));
    }
}
