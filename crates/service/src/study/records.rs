//! What drills and puzzles share: both are records of a player, and both have a limit on their number.

use tilefold_live::{Player, Result};
use tilefold_protocol::Id;
use tilefold_store::{Condition, Parent, Place, Record, Store, Update, revision};

/// Beyond this many removed records, new ones take their places, so that a group stays small.
const MAX_REMOVED: usize = 100;

/// A player's records of one type, under any of their owners, and the update that changes them.
pub struct Collection<T> {
    pub items: Vec<(Place<T>, T)>,
    /// It is refused if any of the player's drills or puzzles changes first.
    pub update: Update,
    /// The group that new records go into, and the places there whose records were removed.
    own: Parent,
    removed: Vec<Place<T>>,
}

impl<T: Record> Collection<T> {
    pub async fn read(store: &dyn Store, player: &Player) -> Result<Collection<T>> {
        let (mut items, mut removed, mut update) = (Vec::new(), Vec::new(), Update::default());
        let own = Parent::Group(player.id.study());
        for parent in Vec::from_iter(player.owners.iter().map(|it| Parent::Group(it.study()))) {
            let records = store.raw_records(parent, "").await?;
            update.conditions.push(Condition::Revision(parent, revision(&records)));
            for record in records.iter().filter(|record| record.is::<T>()) {
                let found = record.decode()?;
                match found.value {
                    Some(value) => items.push((found.place, value)),
                    None => removed.extend((parent == own).then_some(found.place)),
                }
            }
        }
        Ok(Collection { items, update, own, removed })
    }

    pub fn is_own(&self, place: &Place<T>) -> bool {
        place.parent == self.own
    }

    /// Writes a new record. `fresh_id` names it, unless it takes a removed record's place.
    pub fn add(&mut self, value: &T, fresh_id: Id) {
        let reused = (self.removed.len() > MAX_REMOVED).then(|| self.removed.pop()).flatten();
        self.update.set(&reused.unwrap_or_else(|| Place::new(self.own, fresh_id)), Some(value));
    }
}
