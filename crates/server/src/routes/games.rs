//! Making, finding, changing and deleting games.

use axum::{Json, http::StatusCode};
use serde::Deserialize;
use tilefold_protocol::{Channel, GameEdit, GameInfo, LobbyGame, NewFork, NewGame};

use super::Shared;
use crate::{
    extract::{JsonBody, Maker, PathId, Player, Query, Viewer},
    refused::Answer,
};

pub type Created = Answer<(StatusCode, Json<GameInfo>)>;

pub fn created(game: GameInfo) -> Created {
    Ok((StatusCode::CREATED, Json(game)))
}

#[derive(Deserialize)]
pub struct At {
    at: Option<usize>,
}

pub async fn create(app: Shared, Maker(key): Maker, JsonBody(new): JsonBody<NewGame>) -> Created {
    created(app.service.create(key.owner(), new).await?)
}

pub async fn fork(
    app: Shared,
    PathId(id): PathId,
    Maker(key): Maker,
    JsonBody(fork): JsonBody<NewFork>,
) -> Created {
    created(app.service.fork(id, key.owner(), fork).await?)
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

pub async fn delete(app: Shared, PathId(id): PathId, Player(key): Player) -> Answer<StatusCode> {
    app.service.delete(id, key.owner()).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn lobby(app: Shared) -> Json<Vec<LobbyGame>> {
    Json(app.service.lobby().await)
}

pub async fn channel(app: Shared, PathId(channel): PathId) -> Answer<Json<Channel>> {
    Ok(Json(Channel { game: app.service.current(channel).await? }))
}
