//! Races and the daily.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::request::Parts,
    response::NoContent,
};
use serde::Deserialize;
use tilefold_protocol::{
    Code, Daily, GameInfo, Id, ListedRaces, NewEntry, NewRace, NewRaceBot, Pace, Page, RaceInfo,
    RaceList, Reason,
};

use super::created::{Created, Ensured};
use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{Keyed, Maker, Query, RaceId, Viewer},
    permits::Caller,
    refused::{Answer, Refused},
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
    Maker(player): Maker,
    JsonBody(new): JsonBody<NewRace>,
) -> Answer<Created<RaceInfo>> {
    Ok(Created(app.service.races.create(&player, new).await?))
}

pub async fn list(
    app: Shared,
    Keyed(player): Keyed,
    Query(page): Query<Page>,
) -> Answer<Json<RaceList>> {
    Ok(Json(app.service.races.list(&player, page).await?))
}

pub async fn listed(app: Shared, Viewer(viewer): Viewer) -> Answer<LongJson<ListedRaces>> {
    app.chores.json(app.service.races.listed(viewer.as_ref()).await?).await
}

pub async fn read(
    app: Shared,
    RaceId(id): RaceId,
    Viewer(viewer): Viewer,
    Query(page): Query<Page>,
) -> Answer<LongJson<RaceInfo>> {
    app.chores.json(app.service.races.get(id, viewer.as_ref(), page).await?).await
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
    app.chores.json(app.service.races.daily(date, viewer.as_ref(), page).await?).await
}

pub async fn pace(app: Shared, RaceId(id): RaceId) -> Answer<LongJson<Pace>> {
    app.chores.json(app.service.races.pace(id).await?).await
}

pub async fn enter(
    app: Shared,
    RaceId(id): RaceId,
    Maker(player): Maker,
    JsonBody(new): JsonBody<NewEntry>,
) -> Answer<Ensured<GameInfo>> {
    let (it, is_new) = app.service.races.enter(id, &player, new).await?;
    Ok(Ensured { it, is_new })
}

pub async fn remove(
    app: Shared,
    RaceId(id): RaceId,
    Entrant(entrant): Entrant,
    Keyed(player): Keyed,
) -> Answer<NoContent> {
    app.service.races.remove_entrant(id, &player, entrant).await?;
    Ok(NoContent)
}

pub async fn resign(
    app: Shared,
    RaceId(id): RaceId,
    Keyed(player): Keyed,
) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.races.resign(id, &player).await?))
}

pub async fn start(
    app: Shared,
    RaceId(id): RaceId,
    Keyed(player): Keyed,
) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.races.start(id, &player).await?))
}

pub async fn finish(
    app: Shared,
    RaceId(id): RaceId,
    Keyed(player): Keyed,
) -> Answer<Json<RaceInfo>> {
    Ok(Json(app.service.races.finish(id, &player).await?))
}

pub async fn bot(
    app: Shared,
    caller: Caller,
    RaceId(id): RaceId,
    Maker(player): Maker,
    JsonBody(bot): JsonBody<NewRaceBot>,
) -> Answer<Created<RaceInfo>> {
    let permit = app.pools.renders.wait(caller, app.config.limits.patience).await?;
    Ok(Created(app.service.races.add_bot(id, &player, bot.strength, permit.into()).await?))
}

/// The last race's bots come along. People do by entering, once their sockets have told them.
pub async fn rematch(
    app: Shared,
    caller: Caller,
    RaceId(id): RaceId,
    Maker(player): Maker,
) -> Answer<Ensured<RaceInfo>> {
    let permit = app.pools.renders.wait(caller, app.config.limits.patience);
    let (it, is_new) = app.service.races.rematch(id, &player, permit).await?;
    Ok(Ensured { it, is_new })
}

pub async fn delete(app: Shared, RaceId(id): RaceId, Keyed(player): Keyed) -> Answer<NoContent> {
    app.service.races.delete(id, &player).await?;
    Ok(NoContent)
}
