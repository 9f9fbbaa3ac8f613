//! Making, finding, changing and deleting games.

use axum::{Json, response::NoContent};
use serde::Deserialize;
use tilefold_protocol::{Channel, GameEdit, GameInfo, LobbyGame, NewFork, NewGame, Standing};

use super::created::Created;
use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Maker, PathId, Player, Query, Viewer},
    permits::Caller,
    refused::Answer,
};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct At {
    /// The ply whose position is wanted, if not the last.
    at: Option<usize>,
}

pub async fn create(
    app: Shared,
    Maker(key): Maker,
    JsonBody(new): JsonBody<NewGame>,
) -> Answer<Created> {
    Ok(Created(app.service.create(key.owner(), new).await?))
}

pub async fn fork(
    app: Shared,
    PathId(id): PathId,
    Maker(key): Maker,
    JsonBody(fork): JsonBody<NewFork>,
) -> Answer<Created> {
    Ok(Created(app.service.fork(id, key.owner(), fork).await?))
}

pub async fn read(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    Query(query): Query<At>,
) -> Answer<Json<GameInfo>> {
    Ok(Json(app.service.game(id, viewer, query.at).await?))
}

pub async fn edit(
    app: Shared,
    PathId(id): PathId,
    Player(key): Player,
    JsonBody(edit): JsonBody<GameEdit>,
) -> Answer<Json<GameInfo>> {
    Ok(Json(app.service.edit(id, key.owner(), edit).await?))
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
    Player(key): Player,
    caller: Caller,
    Query(query): Query<Deleting>,
) -> Answer<NoContent> {
    if query.undoable {
        let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
        app.service.delete_undoably(id, key.owner()).await?;
    } else {
        app.service.delete(id, key.owner()).await?;
    }
    Ok(NoContent)
}

pub async fn undelete(
    app: Shared,
    PathId(id): PathId,
    Player(key): Player,
    caller: Caller,
) -> Answer<Json<GameInfo>> {
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    Ok(Json(app.service.undelete(id, key.owner()).await?))
}

pub async fn standing(app: Shared, caller: Caller, PathId(id): PathId) -> Answer<Json<Standing>> {
    // The first request for a large library folds many games. A crowd of watchers takes turns.
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    Ok(Json(app.service.standing(id).await?))
}

pub async fn lobby(app: Shared, caller: Caller) -> Json<Vec<LobbyGame>> {
    Json(app.service.lobby_for(caller.owner).await)
}

pub async fn channel(app: Shared, PathId(channel): PathId) -> Answer<Json<Channel>> {
    Ok(Json(Channel { game: app.service.current(channel).await? }))
}
