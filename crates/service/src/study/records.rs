//! What drills and puzzles share: both are records of a player, and both have a limit on their number.

use tilefold_live::{Player, Result};
use tilefold_protocol::Id;
use tilefold_store::{Condition, Parent, Place, Record, Store, Update, revision};

/// A player's records of one type, under any of their owners, and the update that changes them.
pub struct Collection<T> {
    pub items: Vec<(Place<T>, T)>,
    /// It is refused if any of the player's drills or puzzles changes first.
    pub update: Update,
}

impl<T: Record> Collection<T> {
    pub async fn read(store: &dyn Store, player: &Player) -> Result<Collection<T>> {
        let (mut items, mut update) = (Vec::new(), Update::default());
        for parent in Vec::from_iter(player.owners.iter().map(|it| Parent::Group(it.study()))) {
            let records = store.raw_records(parent, "").await?;
            update.conditions.push(Condition::Revision(parent, revision(&records)));
            for record in records.iter().filter(|record| record.is::<T>()) {
                let found = record.decode()?;
                items.extend(found.value.map(|value| (found.place, value)));
            }
        }
        Ok(Collection { items, update })
    }
}

/// Where a new drill or puzzle goes.
pub fn place<T: Record>(player: &Player, id: Id) -> Place<T> {
    Place::new(Parent::Group(player.id.study()), id)
}
