//! Entering a race, and leaving it.

use tilefold_live::{Player, Result};
use tilefold_protocol::{Code, GameInfo, Id, NewEntry, RaceInfo, Reason};
use tilefold_store::{NameRange, Parent, StoredGame, Update};

use super::{
    race::{PAGE_ROWS, Race},
    records::{
        DAILY_SEED, Exit, Fact, InRace, ListedRace, ROW, RankedGame, Row, Terms, date_of,
        entrants_of, game_of, public_list_of, race_list_of,
    },
    state::Races,
};
use crate::{
    costs::{BYTES_PER_PLAYER_RECORD, game_bytes},
    labels,
    players::names::{public_id, use_name},
};

/// With no more places left than this, entries are taken one at a time, so that the limit holds.
const LAST_PLACES: usize = 1000;

/// The player's row, if they have entered. Two players who were joined may both have: then it is the
/// row of an attempt that goes on.
fn own_row(race: &Race, player: &Player) -> Option<Row> {
    let (now, scoreboard) = (race.now(), race.scoreboard.lock());
    let rows = entrants_of(player, race.id).into_iter().filter_map(|it| scoreboard.rows.get(&it));
    rows.min_by_key(|row| scoreboard.is_done(row.entrant, row, now)).cloned()
}

/// Adds an entrant's new game to an update, with its facts, which are returned.
pub fn add_entry(race: Id, stored: &StoredGame, update: &mut Update) -> [Fact; 2] {
    let row = Row::of(stored.id, 1, &stored.head);
    let facts = [Fact::Player(row.entrant, public_id(stored.owner)), Fact::Row(row)];
    update.game = Some(stored.write_whole());
    facts.iter().for_each(|fact| fact.write(race, update));
    labels::set(update, stored.id, Some(InRace { race, game: stored.id }));
    facts
}

impl Races {
    /// The player's game in a race, and whether it is new.
    pub async fn enter(&self, id: Id, player: &Player, new: NewEntry) -> Result<(GameInfo, bool)> {
        let race = self.open.get(id).await?;
        let is_tight = race.scoreboard.lock().places_left() <= LAST_PLACES;
        let _alone = if is_tight { Some(race.entering.lock().await) } else { None };
        let plan = || async {
            let mut update = self.open.fresh(id, Some(player)).await?.new_update();
            if let Some(row) = own_row(&race, player) {
                if race.scoreboard.lock().is_removed(row.entrant) {
                    let why =
                        Code::NotYours.because("the host has removed this player from the race");
                    return Err(why.with(Reason::RemovedFromRace));
                }
                return Ok((update, (row.game, None)));
            }
            race.scoreboard.lock().admits_another(race.now())?;
            let game = game_of(player.id, id);
            // A repair may have brought the game back without its row, which its next write renews.
            if self.live.store.version(game).await?.is_some() {
                return Ok((update, (game, None)));
            }
            let terms = self.dealt_terms(&race, &mut update).await?;
            let mut stored = terms.entrants_game(id, player.id, race.now())?;
            stored.head.name =
                use_name(&*self.live.store, player, new.name.clone(), &mut update).await?;
            let facts = add_entry(id, &stored, &mut update);
            update.set(&terms.place_in(race_list_of(player.id), id), Some(&ListedRace(id)));
            if race.scoreboard.lock().is_listed {
                update.set(&terms.place_in(public_list_of(player.id), id), Some(&ListedRace(id)));
            }
            let reserved =
                self.quota.reserve(player, game_bytes(0) + BYTES_PER_PLAYER_RECORD).await?;
            Ok((update, (game, Some((facts, reserved)))))
        };
        let (game, entered) = self.live.transact(plan).await?;
        let is_new = entered.is_some();
        race.scoreboard.lock().learn(entered.into_iter().flat_map(|(facts, _reserved)| facts));
        match self.games.get(game, Some(player), None).await {
            Err(why) if why.code == Code::NotFound => Err(Code::Over
                .because(
                    "this player's game in the race was deleted, and there is no second attempt",
                )
                .with(Reason::AttemptDeleted)),
            found => Ok((found?, is_new)),
        }
    }

    /// The race's terms with the seed that deals it. A daily gets its seed with its first entry.
    async fn dealt_terms(&self, race: &Race, update: &mut Update) -> Result<Terms> {
        let mut terms = race.terms();
        if date_of(race.id).is_none() {
            return Ok(terms);
        }
        // The rows are read first: a first row that comes later brings the seed with it.
        let rows =
            self.live.store.records(Parent::Group(race.id), NameRange::first(ROW, 1)).await?;
        let stored = self.live.store.read(Fact::place(race.id, DAILY_SEED)).await?;
        if let Some(Fact::DailySeed(seed)) = stored.value {
            terms.seed = seed;
        } else if rows.is_empty() {
            terms.seed = self.config.new_seed().0;
            update.replace(&stored, Some(&Fact::DailySeed(terms.seed)));
        }
        Ok(terms)
    }

    /// Ends the player's attempt where it stands.
    pub async fn resign(&self, id: Id, player: &Player) -> Result<RaceInfo> {
        let race = self.open.fresh(id, Some(player)).await?;
        let why = || Code::NotFound.because("this player has not entered the race");
        let row = own_row(&race, player).ok_or_else(|| why().with(Reason::NotEntered))?;
        let (exit, game) = (Fact::Exit(row.entrant, Exit::Resigned), row.game);
        let plan = || async {
            let mut update = self.open.fresh(id, None).await?.new_update();
            exit.write(id, &mut update);
            if race.terms().is_ranked() && self.live.store.version(game).await?.is_some() {
                labels::set(&mut update, game, Some(RankedGame { game, is_given_up: true }));
            }
            Ok((update, ()))
        };
        self.live.transact(plan).await?;
        race.scoreboard.lock().learn([exit]);
        // The result includes the moves that were on their way to the disk.
        if let Some(room) = self.live.rooms.if_open(game) {
            room.flush().await;
        }
        Ok(race.view(Some(player), 0, PAGE_ROWS))
    }
}
