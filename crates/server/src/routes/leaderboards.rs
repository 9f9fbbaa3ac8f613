//! Leaderboards, and players' pages.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::request::Parts,
    response::NoContent,
};
use tilefold_protocol::{
    Code, Id, Leaderboard, LeaderboardQuery, NewName, Page, Placings, PlayerPage, Reason,
};

use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{Keyed, Local, Maker, PathId, Query, Viewer},
    refused::{Answer, Refused},
};

/// The `{player}` in the path.
pub struct PlayerId(Id);

impl<S: Send + Sync> FromRequestParts<S> for PlayerId {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<PlayerId> {
        let why = "no player has that id: an id is 20 letters and digits";
        let path = Path::<Id>::from_request_parts(parts, state).await;
        Ok(PlayerId(path.map_err(|_| Code::NotFound.because(why).with(Reason::NoPlayer))?.0))
    }
}

pub async fn read(
    app: Shared,
    Viewer(viewer): Viewer,
    Query(query): Query<LeaderboardQuery>,
    Query(page): Query<Page>,
) -> Answer<LongJson<Leaderboard>> {
    app.chores.json(app.service.leaderboards.get(query, viewer.as_ref(), page).await?).await
}

pub async fn placings(app: Shared, PathId(id): PathId) -> Answer<Json<Placings>> {
    app.service.games.require(id).await?;
    Ok(Json(app.service.leaderboards.placings(id).await?))
}

pub async fn take_off(app: Shared, PathId(id): PathId, Keyed(player): Keyed) -> Answer<NoContent> {
    let asker = Some(&player).filter(|_| !app.config.is_local(player.key));
    app.service.leaderboards.take_off(id, asker).await?;
    Ok(NoContent)
}

pub async fn bar(app: Shared, PlayerId(id): PlayerId, _: Local) -> Answer<NoContent> {
    app.service.leaderboards.bar(id, true).await?;
    Ok(NoContent)
}

pub async fn readmit(app: Shared, PlayerId(id): PlayerId, _: Local) -> Answer<NoContent> {
    app.service.leaderboards.bar(id, false).await?;
    Ok(NoContent)
}

pub async fn player(
    app: Shared,
    PlayerId(id): PlayerId,
    Viewer(viewer): Viewer,
) -> Answer<Json<PlayerPage>> {
    Ok(Json(app.service.leaderboards.player_page(id, viewer.as_ref()).await?))
}

/// A key's first name stores a record, so it counts as a new game.
pub async fn rename(
    app: Shared,
    Maker(player): Maker,
    JsonBody(new): JsonBody<NewName>,
) -> Answer<Json<NewName>> {
    app.service.players.rename(&player, &new.name).await?;
    Ok(Json(new))
}
