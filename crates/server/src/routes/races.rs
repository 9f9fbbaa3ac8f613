//! Races and the daily.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::request::Parts,
    response::NoContent,
};
use serde::Deserialize;
use tilefold_coach::Rival;
use tilefold_protocol::{
    Code, Daily, GameInfo, Goal, Id, NewEntry, NewRace, NewRaceBot, Owner, Pace, Page, RaceInfo,
    RaceList, Reason, Strength, random_u64,
};
use tilefold_replay::Replay;
use tilefold_rules::Game;

use super::created::{Created, Ensured};
use crate::{
    app::{App, Shared},
    body::JsonBody,
    chores::LongJson,
    extract::{Maker, Player, Query, RaceId, Viewer},
    permits::Caller,
    refused::{Answer, Refused},
    stream::blocking,
};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Day {
    /// YYYY-MM-DD; by default today, by UTC.
    date: Option<String>,
}

/// The `{entrant}` in the path.
pub struct Entrant(Id);

impl<S: Send + Sync> FromRequestParts<S> for Entrant {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Entrant> {
        let path = Path::<(String, Id)>::from_request_parts(parts, state).await;
        let none = |_| Code::NotFound.because("there is no such entrant").with(Reason::NotEntered);
        Ok(Entrant(path.map_err(none)?.0.1))
    }
}

pub async fn create(
    app: Shared,
    Maker(key): Maker,
    JsonBody(new): JsonBody<NewRace>,
) -> Answer<Created<RaceInfo>> {
    Ok(Created(app.service.create_race(key.owner(), new).await?))
}

pub async fn list(
    app: Shared,
    Player(key): Player,
    Query(page): Query<Page>,
) -> Answer<Json<RaceList>> {
    Ok(Json(app.service.races(key.owner(), page).await?))
}

pub async fn read(
    app: Shared,
    RaceId(id): RaceId,
    Viewer(viewer): Viewer,
    Query(page): Query<Page>,
) -> Answer<LongJson<RaceInfo>> {
    app.chores.json(app.service.race_info(id, viewer, page).await?).await
}

pub async fn daily(
    app: Shared,
    Viewer(viewer): Viewer,
    Query(day): Query<Day>,
    Query(page): Query<Page>,
) -> Answer<LongJson<Daily>> {
    let bad =
        |_| Code::BadRequest.because("date must be a day, as YYYY-MM-DD").with(Reason::BadDate);
    let date = day.date.map(|date| date.parse()).transpose().map_err(bad)?;
    app.chores.json(app.service.daily(date, viewer, page).await?).await
}

pub async fn pace(app: Shared, RaceId(id): RaceId) -> Answer<LongJson<Pace>> {
    app.chores.json(app.service.pace(id).await?).await
}

pub async fn enter(
    app: Shared,
    RaceId(id): RaceId,
    Maker(key): Maker,
    JsonBody(new): JsonBody<NewEntry>,
) -> Answer<Ensured<GameInfo>> {
    let (it, is_new) = app.service.enter(id, key.owner(), new).await?;
    Ok(Ensured { it, is_new })
}

pub async fn remove(
    app: Shared,
    RaceId(id): RaceId,
    Entrant(entrant): Entrant,
    Player(key): Player,
) -> Answer<NoContent> {
    app.service.remove_entrant(id, key.owner(), entrant).await?;
    Ok(NoContent)
}

pub async fn resign(
    app: Shared,
    RaceId(id): RaceId,
    Player(key): Player,
) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.resign(id, key.owner()).await?))
}

pub async fn start(app: Shared, RaceId(id): RaceId, Player(key): Player) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.start_race(id, key.owner()).await?))
}

pub async fn finish(
    app: Shared,
    RaceId(id): RaceId,
    Player(key): Player,
) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.finish_race(id, key.owner()).await?))
}

pub async fn bot(
    app: Shared,
    caller: Caller,
    RaceId(id): RaceId,
    Maker(key): Maker,
    JsonBody(bot): JsonBody<NewRaceBot>,
) -> Answer<Created<RaceInfo>> {
    Ok(Created(add_bot(&app, caller, id, key.owner(), bot.strength).await?))
}

/// The last race's bots come along. People do by entering, once their sockets have told them.
pub async fn rematch(
    app: Shared,
    caller: Caller,
    RaceId(id): RaceId,
    Maker(key): Maker,
) -> Answer<Ensured<RaceInfo>> {
    let (mut next, is_new) = app.service.rematch(id, key.owner()).await?;
    let last = app.service.race_info(id, None, Page::FIRST).await?;
    for strength in last.standings.iter().filter_map(|row| row.bot).filter(|_| is_new) {
        // The race is made, and its host can add a bot that could not come.
        next = add_bot(&app, caller, next.id, key.owner(), strength).await.unwrap_or(next);
    }
    Ok(Ensured { it: next, is_new })
}

async fn add_bot(
    app: &App,
    caller: Caller,
    race: Id,
    host: Owner,
    strength: Strength,
) -> Answer<RaceInfo> {
    let permit = app.pools.renders.wait(caller, app.config.limits.patience).await?;
    let (game, goal) = app.service.game_for_bot(race, host).await?;
    let rival = match strength {
        Strength::Easy => Some(Rival::EASY),
        Strength::Medium => Some(Rival::MEDIUM),
        Strength::Hard => Some(Rival::HARD),
        Strength::Ghost => None,
    };
    let played = match rival {
        Some(rival) => blocking(move || (play_rival(rival, game, goal), permit).0).await?,
        None => app.service.ghost(race, host).await?,
    };
    Ok(app.service.add_bot(race, host, strength, played).await?)
}

fn play_rival(rival: Rival, mut game: Game, goal: Option<Goal>) -> Replay {
    let ms = rival.play(&mut game, random_u64(), |game, time| match goal {
        Some(Goal::Tile(tile)) => 1 << game.position().cells.top() >= tile,
        Some(Goal::Seconds(seconds)) => time >= seconds * 1000,
        None => false,
    });
    Replay { ms, ..Replay::new(game) }
}
