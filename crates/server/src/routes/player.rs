//! What belongs to a key rather than to one game.

use axum::Json;
use tilefold_protocol::{Code, GameList, ListQuery, Me, Share, Stats};

use super::Shared;
use crate::{
    extract::{JsonBody, Local, Player, Query},
    refused::Answer,
};

pub async fn me(app: Shared, Player(key): Player) -> Answer<Json<Me>> {
    let owner = key.owner();
    let local = app.config.local == Some(owner);
    let public = app.config.public_url.as_ref().map(ToString::to_string);
    Ok(Json(Me {
        channel: owner.channel(),
        current: app.service.current(owner.channel()).await?,
        link_base: app.sharing.url().filter(|_| local).or(public),
        share: local.then(|| app.sharing.describe(owner)),
        repair: app.service.store().repair().filter(|_| local),
        read_only: app.service.store().is_read_only(),
    }))
}

pub async fn list(
    app: Shared,
    Player(key): Player,
    Query(query): Query<ListQuery>,
) -> Answer<Json<GameList>> {
    Ok(Json(app.service.list(key.owner(), query).await?))
}

pub async fn stats(app: Shared, Player(key): Player) -> Answer<Json<Vec<Stats>>> {
    Ok(Json(app.service.stats(key.owner()).await?))
}

pub async fn share(
    app: Shared,
    Local(owner): Local,
    JsonBody(share): JsonBody<Share>,
) -> Answer<Json<Share>> {
    let failed = |why| Code::Internal.because(format!("cannot listen on the network: {why}"));
    app.sharing.switch(&app, share.on).await.map_err(failed)?;
    Ok(Json(app.sharing.describe(owner)))
}
