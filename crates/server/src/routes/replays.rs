//! Scrubbing, importing and exporting.

use axum::{
    Json,
    body::Body,
    extract::Path,
    http::header,
    response::{AppendHeaders, IntoResponse, Response},
};
use tilefold_export::{Export, Format};
use tilefold_protocol::{Code, ExportOptions, FramesQuery, ReplayFrame, Timeline};
use tilefold_replay::MAX_FILE_BYTES;

use super::{
    Shared,
    games::{Created, created},
};
use crate::{
    extract::{Maker, PathId, Query, Viewer, read_body},
    refused::Answer,
    stream::{self, blocking},
};

pub async fn frames(
    app: Shared,
    PathId(id): PathId,
    Query(query): Query<FramesQuery>,
) -> Answer<Json<Vec<ReplayFrame>>> {
    Ok(Json(app.service.frames(id, query).await?))
}

pub async fn storyboard(app: Shared, PathId(id): PathId) -> Answer<Json<Vec<ReplayFrame>>> {
    let _place = app.quotas.downloads.take()?;
    Ok(Json(app.service.storyboard(id).await?))
}

pub async fn timeline(app: Shared, PathId(id): PathId) -> Answer<Json<Timeline>> {
    Ok(Json(app.service.timeline(id).await?))
}

pub async fn import(app: Shared, Maker(key): Maker, body: Body) -> Created {
    let place = app.quotas.uploads.take()?;
    let file = read_body(&app, body, MAX_FILE_BYTES).await?;
    // The place goes with the work, which does not stop if the client leaves.
    let (replay, _place) = blocking(move || (tilefold_replay::read(&file), place)).await?;
    let replay = replay.map_err(|why| Code::BadReplay.because(why))?;
    created(app.service.import(key.owner(), replay).await?)
}

pub async fn export(
    app: Shared,
    PathId(id): PathId,
    Path((_, extension)): Path<(String, String)>,
    Viewer(viewer): Viewer,
    Query(options): Query<ExportOptions>,
) -> Answer<Response> {
    let format: Format = extension.parse()?;
    let heavy = matches!(format, Format::Gif | Format::Html);
    let place = if heavy { &app.quotas.renders } else { &app.quotas.downloads }.take()?;
    let replay = app.service.replay(id, viewer).await?;
    // The file's name holds no text of a user's.
    let disposition =
        format!("attachment; filename=\"tilefold-{}-{id}.{extension}\"", replay.game.score());
    let (export, place) = blocking(move || (Export::new(replay, format, options), place)).await?;
    let export = export?;
    let headers = [
        (header::CONTENT_TYPE, format.media_type().to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    let note = AppendHeaders(export.note.clone().map(|note| ("tilefold-note", note)));
    let body = stream::body(app.config.limits.patience, move |out| {
        let _place = place;
        export.write(out, |_, _| {})
    });
    Ok((headers, note, body).into_response())
}
