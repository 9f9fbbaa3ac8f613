//! What a host does: making a race, adding bots, starting, finishing, removing, and the rematch.

use std::sync::Arc;

use tilefold_protocol::{
    Code, Goal, Id, Key, MAX_TITLE_CHARS, NewRace, Origin, Owner, Page, RaceInfo, RaceState,
    Reason, Strength, random_u64,
};
use tilefold_replay::Replay;
use tilefold_rules::{Game, Seed, WINNING_EXPONENT};
use tilefold_store::{Edit, StoredGame, Update};

use super::{
    PAGE_ROWS, Race,
    records::{Challenge, DAY_MS, Exit, Fact, Row, Terms},
};
use crate::{
    Result, Service,
    library::{Facet, Order, Tally},
    offload,
    quota::game_bytes,
    rights::Act,
};

const COUNTDOWN_MS: i64 = 3000;
const OPEN_FOR_MS: i64 = 7 * DAY_MS;
const MAX_SECONDS: u64 = 86_400;

/// Each bot's whole game is in memory for as long as its race is.
const MAX_BOTS: usize = 8;
const MAX_BOT_MOVES: usize = 100_000;

fn check_goal(terms: &Terms) -> Result<()> {
    let start = terms.new_game()?.position().cells;
    // Any game may start with a 4. A board holds no more than one tile of each size from 4 up.
    let lowest = start.top().max(2) + 1;
    let most = match terms.rules.ends_at_win() {
        true => WINNING_EXPONENT,
        false => 35,
    };
    let highest = most.min((terms.size.cells() as u8 + 1).max(lowest));
    let why = match terms.goal {
        Some(Goal::Seconds(seconds)) if !(1..=MAX_SECONDS).contains(&seconds) => {
            format!("the goal's seconds must be from 1 to {MAX_SECONDS}")
        }
        Some(Goal::Tile(tile)) if !(lowest..=highest).any(|exponent| 1 << exponent == tile) => {
            let (lowest, highest) = (1u64 << lowest, 1u64 << highest);
            format!(
                "the goal's tile must be a power of two from {lowest} to {highest} in this race"
            )
        }
        _ => return Ok(()),
    };
    Err(Code::BadRequest.because(why).with(Reason::BadGoal))
}

fn require_live(race: &Race) -> Result<()> {
    let why = || Code::BadRequest.because("that needs a live race").with(Reason::NotLive);
    race.table.lock().terms.live.then_some(()).ok_or_else(why)
}

fn admits_bot(race: &Race) -> Result<()> {
    require_live(race)?;
    let table = race.table.lock();
    if table.order.len() - table.people().count() >= MAX_BOTS {
        let why = Code::Over.because(format!("the limit is {MAX_BOTS} bots in a race"));
        return Err(why.with(Reason::RaceFull { limit: MAX_BOTS }));
    }
    table.admits_another(race.now())
}

impl Service {
    pub async fn create_race(&self, host: Owner, new: NewRace) -> Result<RaceInfo> {
        self.create_race_as(Id::random(), Seed(random_u64()), host, new).await
    }

    /// [`Service::create_race`], with an id that is not in use and a seed of the caller's choice.
    pub async fn create_race_as(
        &self,
        id: Id,
        seed: Seed,
        host: Owner,
        new: NewRace,
    ) -> Result<RaceInfo> {
        let (title, created_at) = (new.title.unwrap_or_default(), self.now().as_millisecond());
        if title.chars().count() > MAX_TITLE_CHARS {
            let why = format!("the title is over the limit of {MAX_TITLE_CHARS} characters");
            let reason = Reason::TitleTooLong { limit: MAX_TITLE_CHARS };
            return Err(Code::BadRequest.because(why).with(reason));
        }
        let mut terms = Terms {
            host: Some(host),
            title,
            rules: new.rules,
            size: new.size,
            start: None,
            start_score: 0,
            seed: seed.0,
            secret: Key::random().owner(),
            goal: new.goal,
            live: new.live,
            created_at,
            ends_at: (!new.live).then_some(created_at + OPEN_FOR_MS),
            challenge: None,
        };
        if let Some(from) = new.from {
            let room = self.room(from).await?;
            let state = room.lock();
            state.access(Some(host)).require(Act::Challenge)?;
            let head = &state.stored.head;
            (terms.rules, terms.size) = (head.rules, head.size);
            (terms.start, terms.start_score) = (head.start.clone(), head.start_score);
            terms.seed = head.seed.unwrap_or(terms.seed);
            terms.challenge = Some(Challenge::of(&state.stored));
        }
        check_goal(&terms)?;
        self.charge(host, game_bytes(0)).await?;
        self.write_edits(vec![terms.index(id, host), Fact::Terms(terms).put(id)]).await?;
        self.race_info(id, Some(host), Page::FIRST).await
    }

    /// Starts the countdown of a live race, unless it has been started.
    pub async fn start_race(&self, id: Id, host: Owner) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        require_live(&race)?;
        let _no_entry = race.entering.lock().await;
        let is_started = {
            let table = race.table.lock();
            if table.state(race.now()) == RaceState::Finished {
                return Err(Code::Over
                    .because("this race has finished")
                    .with(Reason::RaceFinished));
            } else if table.people().next().is_none() {
                let why = Code::BadRequest.because("nobody has entered the race yet");
                return Err(why.with(Reason::NoEntrants));
            }
            table.starts_at.is_some()
        };
        if !is_started {
            self.record(&race, Fact::Start(race.now() + COUNTDOWN_MS)).await?;
        }
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    pub async fn finish_race(&self, id: Id, host: Owner) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        if race.table.lock().state(race.now()) != RaceState::Finished {
            self.record(&race, Fact::Finish(race.now())).await?;
        }
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    /// The entrant keeps their game, but has no row, and can neither move nor enter again.
    pub async fn remove_entrant(&self, id: Id, host: Owner, entrant: Id) -> Result<()> {
        let race = self.hosted(id, host).await?;
        if !race.table.lock().rows.contains_key(&entrant) {
            let why = Code::NotFound.because(format!("the race has no entrant {entrant}"));
            return Err(why.with(Reason::NotEntered));
        }
        self.record(&race, Fact::Exit(entrant, Exit::Removed)).await
    }

    /// The race that follows a finished one, with new tiles, and whether it is new.
    pub async fn rematch(&self, id: Id, host: Owner) -> Result<(RaceInfo, bool)> {
        let race = self.hosted(id, host).await?;
        let _alone = race.entering.lock().await;
        let (last, known) = {
            let table = race.table.lock();
            if table.state(race.now()) != RaceState::Finished {
                let why = Code::BadRequest.because("a rematch needs a race that has finished");
                return Err(why.with(Reason::RaceNotFinished));
            }
            (table.terms.clone(), table.rematch)
        };
        // All of it is derived, so two servers that are asked at once make the same race.
        let (next, secret) = (last.secret.derive(b"rematch"), secret_for(last.secret, b"secret"));
        if known.is_none() {
            let created_at = race.now();
            let seed =
                u64::from_le_bytes(std::array::from_fn(|i| secret_for(secret, b"seed").0[i]));
            let ends_at = last.ends_at.map(|_| created_at + OPEN_FOR_MS);
            let terms = Terms { seed, secret, created_at, ends_at, challenge: None, ..last };
            self.charge(host, game_bytes(0)).await?;
            let (index, link) = (terms.index(next, host), Fact::Rematch(next));
            self.write_edits(vec![index, Fact::Terms(terms).put(next), link.put(id)]).await?;
            race.table.lock().learn([link]);
        }
        Ok((self.race_info(next, Some(host), Page::FIRST).await?, known.is_none()))
    }

    /// The game for a bot to play, if the race takes one. It holds the seed: show it to nobody.
    pub async fn game_for_bot(&self, id: Id, host: Owner) -> Result<(Game, Option<Goal>)> {
        let race = self.hosted(id, host).await?;
        admits_bot(&race)?;
        let terms = &race.table.lock().terms;
        Ok((terms.new_game()?, terms.goal))
    }

    /// The host's best game that counts, with the race's rules and size.
    pub async fn ghost(&self, id: Id, host: Owner) -> Result<Replay> {
        let terms = self.hosted(id, host).await?.table.lock().terms.clone();
        let best = {
            let library = self.library(host).await?;
            let of_kind =
                |it: &Facet| (it.kind, it.tally) == ((terms.rules, terms.size), Tally::Own);
            let games = library.index.select(Order::Score, of_kind);
            let playable = games.unordered().filter(|row| (1..=MAX_BOT_MOVES).contains(&row.ply()));
            playable.max_by_key(|row| row.key(Order::Score)).map(|row| row.id)
        };
        let why = Code::NotFound.because("this key has played no game with these rules and size");
        let best = best.ok_or(why.with(Reason::NoBestGame))?;
        self.replay(best, Some(host)).await
    }

    /// Enters a game that is played already, to be shown at the pace of its times.
    pub async fn add_bot(
        &self,
        id: Id,
        host: Owner,
        bot: Strength,
        played: Replay,
    ) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        let _alone = race.entering.lock().await;
        admits_bot(&race)?;
        let (owner, size) = (race.table.lock().terms.secret, played.game.ply());
        self.charge(host, game_bytes(size)).await?;
        let start = played.game.position_at(0);
        let mut stored = StoredGame::new(Id::random(), owner, Origin::Bot, played.game, played.ms);
        stored.head.played_at = race.now();
        let row = Fact::Row(Row {
            score: start.score,
            ply: 0,
            time: 0,
            cells: start.cells.to_string(),
            over: false,
            bot: Some(bot),
            ..Row::of(stored.id, 1, &stored.head)
        });
        let write = offload(size, move || stored.write_whole()).await;
        self.saver.write(Update { write: Some(write), edits: vec![row.put(id)] }).await?;
        self.learn(&race, vec![row]).await?;
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    async fn hosted(&self, id: Id, host: Owner) -> Result<Arc<Race>> {
        let race = self.fresh_race(id, None).await?;
        let is_host = race.table.lock().terms.host == Some(host);
        let why =
            || Code::NotYours.because("only the race's host may do that").with(Reason::HostOnly);
        is_host.then_some(race).ok_or_else(why)
    }

    pub(super) async fn record(&self, race: &Race, fact: Fact) -> Result<()> {
        self.write_edits(vec![fact.put(race.id)]).await?;
        race.table.lock().learn([fact]);
        Ok(())
    }

    async fn write_edits(&self, edits: Vec<Edit>) -> Result<()> {
        self.saver.write(Update::from(edits)).await.map(drop)
    }
}

/// Another secret, from which `secret` cannot be worked out.
fn secret_for(secret: Owner, purpose: &[u8]) -> Owner {
    secret.derive(purpose).as_str().parse::<Key>().expect("an id is long enough").owner()
}
