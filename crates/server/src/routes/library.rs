//! Files that come into a library, several games that go out, and a player's progress.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use axum::{
    Json,
    extract::Request,
    http::header,
    response::{IntoResponse, Response},
};
use jiff::{Timestamp, tz::TimeZone};
use tilefold_protocol::{
    Code, ImportOptions, Imported, NewArchive, PlayerProgress, Preview, ProgressQuery, Refusal,
};
use tilefold_replay::{Replay, tfold};
use tokio::runtime::Handle;
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use super::created::Created;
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
    let (setup, position) = (replay.game.setup(), replay.game.position().into());
    Ok(Json(Preview { rules: setup.rules, size: setup.size, title: replay.title, position }))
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
    JsonBody(NewArchive { games }): JsonBody<NewArchive>,
) -> Answer<Response> {
    if !(1..=NewArchive::MAX_GAMES).contains(&games.len()) {
        let why = format!("an archive holds 1 to {} games", NewArchive::MAX_GAMES);
        return Err(Code::BadRequest.because(why).into());
    }
    let (permit, space) = (app.pools.downloads.take(caller)?, app.pools.transfers.take(caller)?);
    let games = BTreeSet::from_iter(games);
    // Once the body has begun, a failure can only cut it off.
    for &id in &games {
        app.service.games.require(id).await?;
    }
    let disposition = format!("attachment; filename=\"tilefold-{}-games.zip\"", games.len());
    let (service, runtime) = (app.service.clone(), Handle::current());
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        let mut zip = ZipWriter::new_stream(out);
        for id in games {
            let file = runtime.block_on(service.games.export(id, Some(&player)));
            let replay = file.map_err(io::Error::other)?;
            // A `.tfold` is packed already.
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .last_modified_time(replay.played_at.and_then(zip_time).unwrap_or_default());
            zip.start_file(format!("tilefold-{}-{id}.tfold", replay.game.score()), options)?;
            zip.write_all(&tfold::write(&replay))?;
        }
        Ok(zip.finish().map(drop)?)
    });
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    Ok((headers, body).into_response())
}

/// `None` before 1980.
fn zip_time(time: Timestamp) -> Option<DateTime> {
    let at = time.to_zoned_datetime(TimeZone::UTC);
    let [month, day, hour, minute] =
        [at.month(), at.day(), at.hour(), at.minute()].map(|it| it as u8);
    DateTime::from_date_and_time(at.year().try_into().ok()?, month, day, hour, minute, 0).ok()
}
