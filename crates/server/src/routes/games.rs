//! Making, finding, changing and deleting games.

use axum::{Json, response::NoContent};
use schemars::JsonSchema;
use serde::Deserialize;
use tilefold_protocol::{Channel, GameEdit, GameInfo, LobbyGame, NewFork, NewGame};

use super::created::Created;
use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Maker, PathId, Player, Query, Viewer},
    refused::Answer,
};

#[derive(Deserialize, JsonSchema)]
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

pub async fn delete(app: Shared, PathId(id): PathId, Player(key): Player) -> Answer<NoContent> {
    app.service.delete(id, key.owner()).await?;
    Ok(NoContent)
}

pub async fn lobby(app: Shared) -> Json<Vec<LobbyGame>> {
    Json(app.service.lobby().await)
}

pub async fn channel(app: Shared, PathId(channel): PathId) -> Answer<Json<Channel>> {
    Ok(Json(Channel { game: app.service.current(channel).await? }))
}
