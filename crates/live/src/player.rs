//! Who asks.

use std::sync::Arc;

use tilefold_protocol::Owner;

/// Whoever owns a library, as one of their keys shows them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    /// The owner of the player's new games and records.
    pub id: Owner,
    /// `id`, and then the id of every player who has been joined to this one. Joining moves no game
    /// and no record, so what a player has lies under any of these.
    pub owners: Arc<[Owner]>,
    /// The hash of the key that asks.
    pub key: Owner,
}

impl Player {
    /// The player of a key that was never paired.
    pub fn alone(key: Owner) -> Player {
        Player { id: key, owners: [key].into(), key }
    }

    pub fn owns(&self, owner: Owner) -> bool {
        self.owners.contains(&owner)
    }
}
