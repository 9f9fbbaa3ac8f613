//! Adding bots to a live race, and removing them.

use std::sync::Arc;

use tilefold_coach::Rival;
use tilefold_live::{Player, Result, offload};
use tilefold_protocol::{Code, Goal, Id, Origin, RaceInfo, Reason, Strength};
use tilefold_replay::Replay;
use tilefold_rules::{Game, Seed};
use tilefold_store::{RawRecord, StoredGame};
use tokio::task::spawn_blocking;

use super::{
    race::{PAGE_ROWS, Race},
    records::{Fact, Row, Terms, bots_of},
    state::Races,
};
use crate::{
    costs::game_bytes,
    library::row::{Category, Facet, Order},
};

/// Each bot's whole game is in memory for as long as its race is.
const MAX_BOTS: usize = 8;
const MAX_BOT_MOVES: usize = 100_000;

fn admits_bot(race: &Race) -> Result<()> {
    let scoreboard = race.scoreboard.lock();
    scoreboard.require_live()?;
    if scoreboard.order.len() - scoreboard.people().count() >= MAX_BOTS {
        let why = Code::Over.because(format!("the limit is {MAX_BOTS} bots in a race"));
        return Err(why.with(Reason::RaceFull { limit: MAX_BOTS }));
    }
    scoreboard.admits_another(race.now())
}

fn rival(strength: Strength) -> Option<Rival> {
    match strength {
        Strength::Easy => Some(Rival::EASY),
        Strength::Medium => Some(Rival::MEDIUM),
        Strength::Hard => Some(Rival::HARD),
        Strength::Ghost => None,
    }
}

/// `seed` decides the bot's slips and pace.
fn play(rival: Rival, mut game: Game, goal: Option<Goal>, seed: Seed) -> Replay {
    let ms = rival.play(&mut game, seed.0, |game, time| match goal {
        Some(Goal::Tile(tile)) => 1 << game.position().cells.top() >= tile,
        Some(Goal::Seconds(seconds)) => time >= seconds * 1000,
        None => false,
    });
    Replay { ms, ..Replay::new(game) }
}

impl Races {
    /// Plays the bot's whole game, and enters it to be shown at the pace of its times. `permit` is
    /// held while the bot thinks, which goes on even if the caller leaves.
    pub async fn add_bot(
        &self,
        id: Id,
        host: &Player,
        strength: Strength,
        permit: Arc<impl Send + Sync + 'static>,
    ) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        admits_bot(&race)?;
        let terms = race.terms();
        let played = match rival(strength) {
            Some(rival) => {
                let (game, seed) = (terms.new_game()?, self.config.new_seed());
                let play = spawn_blocking(move || (play(rival, game, terms.goal, seed), permit).0);
                play.await.map_err(|why| Code::Internal.because(why))?
            }
            None => self.ghost(&terms, host).await?,
        };
        let (moves, start) = (played.game.ply(), played.game.position_at(0));
        let (game, owner) = (self.config.new_id(), bots_of(host).id);
        let mut stored = StoredGame::new(game, owner, Origin::Bot, played.game, played.ms);
        stored.head.played_at = race.now();
        let row = Fact::Row(Row {
            score: start.score,
            ply: 0,
            time: 0,
            cells: start.cells.to_string(),
            over: false,
            bot: Some(strength),
            ..Row::of(game, 1, &stored.head)
        });
        let write = offload(moves, move || stored.write_whole()).await;
        let _alone = race.entering.lock().await;
        let plan = || async {
            let mut update = self.open.fresh(id, None).await?.new_update();
            admits_bot(&race)?;
            update.game = Some(write.clone());
            row.write(id, &mut update);
            let records: Vec<RawRecord> = update.records.clone();
            Ok((update, (records, self.quota.reserve(host, game_bytes(moves)).await?)))
        };
        let (records, _) = self.live.transact(plan).await?;
        self.open.learn(&race, records).await?;
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    /// The host's best game that counts, with the race's rules and size.
    async fn ghost(&self, terms: &Terms, host: &Player) -> Result<Replay> {
        let best = {
            let library = self.indexes.of(host).await?;
            let of_kind =
                |it: &Facet| (it.kind, it.category) == ((terms.rules, terms.size), Category::Own);
            let games = library.index.select(Order::Score, of_kind);
            let playable = games.unordered().filter(|row| (1..=MAX_BOT_MOVES).contains(&row.ply()));
            playable.max_by_key(|row| row.key(Order::Score)).map(|row| row.id)
        };
        let why = Code::NotFound.because("this player has no game with these rules and size");
        self.games.replay(best.ok_or(why.with(Reason::NoBestGame))?, Some(host)).await
    }

    /// The bot's row and its game go together.
    pub(super) async fn remove_bot(&self, race: &Race, row: &Row) -> Result<()> {
        let plan = || async {
            let mut update = self.open.fresh(race.id, None).await?.new_update();
            update.deletions.push(row.game);
            update.set(&Row::place(race.id, row.entrant), None);
            Ok((update, ()))
        };
        self.live.transact(plan).await?;
        race.scoreboard.lock().remove_bot(row.entrant);
        Ok(())
    }
}
