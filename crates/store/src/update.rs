//! Changes that are applied together or not at all.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use tilefold_protocol::Id;

use crate::{
    codec::seal,
    game::GameWrite,
    record::{Parent, Place, RawRecord, Record, Versioned},
};

/// A store applies all of an update, or refuses all of it.
#[derive(Debug, Clone, Default)]
pub struct Update {
    /// The update is refused unless the game has the version that this write follows.
    pub game: Option<GameWrite>,
    /// Games to delete, with their records.
    pub deletions: Vec<Id>,
    /// Each gets its own version, or the stored version plus one if that is more.
    pub records: Vec<RawRecord>,
    pub conditions: Vec<Condition>,
}

/// What must be true of the store, or the update is refused.
#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    /// The record of this name has this version; 0 if it was never written.
    Record(Parent, String, u64),
    /// The parent's records have this [`revision`](crate::revision).
    Revision(Parent, u64),
    /// The game exists, and has this version if one is given.
    Game(Id, Option<u64>),
}

impl From<GameWrite> for Update {
    fn from(write: GameWrite) -> Update {
        Update { game: Some(write), ..Update::default() }
    }
}

impl Update {
    /// Writes a record whatever is there, or removes it if `value` is `None`.
    pub fn set<T: Record>(&mut self, place: &Place<T>, value: Option<&T>) {
        self.write(place, value, 0);
    }

    /// Like [`Update::set`], on condition that the record is still as it was `found`. Returns the
    /// version that the record will have.
    pub fn replace<T: Record>(&mut self, found: &Versioned<T>, value: Option<&T>) -> u64 {
        self.require(found);
        self.write(&found.place, value, found.version)
    }

    /// Has the update refused if the record is no longer as it was `found`.
    pub fn require<T>(&mut self, found: &Versioned<T>) {
        let Place { parent, name, .. } = &found.place;
        self.conditions.push(Condition::Record(*parent, name.clone(), found.version));
    }

    fn write<T: Record>(&mut self, place: &Place<T>, value: Option<&T>, after: u64) -> u64 {
        let version = (after + 1).max(Timestamp::now().as_millisecond().max(0) as u64);
        let (parent, name) = (place.parent, place.name.clone());
        self.records.push(RawRecord { parent, name, version, value: value.map(seal) });
        version
    }

    pub fn is_empty(&self) -> bool {
        self.game.is_none() && self.deletions.is_empty() && self.records.is_empty()
    }

    /// The update's own conditions, and that each game exists whose records it writes.
    pub fn all_conditions(&self) -> Vec<Condition> {
        let written = self.game.as_ref().map(|write| write.id);
        let mut games = Vec::from_iter(self.games_of_records().filter(|&id| Some(id) != written));
        games.dedup();
        let exist = games.into_iter().map(|id| Condition::Game(id, None));
        self.conditions.iter().cloned().chain(exist).collect()
    }

    pub fn games_of_records(&self) -> impl Iterator<Item = Id> {
        self.records.iter().filter_map(|record| match record.parent {
            Parent::Game(id) => Some(id),
            _ => None,
        })
    }

    /// The games that it writes or deletes.
    pub fn games(&self) -> impl Iterator<Item = Id> {
        self.game.iter().map(|write| write.id).chain(self.deletions.iter().copied())
    }

    /// Every parent that it changes.
    pub fn parents(&self) -> impl Iterator<Item = Parent> {
        self.games().map(Parent::Game).chain(self.records.iter().map(|record| record.parent))
    }

    /// About how much it sends to the store.
    pub fn bytes(&self) -> u64 {
        let chunks = self.game.iter().flat_map(|write| &write.chunks).map(|(_, chunk)| chunk.len());
        let game = chunks.chain(self.game.iter().map(|write| write.head.len())).sum::<usize>();
        game as u64 + self.record_bytes()
    }

    pub fn record_bytes(&self) -> u64 {
        self.records.iter().map(RawRecord::bytes).sum()
    }
}

/// The records that the accepted updates of one commit leave, in order. The last write to a place
/// counts, and a deleted game keeps none.
pub fn final_records<'a>(accepted: &[&'a Update]) -> Vec<&'a RawRecord> {
    let deletions = accepted.iter().flat_map(|update| &update.deletions);
    let deleted: HashSet<Parent> = deletions.map(|&id| Parent::Game(id)).collect();
    let records = accepted.iter().flat_map(|update| &update.records);
    let kept = records.filter(|record| !deleted.contains(&record.parent));
    BTreeMap::from_iter(kept.map(|record| ((record.parent, &record.name), record)))
        .into_values()
        .collect()
}

/// What the updates of one commit change. A store checks every condition against the state before
/// the commit, so an update that depends on an earlier one has to wait for the next commit.
#[derive(Default)]
pub struct CommitPlan {
    games: HashSet<Id>,
    records: HashMap<Parent, HashSet<String>>,
}

impl CommitPlan {
    pub fn changes_game(&self, id: Id) -> bool {
        self.games.contains(&id)
    }

    pub fn changes_record(&self, parent: Parent, name: &str) -> bool {
        self.records.get(&parent).is_some_and(|names| names.contains(name))
    }

    /// Whether the update depends on nothing that the commit changes.
    pub fn admits(&self, update: &Update) -> bool {
        let is_affected = |condition: &Condition| match condition {
            Condition::Record(parent, name, _) => self.changes_record(*parent, name),
            Condition::Revision(parent, _) => self.records.contains_key(parent),
            Condition::Game(id, _) => self.changes_game(*id),
        };
        !update.games().any(|id| self.changes_game(id))
            && !update.all_conditions().iter().any(is_affected)
    }

    pub fn add(&mut self, update: &Update) {
        self.games.extend(update.games());
        for record in &update.records {
            self.records.entry(record.parent).or_default().insert(record.name.clone());
        }
    }
}
