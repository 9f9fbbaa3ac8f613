//! What the library's questions are answered from.

use std::sync::Arc;

use tilefold_live::Live;

use super::indexes::Indexes;
use crate::{notes::Notes, players::Players, races::open::OpenRaces};

pub struct Library {
    pub(super) live: Arc<Live>,
    pub(super) indexes: Arc<Indexes>,
    pub(super) players: Arc<Players>,
    pub(super) notes: Arc<Notes>,
    pub(super) open_races: Arc<OpenRaces>,
}

impl Library {
    pub(crate) fn new(
        live: &Arc<Live>,
        indexes: &Arc<Indexes>,
        players: &Arc<Players>,
        notes: &Arc<Notes>,
        open_races: &Arc<OpenRaces>,
    ) -> Library {
        Library {
            live: live.clone(),
            indexes: indexes.clone(),
            players: players.clone(),
            notes: notes.clone(),
            open_races: open_races.clone(),
        }
    }
}
