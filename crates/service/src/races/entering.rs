//! Entering a race, and leaving it.

use tilefold_protocol::{Code, GameInfo, Id, NewEntry, Origin, Owner, RaceInfo, Reason};
use tilefold_store::{Parent, StoredGame, Update};

use super::{
    PAGE_ROWS,
    records::{ENTRY, Exit, Fact, Row, entrant_of, game_of, put},
};
use crate::{Result, Service, quota::game_bytes};

/// With no more places left than this, entries are taken one at a time, so that the limit holds.
const LAST_PLACES: usize = 1000;

impl Service {
    /// The key's game in a race, and whether it is new.
    pub async fn enter(&self, id: Id, owner: Owner, new: NewEntry) -> Result<(GameInfo, bool)> {
        let race = self.race(id).await?;
        let is_tight = race.table.lock().places_left() <= LAST_PLACES;
        let _alone = if is_tight { Some(race.entering.lock().await) } else { None };
        let (race, game) = (self.fresh_race(id, Some(owner)).await?, game_of(owner, id));
        let terms = {
            let table = race.table.lock();
            if table.is_removed(entrant_of(game)) {
                let why = Code::NotYours.because("the host has removed this key from the race");
                return Err(why.with(Reason::RemovedFromRace));
            } else if table.rows.contains_key(&entrant_of(game)) {
                None
            } else {
                table.admits_another(race.now())?;
                Some(table.terms.clone())
            }
        };
        let mut is_new = false;
        if let Some(terms) = terms {
            let mut stored =
                StoredGame::new(game, owner, Origin::ChosenSeed, terms.new_game()?, vec![]);
            stored.head.name = new.name.unwrap_or_default();
            stored.head.played_at = race.now();
            let row = Fact::Row(Row::of(game, 1, &stored.head));
            let edits = vec![
                put(Parent::Game(game), ENTRY, &(id, game)),
                row.put(id),
                terms.index(id, owner),
            ];
            self.charge(owner, game_bytes(0)).await?;
            is_new = self.saver.write(Update { write: Some(stored.write_whole()), edits }).await?;
            race.table.lock().learn(is_new.then_some(row));
        }
        match self.game(game, Some(owner), None).await {
            Err(why) if why.code == Code::NotFound => Err(Code::Over
                .because("this key's game in the race was deleted, and there is no second attempt")
                .with(Reason::AttemptDeleted)),
            found => Ok((found?, is_new)),
        }
    }

    /// Ends the key's attempt where it stands.
    pub async fn resign(&self, id: Id, owner: Owner) -> Result<RaceInfo> {
        let (race, entrant) =
            (self.fresh_race(id, Some(owner)).await?, entrant_of(game_of(owner, id)));
        if !race.table.lock().rows.contains_key(&entrant) {
            let why = Code::NotFound.because("this key has not entered the race");
            return Err(why.with(Reason::NotEntered));
        }
        self.record(&race, Fact::Exit(entrant, Exit::Resigned)).await?;
        Ok(race.view(Some(owner), 0, PAGE_ROWS))
    }
}
