//! Making, finding, changing and deleting games.

use axum::{Json, response::NoContent};
use serde::Deserialize;
use tilefold_protocol::{
    Channel, ClockReport, DeletedGames, GameEdit, GameInfo, GameRank, LobbyGame, NewFork, NewGame,
};

use super::created::Created;
use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{Keyed, Maker, PathId, Query, Viewer},
    permits::Caller,
    refused::{Answer, Refused},
};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct At {
    /// The ply whose position is wanted, if not the last.
    at: Option<usize>,
}

pub async fn create(
    app: Shared,
    Maker(player): Maker,
    JsonBody(new): JsonBody<NewGame>,
) -> Answer<Created> {
    Ok(Created(match new.ranked {
        true => app.service.races.create_ranked(&player, new).await?,
        false => app.service.games.create(&player, new).await?,
    }))
}

pub async fn fork(
    app: Shared,
    PathId(id): PathId,
    Maker(player): Maker,
    JsonBody(fork): JsonBody<NewFork>,
) -> Answer<Created> {
    Ok(Created(app.service.games.fork(id, &player, fork).await?))
}

pub async fn read(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    Query(query): Query<At>,
) -> Answer<Json<GameInfo>> {
    Ok(Json(app.service.games.get(id, viewer.as_ref(), query.at).await?))
}

pub async fn edit(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
    JsonBody(edit): JsonBody<GameEdit>,
) -> Answer<Json<GameInfo>> {
    Ok(Json(app.service.games.edit(id, &player, edit).await?))
}

pub async fn report_clock(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
    JsonBody(report): JsonBody<ClockReport>,
) -> Answer<NoContent> {
    app.service.live.report_clock(id, &player, report).await?;
    Ok(NoContent)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Deleting {
    /// Keeps a copy for an hour, so that the deletion can be undone.
    #[serde(default)]
    undoable: bool,
}

pub async fn delete(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
    caller: Caller,
    Query(query): Query<Deleting>,
) -> Answer<NoContent> {
    let _permit = match query.undoable {
        true => Some(app.pools.downloads.wait(caller, app.config.limits.patience).await?),
        false => None,
    };
    app.service.trash.delete(id, &player, query.undoable).await?;
    Ok(NoContent)
}

pub async fn deleted(app: Shared, Keyed(player): Keyed) -> Answer<LongJson<DeletedGames>> {
    app.chores.json(app.service.trash.list(&player).await?).await
}

pub async fn undelete(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
    caller: Caller,
) -> Answer<Json<GameInfo>> {
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    Ok(Json(app.service.trash.undelete(id, &player).await?))
}

pub async fn rank(app: Shared, caller: Caller, PathId(id): PathId) -> Answer<Json<GameRank>> {
    // The first request for a large library folds many games. A crowd of watchers takes turns.
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    Ok(Json(app.service.library.rank(id).await?))
}

pub async fn lobby(app: Shared, viewer: Result<Viewer, Refused>) -> Json<Vec<LobbyGame>> {
    // A key that cannot be looked up only loses its own game's first place.
    let viewer = viewer.ok().and_then(|Viewer(viewer)| viewer);
    Json(app.service.lobby.list(viewer.as_ref()).await)
}

pub async fn channel(app: Shared, PathId(channel): PathId) -> Answer<Json<Channel>> {
    Ok(Json(Channel { game: app.service.follow_links.game_of_link(channel).await? }))
}
