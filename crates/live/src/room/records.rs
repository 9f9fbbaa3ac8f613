//! The records that a room holds beside its game: the clock, and the tiles that were taken back.

use tilefold_protocol::{ClockReport, Id};
use tilefold_store::{Error, Parent, Place, Record, Store, Update, Versioned};

use super::{
    reached::UndoneTiles,
    state::RoomState,
    thinking::{StoredClock, Thinking},
};
use crate::error::Result;

pub struct RoomRecords {
    clock: Versioned<StoredClock>,
    undone: UndoneTiles,
}

impl RoomRecords {
    pub async fn read(store: &dyn Store, id: Id) -> Result<RoomRecords> {
        let (clock, undone) = tokio::try_join!(read_or_empty(store, id), read_or_empty(store, id))?;
        Ok(RoomRecords { clock, undone: undone.value.unwrap_or_default() })
    }
}

/// A game is played on without a record that is damaged. `tilefold check` reports the damage.
async fn read_or_empty<T: Record>(store: &dyn Store, id: Id) -> Result<Versioned<T>> {
    let place = || Place::only(Parent::Game(id));
    match store.read(place()).await {
        Err(Error::Damaged(..)) => Ok(place().empty()),
        found => Ok(found?),
    }
}

impl RoomState {
    /// Takes in what was written since the room last read its records.
    pub(crate) fn follow_records(&mut self, RoomRecords { clock, undone }: RoomRecords) {
        undone.0.into_iter().for_each(|(exponent, time)| self.undone.add(exponent, time.into()));
        if let Some(StoredClock { time, running }) = clock.value
            && clock.version > self.clock_version
        {
            self.clock_version = clock.version;
            self.thinking.report(ClockReport { time, running });
            self.announce();
        }
    }

    /// The same for a room that has just been loaded, in which nobody is playing yet.
    pub(crate) fn start_from_records(&mut self, records: RoomRecords) {
        self.follow_records(records);
        self.thinking = Thinking::new(self.clock());
    }

    /// The update that stores a report. It is empty if the report is late, or a referee times the game.
    pub(crate) fn plan_report(&self, ClockReport { time, running }: ClockReport) -> Update {
        let mut update = Update::default();
        if self.referee.is_none() && !self.thinking.is_past(time) {
            let place = Place::only(Parent::Game(self.stored.id));
            update.set(&place, Some(&StoredClock { time, running }));
        }
        update
    }

    /// Has the next write remember a top tile that an undo has taken back.
    pub(super) fn keep_undone(&mut self, exponent: u8, time: u64) {
        self.undone.add(exponent, time);
        let mut update = Update::default();
        update.set(&Place::only(Parent::Game(self.stored.id)), Some(&self.undone));
        self.pending.records.extend(update.records);
    }
}
