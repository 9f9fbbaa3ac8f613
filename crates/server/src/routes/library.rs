//! Files that come into a library, several games that go out, and a player's progress.

use std::io;

use axum::{
    Json,
    extract::Request,
    http::header,
    response::{IntoResponse, Response},
};
use tilefold_export::{archive_name, write_archive};
use tilefold_protocol::{
    ImportOptions, Imported, NewArchive, PlayerProgress, Preview, ProgressQuery, Refusal,
};
use tilefold_replay::Replay;
use tokio::runtime::Handle;

use super::{created::Created, download::attachment};
use crate::{
    app::Shared,
    body::{JsonBody, Upload},
    chores::LongJson,
    extract::{Bearer, Keyed, Maker, Query},
    permits::{Caller, Permit},
    refused::Answer,
    stream::{self, blocking},
};

/// The replay in a request's body, and the permit for holding it in memory.
async fn receive(app: &Shared, caller: Caller, request: Request) -> Answer<(Replay, Permit)> {
    let upload = Upload::receive(app, caller, request.into_body()).await?;
    let permit = app.pools.uploads.wait(caller, app.config.limits.patience).await?;
    let read = move || Ok::<_, Refusal>(tilefold_replay::read(&upload.read()?)?);
    // The permit goes with the work, which does not stop if the client leaves.
    let (file, permit) = blocking(move || (read(), permit)).await?;
    Ok((file?, permit))
}

pub async fn import(
    app: Shared,
    Maker(player): Maker,
    caller: Caller,
    Query(options): Query<ImportOptions>,
    request: Request,
) -> Answer<Created<Imported>> {
    let (file, _permit) = receive(&app, caller, request).await?;
    Ok(Created(app.service.imports.import(&player, file, options).await?))
}

pub async fn preview(
    app: Shared,
    _: Bearer,
    caller: Caller,
    request: Request,
) -> Answer<Json<Preview>> {
    let (replay, _permit) = receive(&app, caller, request).await?;
    Ok(Json(replay.into()))
}

pub async fn progress(
    app: Shared,
    Keyed(player): Keyed,
    caller: Caller,
    Query(query): Query<ProgressQuery>,
) -> Answer<LongJson<PlayerProgress>> {
    // The first request for a large library folds many games.
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    app.chores.json(app.service.library.progress(&player, query).await?).await
}

pub async fn archive(
    app: Shared,
    Keyed(player): Keyed,
    caller: Caller,
    JsonBody(new): JsonBody<NewArchive>,
) -> Answer<Response> {
    let (zone, games) = (new.zone(), new.checked()?);
    let (permit, space) = (app.pools.downloads.take(caller)?, app.pools.transfers.take(caller)?);
    // Once the body has begun, a failure can only cut it off.
    for &id in &games {
        app.service.games.require(id).await?;
    }
    let disposition = attachment(&archive_name(games.len()));
    let (service, runtime) = (app.service.clone(), Handle::current());
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        let read = |id| runtime.block_on(service.games.export(id, Some(&player)));
        let games = games.into_iter().map(|id| Ok((id, read(id).map_err(io::Error::other)?)));
        write_archive(games, &zone, out)
    });
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    Ok((headers, body).into_response())
}
