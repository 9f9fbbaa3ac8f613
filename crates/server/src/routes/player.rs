//! What belongs to a player rather than to one game.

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
    extract::{Keyed, Local, Maker, Query},
    listener::Acceptor,
    permits::Caller,
    qr,
    refused::Answer,
};

pub async fn me(app: Shared, Keyed(player): Keyed) -> Answer<Json<Me>> {
    let (local, data_folder) = (app.config.is_local(player.key), app.config.data_folder.as_ref());
    let public = app.config.public_url.as_ref().map(ToString::to_string);
    let channel = app.service.follow_links.link_of(&player).await?;
    let share = if local { Some(app.sharing.describe(&app.chores, channel).await?) } else { None };
    // The page needs the rest to start, even if the name is damaged.
    let name = app.service.players.name(&player).await.ok().filter(|name| !name.is_empty());
    Ok(Json(Me {
        player: Some(tilefold_service::public_id(player.id)),
        name,
        channel,
        current: app.service.follow_links.current_game(&player).await?,
        link_base: share.as_ref().and_then(|share| share.url.clone()).or(public),
        share,
        repair: data_folder.and_then(|sled| sled.repair()).filter(|_| local),
        read_only: data_folder.is_some_and(|sled| sled.is_read_only()),
    }))
}

/// `me` and then its `current`, in one round trip.
pub async fn game(app: Shared, Keyed(player): Keyed) -> Answer<Json<Option<GameInfo>>> {
    let current = app.service.follow_links.current_game(&player).await?;
    let Some(id) = current else { return Ok(Json(None)) };
    Ok(Json(Some(app.service.games.get(id, Some(&player), None).await?)))
}

/// Each call stores a record, so it counts as a new game.
pub async fn new_channel(app: Shared, Maker(player): Maker) -> Answer<Json<NewChannel>> {
    Ok(Json(NewChannel { channel: app.service.follow_links.replace_link(&player).await? }))
}

pub async fn list(
    app: Shared,
    Keyed(player): Keyed,
    caller: Caller,
    Query(query): Query<ListQuery>,
) -> Answer<LongJson<GameList>> {
    // A search reads every note.
    let _permit = match query.search {
        Some(_) => Some(app.pools.downloads.wait(caller, app.config.limits.patience).await?),
        None => None,
    };
    app.chores.json(app.service.library.list(&player, query).await?).await
}

pub async fn bests(app: Shared, Keyed(player): Keyed) -> Answer<Json<Vec<Stats>>> {
    Ok(Json(app.service.library.bests(&player).await?))
}

pub async fn race_bests(app: Shared, Keyed(player): Keyed) -> Answer<Json<Vec<Stats>>> {
    Ok(Json(app.service.library.race_bests(&player).await?))
}

pub async fn share(
    app: Shared,
    Local(key): Local,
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
    if let Some(keep) = if share.on { share.keep } else { Some(false) } {
        app.sharing.keep(keep).await?;
    }
    let player = app.service.players.of_key(key).await?;
    let link = app.service.follow_links.link_of(&player).await?;
    Ok(Json(app.sharing.describe(&app.chores, link).await?))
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
