//! What belongs to a key rather than to one game.

use axum::{
    Extension, Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use tilefold_protocol::{
    Code, GameInfo, GameList, ListQuery, Me, NewChannel, Reason, Share, ShareSwitch, Stats,
};

use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{Local, Maker, Player, Query},
    listener::Acceptor,
    permits::Caller,
    qr,
    refused::Answer,
};

pub async fn me(app: Shared, Player(key): Player) -> Answer<Json<Me>> {
    let owner = key.owner();
    let local = app.config.local == Some(owner);
    let public = app.config.public_url.as_ref().map(ToString::to_string);
    let channel = app.service.channel(owner).await?;
    let share = if local { Some(app.sharing.describe(&app.chores, channel).await?) } else { None };
    Ok(Json(Me {
        channel,
        current: app.service.current(channel).await?,
        link_base: share.as_ref().and_then(|share| share.url.clone()).or(public),
        share,
        repair: app.service.store().repair().filter(|_| local),
        read_only: app.service.store().is_read_only(),
    }))
}

/// `me` and then its `current`, in one round trip.
pub async fn game(app: Shared, Player(key): Player) -> Answer<Json<Option<GameInfo>>> {
    let channel = app.service.channel(key.owner()).await?;
    let Some(id) = app.service.current(channel).await? else { return Ok(Json(None)) };
    Ok(Json(Some(app.service.game(id, Some(key.owner()), None).await?)))
}

/// Each call stores a record, so it counts as a new game.
pub async fn new_channel(app: Shared, Maker(key): Maker) -> Answer<Json<NewChannel>> {
    Ok(Json(NewChannel { channel: app.service.new_channel(key.owner()).await? }))
}

pub async fn list(
    app: Shared,
    Player(key): Player,
    caller: Caller,
    Query(query): Query<ListQuery>,
) -> Answer<LongJson<GameList>> {
    // A search reads every note.
    let _permit = match query.search {
        Some(_) => Some(app.pools.downloads.wait(caller, app.config.limits.patience).await?),
        None => None,
    };
    app.chores.json(app.service.list(key.owner(), query).await?).await
}

pub async fn stats(app: Shared, Player(key): Player) -> Answer<Json<Vec<Stats>>> {
    Ok(Json(app.service.stats(key.owner()).await?))
}

pub async fn race_stats(app: Shared, Player(key): Player) -> Answer<Json<Vec<Stats>>> {
    Ok(Json(app.service.race_stats(key.owner()).await?))
}

pub async fn share(
    app: Shared,
    Local(owner): Local,
    Extension(acceptor): Extension<Acceptor>,
    JsonBody(share): JsonBody<ShareSwitch>,
) -> Answer<Json<Share>> {
    let failed = |why| {
        Code::Internal
            .because(format!("cannot listen on the network: {why}"))
            .with(Reason::CannotShare)
    };
    let serve = |listener, stopping| acceptor.spawn(listener, true, stopping);
    app.sharing.switch(share.on, &app.stopping, serve).await.map_err(failed)?;
    Ok(Json(app.sharing.describe(&app.chores, app.service.channel(owner).await?).await?))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QrQuery {
    /// The link.
    text: String,
}

pub async fn qr(app: Shared, Query(query): Query<QrQuery>) -> Answer<Response> {
    let svg = app.chores.run(move || qr::svg(&query.text)).await??;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], svg).into_response())
}
